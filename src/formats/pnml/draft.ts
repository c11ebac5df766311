import type { Origin, Point } from "../../core/origin.js";
import type { Arc } from "../../net/net.js";
import type { TransitionData } from "../model.js";
import type { XmlElement } from "../xml/element.js";
import type { Editable } from "./labels.js";

export interface DraftNode {
  readonly kind: "place" | "transition";
  readonly origin: Editable<Origin>;
  /** The `<net>` or `<page>` that it is drawn on. */
  readonly page: XmlElement;
  /** For a reference node, the id that it stands for. */
  ref?: string;
  /** The node that it is one with, once references, subprocess borders and shared nodes are joined. */
  same?: DraftNode;
  /** Its place in the finished net, or -1. */
  index: number;
  tokens: number;
  capacity?: number;
  /** Its tokens in the final marking, where the place itself declares them. */
  finalTokens?: number;
  silent?: boolean;
  /** ProM 4 and 5 tie each visible transition to a log event. */
  logged?: boolean;
  /** Yasper's XOR transition takes from one input and puts on one output. */
  exclusive?: boolean;
  /** A subprocess transition whose contents stand in for it. */
  replaced?: boolean;
  data?: TransitionData;
  /** Its element, kept if it has labels of a coloured net: they may use what is declared further down. */
  coloured?: XmlElement;
}

export interface DraftArc {
  readonly id: string | undefined;
  readonly line: number;
  readonly column: number;
  readonly source: string;
  readonly target: string;
  /** A `read` arc stands for one in each direction. */
  readonly kind: "normal" | "read" | "inhibitor" | "reset";
  readonly weight: number;
  bends: Arc["bends"];
  readonly coloured: XmlElement | undefined;
  readonly page: XmlElement;
}

/** One `<net>` as the file has it, before any id is resolved. */
export interface DraftNet {
  readonly element: XmlElement;
  /** The net that holds this one as a subprocess. */
  readonly outer: DraftNet | undefined;
  readonly nodes: Map<string, DraftNode>;
  readonly arcs: DraftArc[];
}

/** What the elements reveal about the file as a whole. */
export class Dialect {
  /** An arc's name is its weight, as in `.pnmlx` files. */
  namedWeights = false;
  /** From the corner of a node, which some editors save, to its centre. */
  toCentre: Point | undefined;
  /** PIPE names the colour of every token, even in a net that has only one. */
  colour: string | undefined;
  /** The type of a net, or a label in it, is that of a coloured net. */
  symmetric = false;
  timed = false;
  game = false;
  logEvents = false;
  readonly priorities = new Set<string>();
}

import { lists } from "../../core/arrays.js";
import { didYouMean } from "../../core/errors.js";
import type { Origin, Point } from "../../core/origin.js";
import { detached } from "../detached.js";
import { IdTable } from "../id-table.js";
import { repeatedId } from "../node-error.js";
import type { TransitionData } from "../model.js";
import type { XmlElement } from "../xml/element.js";
import { DraftArcs } from "./draft-arcs.js";
import type { Editable } from "./labels.js";

export interface DraftNode {
  readonly kind: "place" | "transition";
  readonly origin: Editable<Origin>;
  /** The `<net>` or `<page>` that it is drawn on. */
  readonly page: XmlElement;
  /** The id that it had before `writePnml` made an XML name of it. */
  originalId?: string;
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

/** One `<net>` as the file has it, before any id is resolved. */
export class DraftNet {
  /** In the file's order. */
  readonly nodes: DraftNode[] = [];
  readonly arcs = new DraftArcs();
  /** The ids that nodes bear or arcs name. */
  readonly table = new IdTable(false);
  private readonly byNumber: (DraftNode | undefined)[] = [];
  private neighbours: number[][] | undefined;

  /** `outer` is the net that holds this one as a subprocess. */
  constructor(
    readonly element: XmlElement,
    readonly outer: DraftNet | undefined,
  ) {}

  add(node: DraftNode): void {
    const { origin } = node;
    const number = this.table.add(origin.id);
    const first = this.nodeAt(number);
    if (first) throw repeatedId(origin, first.kind, first.origin);
    // One string serves as the key, the id and, if it is the same, the name.
    origin.id = this.table.ids[number];
    if (origin.name !== undefined) origin.name = origin.name === origin.id ? origin.id : detached(origin.name);
    while (this.byNumber.length < number) this.byNumber.push(undefined);
    this.byNumber[number] = node;
    this.nodes.push(node);
  }

  node(id: string): DraftNode | undefined {
    return this.nodeAt(this.table.find(id));
  }

  nodeAt(number: number): DraftNode | undefined {
    return this.byNumber[number];
  }

  /** The ids at the other ends of a node's arcs, once all arcs are read. */
  neighboursOf(id: string): string[] {
    const { arcs, table } = this;
    if (!this.neighbours) {
      this.neighbours = lists(table.ids.length);
      for (let index = 0; index < arcs.length; index++) {
        const { source, target } = arcs.at(index);
        this.neighbours[source].push(target);
        this.neighbours[target].push(source);
      }
    }
    return this.neighbours[table.find(id)].map((number) => table.ids[number]);
  }

  /** A sentence that suggests the id of a node for an unknown one, or "". */
  suggestion(id: string): string {
    return didYouMean(
      id,
      this.nodes.map(({ origin }) => origin.id),
    );
  }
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
  originalIds = false;
  readonly priorities = new Set<string>();
}

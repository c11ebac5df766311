import { withRoom } from "../../core/arrays.js";
import type { Arc } from "../../net/net.js";
import { detached } from "../detached.js";
import type { XmlElement } from "../xml/element.js";

export interface DraftArc {
  readonly id: string | undefined;
  readonly line: number;
  readonly column: number;
  /** The numbers of its ends among the ids of its net. */
  readonly source: number;
  readonly target: number;
  /** A `read` arc stands for one in each direction. */
  readonly kind: "normal" | "read" | "inhibitor" | "reset";
  readonly weight: number;
  bends: Arc["bends"];
  /** Its element, kept if it has labels of a coloured net. */
  readonly coloured: XmlElement | undefined;
  /** The `<net>` or `<page>` in whose plane its bends lie. */
  readonly page: XmlElement | undefined;
}

/** In a small net, rows would cost more time than they save. */
const KEPT_WHOLE = 1024;
const FIELDS = 5;
const LARGEST_FIELD = 2 ** 31 - 1;

/** The arcs of one net. Most are plain, and are kept as rows of numbers, which takes a third of the memory. */
export class DraftArcs {
  private rows: Int32Array = new Int32Array(0);
  /** By arc: the id of one that has a row, or the whole of any other. */
  private readonly rest: (DraftArc | string | undefined)[] = [];

  get length(): number {
    return this.rest.length;
  }

  push(arc: DraftArc): void {
    const at = this.rest.length * FIELDS;
    const isPlain = arc.kind === "normal" && !arc.bends && !arc.coloured && arc.weight <= LARGEST_FIELD;
    if (this.rest.length < KEPT_WHOLE) return void this.rest.push(arc);
    const id = arc.id && detached(arc.id);
    this.rest.push(isPlain ? id : { ...arc, id });
    if (!isPlain) return;
    const rows = (this.rows = withRoom(this.rows, at + FIELDS));
    rows[at] = arc.line;
    rows[at + 1] = arc.column;
    rows[at + 2] = arc.source;
    rows[at + 3] = arc.target;
    rows[at + 4] = arc.weight;
  }

  at(index: number): DraftArc {
    const id = this.rest[index];
    if (typeof id === "object") return id;
    const { rows } = this;
    const at = index * FIELDS;
    return {
      id,
      line: rows[at],
      column: rows[at + 1],
      source: rows[at + 2],
      target: rows[at + 3],
      kind: "normal",
      weight: rows[at + 4],
      bends: undefined,
      coloured: undefined,
      page: undefined,
    };
  }

  /** Those that have bends, which may be changed. */
  bent(): DraftArc[] {
    return this.rest.filter((arc): arc is DraftArc => typeof arc === "object" && arc.bends !== undefined);
  }
}

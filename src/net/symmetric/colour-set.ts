import { cached } from "../../core/arrays.js";
import { partsOf, type Sort } from "./sorts.js";

/** The rows of a set by the parts that they have at some positions. Each list ascends. */
export interface PartIndex {
  readonly positions: readonly number[];
  readonly rows: Map<number, number[]>;
  /** How many rows it has taken in. */
  length: number;
}

/** The colours that one place may hold. Each has a row, in the order in which they were found. */
export class ColourSet {
  readonly colours: number[] = [];
  readonly rowOf = new Map<number, number>();
  /** The parts of all rows, one row after the other. */
  readonly parts: number[] = [];
  private readonly indices = new Map<string, PartIndex>();

  constructor(readonly sort: Sort) {}

  /** Says whether the colour is new. */
  add(colour: number): boolean {
    if (this.rowOf.has(colour)) return false;
    this.rowOf.set(colour, this.colours.push(colour) - 1);
    this.parts.push(...partsOf(this.sort, colour));
    return true;
  }

  index(positions: readonly number[]): PartIndex {
    return cached(this.indices, positions.join(), () => ({ positions, rows: new Map(), length: 0 }));
  }

  /** The rows whose parts at the index's positions are the digits of `key`. */
  rowsWith(index: PartIndex, key: number): readonly number[] | undefined {
    const { sort, parts } = this;
    for (; index.length < this.colours.length; index.length++) {
      let own = 0;
      for (const position of index.positions) {
        own = own * sort[position].size + parts[index.length * sort.length + position];
      }
      cached(index.rows, own, () => []).push(index.length);
    }
    return index.rows.get(key);
  }
}

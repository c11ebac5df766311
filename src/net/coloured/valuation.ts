import { withRoom } from "../../core/arrays.js";
import { mixed, type Term } from "../../logic/term.js";

/** Up to this many values stand in a state as they are. */
const WIDEST = 48;
const FAN_BITS = 4;
const FAN = 1 << FAN_BITS;

/**
 * The values of a net's variables, and their words in a state. Many values form a tree whose nodes are stored once
 * (Laarman, van de Pol and Weber's tree compression), so a step costs what it writes, however many variables there are.
 */
export class Valuation {
  /** Per variable, its current value. Change them only through the methods. */
  readonly values: Int32Array;
  /** Words in a state. */
  readonly width: number;
  /** The values, then the numbers of the nodes that hold them, and so on. The last level stands in the state. */
  private readonly levels: Int32Array[] = [];
  private readonly top: Int32Array;
  private readonly saved: Int32Array;
  /** The nodes, one after the other, and their numbers by hash. A taken hash passes on to the next. */
  private nodes: Int32Array = new Int32Array(0);
  private readonly numbers = new Map<number, number>();

  constructor(variables: number) {
    let width = variables;
    while (width > WIDEST) {
      width = Math.ceil(width / FAN);
      this.levels.push(new Int32Array(width * FAN));
    }
    this.levels.push((this.top = new Int32Array(width)));
    this.saved = new Int32Array(width);
    this.width = width;
    this.values = this.levels[0].subarray(0, variables);
  }

  reset(values: ArrayLike<Term>): void {
    const { levels } = this;
    this.values.set(values);
    for (let level = 1; level < levels.length; level++) {
      for (let at = 0; at * FAN < levels[level - 1].length; at++) levels[level][at] = this.numberOf(level, at);
    }
  }

  /** Gives up the nodes. No state made so far can be read afterwards, and `reset` must come next. */
  forget(): void {
    if (this.levels.length > 1) this.numbers.clear();
  }

  /** Makes the values of a state the current ones. */
  read(words: Int32Array, offset: number): void {
    const { top, width, levels } = this;
    if (levels.length === 1) for (let at = 0; at < width; at++) top[at] = words[offset + at];
    else for (let at = 0; at < width; at++) this.load(levels.length - 1, at, words[offset + at]);
  }

  /** Writes the words of the current values with some of them replaced. The current ones stay. */
  write(variables: readonly number[], values: readonly Term[], words: Int32Array, offset: number): void {
    const { top, width, saved } = this;
    if (this.levels.length === 1) {
      for (let at = 0; at < width; at++) words[offset + at] = top[at];
      for (let index = 0; index < variables.length; index++) words[offset + variables[index]] = values[index];
      return;
    }
    saved.set(top);
    for (let index = 0; index < variables.length; index++) this.set(variables[index], values[index]);
    words.set(top, offset);
    this.read(saved, 0);
  }

  private set(variable: number, value: Term): void {
    const { levels } = this;
    if (levels[0][variable] === value) return;
    levels[0][variable] = value;
    for (let level = 1, at = variable >> FAN_BITS; level < levels.length; level++, at >>= FAN_BITS) {
      levels[level][at] = this.numberOf(level, at);
    }
  }

  private load(level: number, at: number, node: number): void {
    const row = this.levels[level];
    if (row[at] === node) return;
    row[at] = node;
    if (level === 0) return;
    const below = this.levels[level - 1];
    for (let child = 0; child < FAN; child++) {
      const wanted = this.nodes[node * FAN + child];
      if (below[at * FAN + child] !== wanted) this.load(level - 1, at * FAN + child, wanted);
    }
  }

  /** The node for what now lies below an entry of a level. */
  private numberOf(level: number, at: number): number {
    const { numbers } = this;
    const below = this.levels[level - 1];
    const first = at * FAN;
    let hash = 0;
    for (let child = 0; child < FAN; child++) hash = mixed(hash, below[first + child]);
    for (let node; (node = numbers.get(hash)) !== undefined; hash++) {
      let child = 0;
      while (child < FAN && this.nodes[node * FAN + child] === below[first + child]) child++;
      if (child === FAN) return node;
    }
    const node = numbers.size;
    this.nodes = withRoom(this.nodes, (node + 1) * FAN);
    for (let child = 0; child < FAN; child++) this.nodes[node * FAN + child] = below[first + child];
    numbers.set(hash, node);
    return node;
  }
}

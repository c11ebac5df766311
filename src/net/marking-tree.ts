import { cached, withRoom } from "../core/arrays.js";
import type { Amount } from "./structure.js";

const BITS = 3;
const CHILDREN = 1 << BITS;

/** The tree of the marking without tokens, and each of its branches. */
export const NO_TOKENS = 0;

/**
 * Markings as trees over the places, in which equal branches are one node. So a marking is named by one number, and
 * changing or comparing markings costs time in their difference, however many tokens they share.
 */
export class MarkingTrees {
  /** A place's number is shifted by this to find its branch of the root. */
  private readonly topShift: number;
  /** Per node its children, which at the lowest level are indices into `counts`. */
  private children: Int32Array = new Int32Array(1024 * CHILDREN);
  private size = 1;
  /** An open table of the nodes but the first. */
  private slots = new Int32Array(2048);
  private readonly counts = [0, 1];
  private readonly countIndices = new Map<number, number>();
  /** Per level, the node that is being made. */
  private readonly drafts: Int32Array[] = [];

  constructor(places: number) {
    this.topShift = BITS * Math.floor((31 - Math.clz32(Math.max(1, places - 1))) / BITS);
    for (let shift = 0; shift <= this.topShift; shift += BITS) this.drafts.push(new Int32Array(CHILDREN));
  }

  /** The tree with other counts on some places, which are given in rising order. */
  with(tree: number, amounts: readonly Amount[]): number {
    return this.changed(tree, this.topShift, amounts, 0, amounts.length);
  }

  /** Reports each place that holds another count in `to` than in `from`. */
  compare(
    from: number,
    to: number,
    report: (place: number, tokens: number) => void,
    shift = this.topShift,
    first = 0,
  ): void {
    const { children } = this;
    for (let child = 0; child < CHILDREN; child++) {
      const before = children[from * CHILDREN + child];
      const after = children[to * CHILDREN + child];
      if (before === after) continue;
      if (shift === 0) report(first + child, this.counts[after]);
      else this.compare(before, after, report, shift - BITS, first + (child << shift));
    }
  }

  private changed(node: number, shift: number, amounts: readonly Amount[], from: number, to: number): number {
    const draft = this.drafts[shift / BITS];
    for (let child = 0; child < CHILDREN; child++) draft[child] = this.children[node * CHILDREN + child];
    for (let start = from, end = from; start < to; start = end) {
      const branch = amounts[start].place >> shift;
      while (end < to && amounts[end].place >> shift === branch) end++;
      const child = branch & (CHILDREN - 1);
      draft[child] =
        shift === 0
          ? this.indexOfCount(amounts[start].tokens)
          : this.changed(draft[child], shift - BITS, amounts, start, end);
    }
    return this.nodeOf(draft);
  }

  private indexOfCount(tokens: number): number {
    return tokens < 2 ? tokens : cached(this.countIndices, tokens, () => this.counts.push(tokens) - 1);
  }

  private nodeOf(draft: Int32Array): number {
    if (this.equals(NO_TOKENS, draft)) return NO_TOKENS;
    const { slots } = this;
    let slot = hash(draft, 0) & (slots.length - 1);
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1))
      if (this.equals(slots[slot], draft)) return slots[slot];
    const node = (slots[slot] = this.size++);
    this.children = withRoom(this.children, this.size * CHILDREN);
    for (let child = 0; child < CHILDREN; child++) this.children[node * CHILDREN + child] = draft[child];
    if (this.size * 2 > slots.length) this.grow();
    return node;
  }

  private equals(node: number, draft: Int32Array): boolean {
    for (let child = 0; child < CHILDREN; child++)
      if (this.children[node * CHILDREN + child] !== draft[child]) return false;
    return true;
  }

  private grow(): void {
    const slots = (this.slots = new Int32Array(this.slots.length * 2));
    for (let node = 1; node < this.size; node++) {
      let slot = hash(this.children, node * CHILDREN) & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = node;
    }
  }
}

function hash(children: Int32Array, from: number): number {
  let mixed = 0;
  for (let child = from; child < from + CHILDREN; child++) {
    mixed = Math.imul(mixed + children[child] + 1, 0x9e3779b1);
    mixed ^= mixed >>> 15;
  }
  return mixed;
}

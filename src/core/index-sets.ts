/** A set of the numbers below a bound, as a list in no particular order. */
export class ListedSet {
  /** The first `size` entries are the members. */
  readonly members: Int32Array;
  size = 0;
  private readonly positions: Int32Array;

  constructor(bound: number) {
    this.members = new Int32Array(bound);
    this.positions = new Int32Array(bound);
  }

  /** It must not be a member yet. */
  add(member: number): void {
    this.members[(this.positions[member] = this.size++)] = member;
  }

  /** It must be a member. */
  delete(member: number): void {
    const moved = this.members[--this.size];
    this.members[(this.positions[moved] = this.positions[member])] = moved;
  }
}

/** A set of the numbers below a bound, which finds its next member quickly. */
export class SortedSet {
  private readonly bits: Int32Array;
  /** A bit for each word of `bits` that is not 0. */
  private readonly summary: Int32Array;

  constructor(bound: number) {
    this.bits = new Int32Array((bound >> 5) + 1);
    this.summary = new Int32Array((bound >> 10) + 2);
  }

  has(member: number): boolean {
    return (this.bits[member >> 5] & (1 << member)) !== 0;
  }

  add(member: number): void {
    this.bits[member >> 5] |= 1 << member;
    this.summary[member >> 10] |= 1 << (member >> 5);
  }

  delete(member: number): void {
    if ((this.bits[member >> 5] &= ~(1 << member)) === 0) this.summary[member >> 10] &= ~(1 << (member >> 5));
  }

  /** The least member that is `least` or more, else -1. `least` may be the bound. */
  from(least: number): number {
    const { bits, summary } = this;
    const near = bits[least >> 5] & (-1 << least);
    if (near !== 0) return (least & ~31) + lowestBit(near);
    const next = (least >> 5) + 1;
    for (let at = next >> 5, mask = -1 << next; at < summary.length; at++, mask = -1) {
      if ((summary[at] & mask) === 0) continue;
      const word = at * 32 + lowestBit(summary[at] & mask);
      return word * 32 + lowestBit(bits[word]);
    }
    return -1;
  }
}

function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

/** The numbers below `count`, sorted into groups. Two flat arrays take a tenth of the room of an array a group. */
export class Groups {
  /** The members of a group ascend from `members[starts[group]]` to just before `members[starts[group + 1]]`. */
  readonly starts: Int32Array;
  readonly members: Int32Array;

  constructor(count: number, groups: number, groupOf: (member: number) => number) {
    const starts = (this.starts = new Int32Array(groups + 1));
    this.members = new Int32Array(count);
    for (let member = 0; member < count; member++) starts[groupOf(member)]++;
    for (let group = 1; group <= groups; group++) starts[group] += starts[group - 1];
    for (let member = count - 1; member >= 0; member--) this.members[--starts[groupOf(member)]] = member;
  }

  sizeOf(group: number): number {
    return this.starts[group + 1] - this.starts[group];
  }

  forEach(group: number, visit: (member: number) => void): void {
    for (let at = this.starts[group]; at < this.starts[group + 1]; at++) visit(this.members[at]);
  }
}

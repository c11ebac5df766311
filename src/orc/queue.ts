/** First in, first out, in constant time. */
export class Queue<Item> {
  private incoming: Item[] = [];
  private outgoing: Item[] = [];

  get length(): number {
    return this.incoming.length + this.outgoing.length;
  }

  push(item: Item): void {
    this.incoming.push(item);
  }

  shift(): Item | undefined {
    const { incoming, outgoing } = this;
    if (outgoing.length > 0) return outgoing.pop();
    if (incoming.length <= 1) return incoming.pop();
    this.incoming = outgoing;
    this.outgoing = incoming.reverse();
    return incoming.pop();
  }

  /** Takes all out. */
  drain(): Item[] {
    return [...this.outgoing.splice(0).reverse(), ...this.incoming.splice(0)];
  }
}

/** A binary heap. Items of equal rank come out in the order in which they went in. */
export class Heap<Item> {
  private readonly entries: { readonly item: Item; readonly serial: number }[] = [];
  private serial = 0;

  constructor(private readonly compare: (a: Item, b: Item) => number) {}

  peek(): Item | undefined {
    return this.entries[0]?.item;
  }

  push(item: Item): void {
    const { entries } = this;
    const entry = { item, serial: this.serial++ };
    let index = entries.length;
    for (; index > 0 && this.compare(item, entries[(index - 1) >> 1].item) < 0; index = (index - 1) >> 1)
      entries[index] = entries[(index - 1) >> 1];
    entries[index] = entry;
  }

  pop(): Item | undefined {
    const { entries } = this;
    const top = this.peek();
    const moved = entries.pop();
    if (moved === undefined || entries.length === 0) return top;
    let index = 0;
    for (let child = 1; child < entries.length; child = 2 * index + 1) {
      if (child + 1 < entries.length && this.precedes(entries[child + 1], entries[child])) child++;
      if (this.precedes(moved, entries[child])) break;
      entries[index] = entries[child];
      index = child;
    }
    entries[index] = moved;
    return top;
  }

  private precedes(a: (typeof this.entries)[number], b: (typeof this.entries)[number]): boolean {
    return (this.compare(a.item, b.item) || a.serial - b.serial) < 0;
  }
}

/** A list for hot loops that keeps its room when it is cleared. An array whose length is set to 0 gives its room up. */
export class ScratchList {
  /** Only the first `length` count. */
  readonly items: number[] = [];
  length = 0;

  push(item: number): void {
    this.items[this.length++] = item;
  }

  pop(): number {
    return this.items[--this.length];
  }

  some(passes: (item: number) => boolean): boolean {
    for (let index = 0; index < this.length; index++) if (passes(this.items[index])) return true;
    return false;
  }

  /** Copies the items to the front of `target`, and returns their number. */
  writeTo(target: Int32Array): number {
    for (let index = 0; index < this.length; index++) target[index] = this.items[index];
    return this.length;
  }
}

import { PagedInts } from "../search-memory.js";

/** A stack of integers that asks the budget as it grows. */
export class IntStack extends PagedInts {
  length = 0;

  get top(): number {
    return this.get(this.length - 1);
  }

  set top(value: number) {
    this.set(this.length - 1, value);
  }

  push(value: number): void {
    this.reserve(this.length + 1);
    this.set(this.length++, value);
  }

  pop(): number {
    return this.get(--this.length);
  }
}

import { OutOfBudget, type Budget } from "../core/budget.js";

/** Hands out the arrays of one search, and asks the budget before each. */
export class SearchMemory {
  bytes = 0;
  /** Bytes that other threads hold for the same search. */
  elsewhere = 0;

  constructor(readonly budget: Budget) {}

  /** Bytes that the budget still allows. */
  get left(): number {
    return this.budget.memory - this.bytes - this.elsewhere;
  }

  /** Throws `OutOfBudget` unless this many more bytes fit. */
  afford(bytes: number): void {
    this.budget.afford(this.bytes + this.elsewhere + bytes);
  }

  allocate(length: number, isShared = false): Int32Array {
    this.afford(length * 4);
    try {
      const array = isShared ? new Int32Array(new SharedArrayBuffer(length * 4)) : new Int32Array(length);
      this.bytes += length * 4;
      return array;
    } catch {
      throw new OutOfBudget("memory", "The machine has no more memory to give.");
    }
  }

  release(array: Int32Array): void {
    this.bytes -= array.byteLength;
  }

  /** Replaces `array` by one of `length` elements that starts as it does. */
  resize(array: Int32Array, length: number): Int32Array {
    const resized = this.allocate(length);
    resized.set(length < array.length ? array.subarray(0, length) : array);
    this.release(array);
    return resized;
  }
}

const PAGE_BITS = 14;
const PAGE = 1 << PAGE_BITS;
/** Indices are 32-bit integers. */
const LONGEST = 2 ** 31 - 1;
const NOTHING = new Int32Array(0);

/** A row of integers that grows by pages: it is never copied, and costs next to nothing while it is short. */
export class PagedInts {
  private readonly pages: Int32Array[] = [NOTHING];
  private room = 0;

  constructor(private readonly memory: SearchMemory) {}

  get(index: number): number {
    return this.pages[index >> PAGE_BITS][index & (PAGE - 1)];
  }

  set(index: number, value: number): void {
    this.pages[index >> PAGE_BITS][index & (PAGE - 1)] = value;
  }

  /** Makes room for `length` elements. New ones are 0. */
  reserve(length: number): void {
    if (length > LONGEST) throw new OutOfBudget("bound", `A search keeps at most ${LONGEST} steps.`);
    while (this.room < length) {
      if (this.room >= PAGE) this.room = this.pages.push(this.memory.allocate(PAGE)) * PAGE;
      else {
        this.room = Math.min(PAGE, Math.max(16, this.room * 8));
        this.pages[0] = this.memory.resize(this.pages[0], this.room);
      }
    }
  }
}

import { collectGarbage, memoryUse } from "./runtime.js";

/** Bytes for code that loads on demand and for short-lived objects, which no task is charged for. */
const FREE_BYTES = 32 * 2 ** 20;
/** Parts of V8's heap limit: past the first, garbage is collected; what lives must then fit the second. */
const HEAP_COLLECTED_AT = 0.8;
const HEAP_FULL_AT = 0.7;
/** Between two collections the thread grows by at least this part of what it may hold. */
const GROWTH_A_COLLECTION = 1 / 8;

/** What has run out: the memory that the tasks were allowed, or the heap that V8 has. */
export type Shortage = "allowance" | "heap";

/**
 * Measures what this thread really holds against what its running tasks were allowed together.
 * It catches what no structure accounts for with `Budget.afford`. Garbage never counts.
 */
class MemoryWatch {
  private readonly allowances: number[] = [];
  /** Bytes that the thread held before the tasks began, and after the latest collection. */
  private before = 0;
  private live = 0;

  /** Runs a task that may hold `bytes`. */
  async during<T>(bytes: number, task: () => Promise<T>): Promise<T> {
    if (this.allowances.length === 0) {
      // What earlier tasks left behind would otherwise add to this one's allowance.
      this.before = held() > this.live + Math.max(bytes / 4, FREE_BYTES * 2) ? this.collect() : held();
    }
    this.allowances.push(bytes);
    try {
      return await task();
    } finally {
      this.allowances.splice(this.allowances.indexOf(bytes), 1);
    }
  }

  shortage(): Shortage | undefined {
    const { heap, heapLimit, arrays } = memoryUse();
    this.before = Math.min(this.before, heap + arrays);
    const allowed = this.allowances.reduce((sum, bytes) => sum + bytes, FREE_BYTES);
    const limit = this.allowances.length === 0 ? Infinity : this.before + allowed;
    const collectedAt = Math.max(limit, Math.min(limit, this.live) + allowed * GROWTH_A_COLLECTION);
    if (heap + arrays <= collectedAt && heap <= heapLimit * HEAP_COLLECTED_AT) return undefined;
    this.collect();
    if (memoryUse().heap > heapLimit * HEAP_FULL_AT) return "heap";
    return this.live > limit ? "allowance" : undefined;
  }

  private collect(): number {
    collectGarbage();
    // Arrays are freed in the background, and leave the count only with the next collection.
    const { heap, arrays } = memoryUse();
    if (arrays > heap / 8) collectGarbage();
    return (this.live = held());
  }
}

function held(): number {
  const { heap, arrays } = memoryUse();
  return heap + arrays;
}

export const memoryWatch = new MemoryWatch();

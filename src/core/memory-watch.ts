import { sum } from "./arrays.js";
import { collectGarbage, memoryUse, type MemoryUse } from "./runtime.js";

/** Bytes that tasks always get, for code that loads on demand and for short-lived objects. */
const LEAST_BYTES = 48 * 2 ** 20;
/** What a byte of live objects takes of the process, with the collector's tables and half-empty pages. */
const OBJECT_COST = 1.4;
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
  private readonly spans: number[] = [];
  /** Bytes that the thread held before the tasks began, and after the latest collection. */
  private before = 0;
  private live = 0;

  /** Runs a task that may hold `bytes`. */
  async during<T>(bytes: number, task: () => Promise<T>): Promise<T> {
    const close = this.open(this.allowances, bytes);
    try {
      return await task();
    } finally {
      close();
    }
  }

  /** Gives the items of work that keeps data from one of its tasks to the next, and may hold `bytes` in all. */
  async *across<T>(bytes: number, work: AsyncIterable<T>): AsyncGenerator<T> {
    const close = this.open(this.spans, bytes);
    try {
      yield* work;
    } finally {
      close();
    }
  }

  shortage(): Shortage | undefined {
    const use = memoryUse();
    this.before = Math.min(this.before, held(use));
    const allowed = Math.max(sum(this.allowances), sum(this.spans), LEAST_BYTES);
    const limit = this.isIdle ? Infinity : this.before + allowed;
    const growth = Math.max(allowed * GROWTH_A_COLLECTION, LEAST_BYTES / 2);
    const collectedAt = Math.max(limit, Math.min(limit, this.live) + growth);
    if (held(use) <= collectedAt && use.heap <= use.heapLimit * HEAP_COLLECTED_AT) return undefined;
    this.collect();
    if (memoryUse().heap > use.heapLimit * HEAP_FULL_AT) return "heap";
    return this.live > limit ? "allowance" : undefined;
  }

  private get isIdle(): boolean {
    return this.allowances.length + this.spans.length === 0;
  }

  private open(list: number[], bytes: number): () => void {
    // What earlier tasks left behind would otherwise add to this one's allowance.
    if (this.isIdle) this.before = held() > this.live + Math.max(bytes / 4, LEAST_BYTES) ? this.collect() : held();
    list.push(bytes);
    return () => list.splice(list.indexOf(bytes), 1);
  }

  private collect(): number {
    collectGarbage();
    // Arrays are freed in the background, and leave the count only with the next collection.
    const { heap, arrays } = memoryUse();
    if (arrays > heap / 8) collectGarbage();
    return (this.live = held());
  }
}

function held({ heap, arrays }: MemoryUse = memoryUse()): number {
  return heap * OBJECT_COST + arrays;
}

export const memoryWatch = new MemoryWatch();

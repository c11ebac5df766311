import { memoryWatch } from "./memory-watch.js";
import { stoppedAfter } from "./runtime.js";
import type { StoppedBy } from "./verdict.js";

export interface Progress {
  /** States stored by the search that is running. */
  readonly states: number;
  /** Those of them that it has yet to expand. */
  readonly waiting: number;
  readonly seconds: number;
}

export interface BudgetOptions {
  /** Seconds. */
  readonly timeout?: number;
  /** MiB that the work may hold. */
  readonly memory?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** Unwinds a computation whose budget has ended. Tasks turn it into an `unknown` result. */
export class OutOfBudget extends Error {
  /** How often memory has run out on this thread. A result is the same with more memory if this did not change. */
  static memoryStops = 0;

  constructor(
    readonly stoppedBy: StoppedBy,
    message = STOP_MESSAGES[stoppedBy],
  ) {
    super(message);
    this.name = "OutOfBudget";
    if (stoppedBy === "memory") OutOfBudget.memoryStops++;
  }
}

const STOP_MESSAGES: Record<StoppedBy, string> = {
  time: "The time ran out; --timeout allows more.",
  memory: "The memory ran out; --memory allows more.",
  signal: "The work was cancelled.",
  bound: "A limit of the method was reached.",
  abstraction: "The abstraction is too coarse to decide.",
};

/** How long work may hold the thread before timers, signals and the progress bar get a turn. */
const SLICE_MS = 50;
/** How long work may allocate before the thread's memory is measured again. */
const MEASURED_EVERY_MS = 10;
export const HEAP_FULL = "Node's heap is full; NODE_OPTIONS=--max-old-space-size=<MiB> allows more.";
/** How V8 refuses a collection, a string or an array that is too large for it. */
const TOO_LARGE = /^((Map|Set) maximum size exceeded|Invalid string length|Array buffer allocation failed)/;

/** Shared by all budgets, so that short-lived ones measure too. */
let measuredAt = 0;

/** The time and memory that the work on one input may use. */
export class Budget {
  private readonly started = performance.now();
  private readonly deadline: number;
  private sliceEnds = this.started + SLICE_MS;
  /** Bytes. */
  readonly memory: number;

  constructor(private readonly options: BudgetOptions = {}) {
    this.deadline = this.started + (options.timeout ?? Infinity) * 1000;
    this.memory = (options.memory ?? Infinity) * 2 ** 20;
  }

  get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  get secondsLeft(): number {
    return (this.deadline - performance.now()) / 1000;
  }

  /** A budget for one part of the work, which ends after `seconds` or with this one, but lasts `atLeast`. */
  slice(seconds: number, atLeast = -Infinity): Budget {
    return new Budget({ ...this.options, timeout: Math.max(atLeast, Math.min(seconds, this.secondsLeft)) });
  }

  /** Throws `OutOfBudget` if the work must end; else says whether it is time to `breathe`. */
  check(): boolean {
    const now = performance.now();
    if (this.options.signal?.aborted) throw new OutOfBudget("signal");
    if (now > this.deadline) throw new OutOfBudget("time");
    if (now > measuredAt + MEASURED_EVERY_MS) {
      const shortage = memoryShortage();
      if (shortage !== undefined) throw shortage;
    }
    return now > this.sliceEnds;
  }

  /**
   * Runs synchronous work that cannot call `check`, such as a library's, and stops it when the time ends.
   * No `finally` block runs then, so whatever the work was changing must be dropped. A call costs 0.1 ms.
   */
  interruptibly<T>(work: () => T): T {
    this.check();
    const done = stoppedAfter(this.secondsLeft, work);
    if (done === undefined) throw new OutOfBudget("time");
    return done.value;
  }

  /** Reports progress and lets the event loop turn. Loops run `if (budget.check()) await budget.breathe()`. */
  async breathe(states = 0, waiting = 0): Promise<void> {
    this.options.onProgress?.({ states, waiting, seconds: this.seconds });
    await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
    this.sliceEnds = performance.now() + SLICE_MS;
  }

  /** Throws `OutOfBudget` unless a structure of this size fits. */
  afford(bytes: number): void {
    if (bytes > this.memory) throw new OutOfBudget("memory");
  }
}

/** Why the thread can hold no more, if so. `Budget.check` throws this; work that can drop a part of itself asks first. */
export function memoryShortage(): OutOfBudget | undefined {
  const shortage = memoryWatch.shortage();
  measuredAt = performance.now();
  return shortage && new OutOfBudget("memory", shortage === "heap" ? HEAP_FULL : undefined);
}

/** The result of `work`, or why the budget ended first. */
export async function withinBudget<T>(work: () => Promise<T>): Promise<T | OutOfBudget> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof OutOfBudget) return error;
    if (error instanceof RangeError && TOO_LARGE.test(error.message))
      return new OutOfBudget("memory", "The work has outgrown what JavaScript can hold in one piece.");
    throw error;
  }
}

import { Budget, OutOfBudget } from "../../core/budget.js";
import type { Attempt, Tactic } from "./attempt.js";

export interface Job<Result> extends Tactic<Result> {
  /** Once this is false, the job is dropped. */
  isWanted(): boolean;
  onResult?(result: Result): void;
  /** Threads divide the jobs by this number, which all of them must give alike. Without one, each does the job. */
  readonly key?: number;
}

/** One of several threads that work on the same questions. */
export interface Lane {
  readonly index: number;
  readonly count: number;
}

export const ONLY_LANE: Lane = { index: 0, count: 1 };

interface Entry {
  readonly job: Job<unknown>;
  /** What its share is multiplied by in this thread. */
  readonly weight: number;
  attempt?: Attempt<unknown>;
  /** Milliseconds had, in all and over the share. */
  spent: number;
  served: number;
}

/** A job keeps the thread this long, so that its data stays in the cache. */
const TURN_MS = 4;
/** Another thread's job is taken up only when little else is left. */
const FOREIGN_SHARE = 0.1;
const FOREIGN_DELAY_MS = 500;
/** No job may hold more than this part of the memory. */
const MEMORY_PART = 1 / 2;

/** Interleaves jobs, the least served first, so that each question costs about what its best method needs. */
export class Scheduler {
  /** Why a job last ended for want of memory or at a limit. */
  stopped: OutOfBudget | undefined;
  private entries: Entry[] = [];
  /** What the running job had been served. New jobs start here, and have no arrears to claim. */
  private clock = 0;
  private relievedAt = 0;

  constructor(
    readonly budget: Budget,
    readonly lane = ONLY_LANE,
  ) {}

  add<Result>(job: Job<Result>): void {
    const isOwn = job.key === undefined || job.key % this.lane.count === this.lane.index;
    const weight = isOwn ? 1 : FOREIGN_SHARE;
    this.entries.push({
      job,
      weight,
      spent: 0,
      served: this.clock + (job.delay ?? 0) + (isOwn ? 0 : FOREIGN_DELAY_MS),
    });
  }

  /** Works until no job is left or `isDone`. Throws `OutOfBudget`. */
  async run(isDone: () => boolean = () => false): Promise<void> {
    while (!isDone()) {
      if (this.budget.check()) {
        await this.budget.breathe();
        this.relieveMemory();
      }
      this.entries = this.entries.filter(({ job }) => job.isWanted());
      if (this.entries.length === 0) return;
      await this.serve(this.entries.reduce((least, entry) => (entry.served < least.served ? entry : least)));
    }
  }

  private async serve(entry: Entry): Promise<void> {
    const started = performance.now();
    this.clock = entry.served;
    try {
      entry.attempt ??= entry.job.start(this.jobBudget());
      let step: IteratorResult<void, unknown>;
      do step = await entry.attempt.next();
      while (!step.done && performance.now() - started < TURN_MS && entry.job.isWanted());
      const had = performance.now() - started;
      entry.spent += had;
      entry.served += had / ((entry.job.share ?? 1) * entry.weight);
      if (!step.done) return;
      this.drop(entry);
      if (step.value !== undefined && entry.job.isWanted()) entry.job.onResult?.(step.value);
    } catch (error) {
      if (!(error instanceof OutOfBudget)) throw error;
      this.stopped = error;
      this.drop(entry);
    }
  }

  private jobBudget(): Budget {
    const { secondsLeft, memory } = this.budget;
    return new Budget({ timeout: secondsLeft, memory: (memory * MEMORY_PART) / 2 ** 20 });
  }

  /** Jobs that each fit may not fit together. Then the one that has had most time, and so holds most, is given up. */
  private relieveMemory(): void {
    const held = process.memoryUsage().arrayBuffers;
    if (held <= Math.max(this.budget.memory, this.relievedAt)) return;
    // What is dropped is freed only later, so the next job goes only if the memory grows further.
    this.relievedAt = held * 1.05;
    const running = this.entries.filter(({ attempt }) => attempt !== undefined);
    if (running.length === 0) return;
    this.stopped = new OutOfBudget("memory");
    this.drop(running.reduce((most, entry) => (entry.spent > most.spent ? entry : most)));
  }

  private drop(entry: Entry): void {
    this.entries = this.entries.filter((other) => other !== entry);
  }
}

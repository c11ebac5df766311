import { Budget, memoryShortage, OutOfBudget } from "../../core/budget.js";
import { memoryUse } from "../../core/runtime.js";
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
  share: number;
  attempt?: Attempt<unknown>;
  /** The milliseconds of its last turn. */
  turn?: number;
  /** Milliseconds had, over the share. */
  served: number;
  /** Roughly the bytes that it holds. */
  grown: number;
}

/** A job keeps the thread this long, so that its data stays in the cache. */
const TURN_MS = 4;
/** Another thread's job is taken up only when little else is left. */
const FOREIGN_SHARE = 0.1;
const FOREIGN_DELAY_MS = 500;
/** No job may hold more than this part of the memory. */
const MEMORY_PART = 1 / 2;
/** A job's objects cannot be told from its garbage, so they are estimated by its time. */
const HEAP_BYTES_A_MS = 10_000;
/**
 * On a large net a job's first turn is long, since it prepares its data. First turns together may take these
 * milliseconds, and then this multiple of all others, so that they do not hold up the jobs that are ready.
 */
const FREE_SETUP_MS = 300;
const SETUP_FACTOR = 1.5;
/** The weight of the latest first turn in the estimate of the next. */
const SETUP_MEMORY = 0.1;

/** Interleaves jobs, the least served first, so that each question costs about what its best method needs. */
export class Scheduler {
  /** Why a job was given up. Want of memory outranks a limit, since the user can mend it. */
  stopped: OutOfBudget | undefined;
  private entries: Entry[] = [];
  /** What the running job had been served. New jobs start here, and have no arrears to claim. */
  private clock = 0;
  private typicalSetup = 0;
  /** Milliseconds that first turns may still take. */
  private setupCredit = FREE_SETUP_MS;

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
      share: (job.share ?? 1) * weight,
      grown: 0,
      served: this.clock + (job.delay ?? 0) + (isOwn ? 0 : FOREIGN_DELAY_MS),
    });
  }

  /** Works until no job is left or `isDone`. Throws `OutOfBudget`. */
  async run(isDone: () => boolean = () => false): Promise<void> {
    while (!isDone()) {
      this.relieveMemory();
      if (this.budget.check()) await this.budget.breathe();
      this.entries = this.entries.filter(({ job }) => job.isWanted());
      if (this.entries.length === 0) return;
      const ready = this.setupCredit > 0 ? [] : this.entries.filter(({ attempt }) => attempt !== undefined);
      await this.serve(this.firstDue(ready.length > 0 ? ready : this.entries));
    }
  }

  /** The job that will have been served least once its next turn is over, so that a long turn waits for short ones. */
  private firstDue(entries: readonly Entry[]): Entry {
    const due = ({ served, turn = this.typicalSetup, share }: Entry): number => served + turn / share;
    return entries.reduce((first, entry) => (due(entry) < due(first) ? entry : first));
  }

  private async serve(entry: Entry): Promise<void> {
    const started = performance.now();
    const held = arrayBytes();
    const isFirstTurn = entry.attempt === undefined;
    this.clock = Math.max(this.clock, entry.served);
    if (isFirstTurn) entry.served = this.clock;
    try {
      entry.attempt ??= entry.job.start(this.jobBudget());
      let step: IteratorResult<void, unknown>;
      do step = await entry.attempt.next();
      while (!step.done && performance.now() - started < TURN_MS && entry.job.isWanted());
      const had = performance.now() - started;
      this.setupCredit += isFirstTurn ? -had : had * SETUP_FACTOR;
      // A collection in its turn frees what others dropped, and is no merit of its own.
      entry.grown += Math.max(0, arrayBytes() - held) + had * HEAP_BYTES_A_MS;
      entry.share = (entry.job.share ?? 1) * entry.weight;
      entry.served += had / entry.share;
      entry.turn = isFirstTurn ? Math.min(had, this.typicalSetup) : had;
      if (isFirstTurn) this.typicalSetup += (had - this.typicalSetup) * SETUP_MEMORY;
      if (!step.done) return;
      this.drop(entry);
      if (step.value !== undefined && entry.job.isWanted()) entry.job.onResult?.(step.value);
    } catch (error) {
      if (!(error instanceof OutOfBudget)) throw error;
      if (this.stopped?.stoppedBy !== "memory") this.stopped = error;
      this.drop(entry);
    }
  }

  private jobBudget(): Budget {
    const { secondsLeft, memory } = this.budget;
    return new Budget({ timeout: secondsLeft, memory: (memory * MEMORY_PART) / 2 ** 20 });
  }

  /** Jobs that each fit may not fit together. Then the one that seems to hold most is given up. */
  private relieveMemory(): void {
    const shortage = memoryShortage();
    if (shortage === undefined) return;
    const running = this.entries.filter(({ attempt }) => attempt !== undefined);
    if (running.length === 0) throw shortage;
    this.stopped = shortage;
    this.drop(running.reduce((most, entry) => (entry.grown > most.grown ? entry : most)));
  }

  private drop(entry: Entry): void {
    this.entries = this.entries.filter((other) => other !== entry);
  }
}

function arrayBytes(): number {
  return memoryUse().arrays;
}

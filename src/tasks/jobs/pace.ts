/** A thread is started for each stretch of work this long that is left. Less would not repay its cold code. */
const WORK_A_THREAD_MS = 400;
/** Unless jobs take this part of the time, reading and printing set the pace, and sending jobs only adds to them. */
const LEAST_PART_IN_JOBS = 0.7;
/** A backlog should last this long, within these bounds of its length. */
const BACKLOG_MS = 100;
const BACKLOG = { least: 2, most: 64 };

/** Tells from how the work has gone what further threads are worth. `others` is always the number of those running. */
export class Pace {
  private readonly started: number;
  private finished = 0;
  /** The time that the main thread has spent outside jobs, and when it left the last, unless it is in one. */
  private outside: { ms: number; since?: number };
  private hasPaid = false;

  constructor(private readonly now = (): number => performance.now()) {
    this.started = now();
    this.outside = { ms: 0, since: this.started };
  }

  /** Runs a job of the main thread. */
  async timed<T>(job: () => Promise<T>): Promise<T> {
    this.outside = { ms: this.msOutside };
    try {
      return await job();
    } finally {
      this.outside.since = this.now();
      this.finished++;
    }
  }

  /** Counts a job of a further thread. */
  count(): void {
    this.finished++;
  }

  /** How many further threads the waiting jobs pay for, and those that are still to come if `hasMore`. */
  threadsPaidFor(waiting: number, hasMore: boolean, others: number): number {
    // Once there are others, the main thread also waits for them, which says nothing of their worth.
    if (!this.hasPaid && this.msOutside > (this.now() - this.started) * (1 - LEAST_PART_IN_JOBS)) return 0;
    // Of the jobs to come, as many are expected as there have been.
    const left = waiting + (hasMore ? this.finished + 1 : 0);
    const paid = Math.min(waiting, Math.floor((left * this.msAJob(others)) / WORK_A_THREAD_MS));
    this.hasPaid ||= paid > 0;
    return paid;
  }

  /** How many jobs a further thread should have in hand. */
  backlog(others: number): number {
    return Math.min(Math.max(BACKLOG_MS / this.msAJob(others), BACKLOG.least), BACKLOG.most);
  }

  private msAJob(others: number): number {
    return ((this.now() - this.started) * (others + 1)) / (this.finished + 1);
  }

  private get msOutside(): number {
    const { ms, since } = this.outside;
    return since === undefined ? ms : ms + this.now() - since;
  }
}

/*
 * This thread works too, and sees to the others only when its job breathes. So each of them is given a backlog, and a
 * job stays open to every thread until one claims it: nobody idles while a job waits behind a long one.
 */
import { setImmediate as turn } from "node:timers/promises";
import { Claim } from "./claim.js";
import { orderOf, resultOf, watchingMemory } from "./job.js";
import type { Allowance, Command, Job, JobOptions, Jobs, Reply } from "./job.js";
import { JobThread } from "./job-thread.js";
import { Pace } from "./pace.js";
import { sharesOf } from "./shares.js";

const REVIEWED_EVERY_MS = 50;

interface Ticket<Options extends JobOptions, Result> {
  readonly job: Job<Options>;
  readonly result: Promise<Result>;
  readonly settle: (result: Result | Promise<Result>) => void;
  /** Made when the job is first offered to a further thread, and dropped when a thread has done it. */
  claim?: Claim;
  /** The threads that have it in their backlog. */
  offers: number;
}

/** Does jobs on this thread and, once they prove worth it, on others. Results come in the order of the jobs. */
export class Pool<Options extends JobOptions, Result> {
  /** The jobs whose results are not yet handed out. */
  private readonly window: Ticket<Options, Result>[] = [];
  /** Those of them that no thread has been given. */
  private readonly waiting: Ticket<Options, Result>[] = [];
  /** Those to be done again here, alone: they lacked memory beside others, or their thread broke down. */
  private readonly again: Ticket<Options, Result>[] = [];
  private threads: JobThread[] = [];
  private readonly shares: ReturnType<typeof sharesOf>;
  private readonly stop = new AbortController();
  /** It starts when the first result is waited for, since a log is read before that. */
  private pace!: Pace;
  private hasAllJobs = false;
  private isAlone = false;
  private canStart = true;
  private wake: (() => void) | undefined;

  constructor(
    private readonly command: Command<Options, Result>,
    private readonly whole: Allowance,
  ) {
    this.shares = sharesOf(whole.memory, whole.threads);
  }

  async *results(source: Jobs<Options>, onTurn: (job: Job<Options>) => void): AsyncGenerator<Result> {
    const { signal } = this.whole;
    const cancel = (): void => {
      this.stop.abort();
      void this.endThreads();
    };
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    let review: NodeJS.Timeout | undefined;
    let working: Promise<void> | undefined;
    let isOver = false;
    try {
      for await (const ticket of this.tickets(source)) {
        onTurn(ticket.job);
        if (working === undefined) {
          this.pace = new Pace();
          review = setInterval(() => this.startThreads(), REVIEWED_EVERY_MS).unref();
          working = this.work(() => isOver);
        }
        this.offer();
        yield await ticket.result;
      }
    } finally {
      isOver = true;
      clearInterval(review);
      signal?.removeEventListener("abort", cancel);
      this.stop.abort();
      await this.endThreads();
      await working;
    }
  }

  /** Gives out the first ticket of the window whenever that is full, and drops it when asked for the next. */
  private async *tickets(source: Jobs<Options>): AsyncGenerator<Ticket<Options, Result>> {
    for await (const job of source) {
      if (this.window.length >= this.command.lead * (this.threads.length + 1)) {
        yield this.window[0];
        this.window.shift();
      }
      let settle!: Ticket<Options, Result>["settle"];
      const result = new Promise<Result>((resolve) => (settle = resolve));
      // A fault is thrown when its turn comes.
      result.catch(() => undefined);
      const ticket = { job, result, settle, offers: 0 };
      this.window.push(ticket);
      this.waiting.push(ticket);
    }
    this.hasAllJobs = true;
    for (; this.window.length > 0; this.window.shift()) yield this.window[0];
  }

  /** This thread's part of the work. */
  private async work(isOver: () => boolean): Promise<void> {
    for (; !isOver(); await turn()) {
      const othersRest = this.threads.every(({ load }) => load === 0);
      const repeated = othersRest ? this.again.shift() : undefined;
      const ticket = repeated ?? this.take();
      if (ticket === undefined) {
        await new Promise<void>((resolve) => (this.wake = resolve));
        continue;
      }
      ticket.claim = undefined;
      const isLast = this.hasAllJobs && this.waiting.length === 0 && othersRest;
      this.isAlone = repeated !== undefined || isLast;
      // Idle threads still hold the garbage of their last jobs.
      if (this.isAlone) await this.endThreads();
      await this.pace.timed(() => this.doHere(ticket));
      this.isAlone = false;
      this.offer();
    }
  }

  private take(): Ticket<Options, Result> | undefined {
    const ticket = (this.again.length === 0 && this.waiting.shift()) || undefined;
    return ticket ?? this.window.find(({ claim }) => claim?.take());
  }

  private async doHere(ticket: Ticket<Options, Result>): Promise<void> {
    const { input, options } = ticket.job;
    try {
      const own = { ...options, ...this.allowanceFor(ticket), signal: this.stop.signal };
      const { result, lackedMemory } = await watchingMemory(() => this.command.perform(input, own));
      if (lackedMemory && !this.isAlone) this.again.push(ticket);
      else ticket.settle(result);
    } catch (fault) {
      ticket.settle(Promise.reject(fault));
    }
  }

  private allowanceFor(ticket: Ticket<Options, Result>): Allowance {
    const { threads, memory, onProgress } = this.whole;
    return {
      ...(this.isAlone ? { threads, memory } : { threads: 1, memory: this.shares.share }),
      onProgress: (progress) => {
        try {
          if (ticket === this.window[0]) onProgress?.(progress);
        } catch (error) {
          ticket.settle(Promise.reject(error));
        }
      },
    };
  }

  private get mayOffer(): boolean {
    return !this.isAlone && this.again.length === 0 && !this.stop.signal.aborted;
  }

  /** Starts the threads that the work left pays for, also in place of those that have died. */
  private startThreads(): void {
    if (this.threads.some(({ isEnded, isReady }) => isEnded && !isReady)) this.canStart = false;
    this.threads = this.threads.filter(({ isEnded }) => !isEnded);
    if (!this.mayOffer || !this.canStart) return;
    const paid = this.pace.threadsPaidFor(this.waiting.length, !this.hasAllJobs, this.threads.length);
    while (this.threads.length < Math.min(paid, this.shares.count - 1))
      this.threads.push(new JobThread(() => this.offer()));
  }

  private async endThreads(): Promise<void> {
    await Promise.all(this.threads.splice(0).map((thread) => thread.end()));
    this.wake?.();
  }

  /** Fills the backlogs in turn, and wakes this thread's own work. */
  private offer(): void {
    this.wake?.();
    if (!this.mayOffer) return;
    const backlog = this.pace.backlog(this.threads.length);
    const ready = this.threads.filter(({ isReady, isEnded }) => isReady && !isEnded);
    for (let depth = 0; depth < backlog && this.waiting.length > 0; depth++)
      for (const thread of ready)
        if (thread.load === depth && this.waiting.length > 0) this.send(this.waiting.shift()!, thread);
    for (const thread of ready) {
      const open = thread.load === 0 && this.window.findLast(({ claim }) => claim?.isOpen);
      if (open) this.send(open, thread);
    }
  }

  private send(ticket: Ticket<Options, Result>, thread: JobThread): void {
    ticket.claim ??= new Claim();
    ticket.offers++;
    thread
      .perform(orderOf(this.command, ticket.job), this.allowanceFor(ticket), ticket.claim)
      .catch((fault: unknown) => ({ fault }))
      .then((reply) => this.receive(ticket, reply));
  }

  private receive(ticket: Ticket<Options, Result>, reply: Reply | undefined): void {
    ticket.offers--;
    // Without a claim, the job is this thread's or is done.
    if (ticket.claim !== undefined && (reply !== undefined || ticket.offers === 0)) {
      ticket.claim = undefined;
      if (reply === undefined) this.waiting.unshift(ticket);
      else if ("fault" in reply || ("lackedMemory" in reply && reply.lackedMemory)) this.again.push(ticket);
      else ticket.settle(resultOf(this.command, ticket.job, reply));
      if (reply !== undefined) this.pace.count();
    }
    this.offer();
  }
}

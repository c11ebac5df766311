import type { Order, Reply } from "../jobs/job.js";
import { JobThread } from "../jobs/job-thread.js";
import { sharesOf } from "../jobs/shares.js";

/** The threads of a worker. Its own thread does no job, and so is always free to keep its locks. */
export class Crew {
  readonly size: number;
  private readonly share: number;
  private readonly all = new Set<JobThread>();
  private readonly idle: JobThread[] = [];
  private readonly running = new Set<Promise<unknown>>();
  /** Jobs start in turn, and none while one works alone. */
  private gate: Promise<unknown> = Promise.resolve();
  private isEnded = false;

  /** `memory` is in MiB, for all threads together. */
  constructor(
    private readonly threads: number,
    private readonly memory: number,
  ) {
    ({ count: this.size, share: this.share } = sharesOf(memory, threads));
  }

  /** At most `size` orders may be given at a time. One that lacks memory beside others is done again alone. */
  async perform(order: Order): Promise<Reply> {
    const wanted = this.memoryFor(order);
    const reply = await this.gate.then(() => {
      const running = this.onThread(order, 1, Math.min(wanted, this.share));
      this.running.add(running);
      return running.finally(() => this.running.delete(running));
    });
    return wanted > this.share && "lackedMemory" in reply && reply.lackedMemory ? this.performAlone(order) : reply;
  }

  /** Does the order with all threads and memory. `around` is given the work when its turn has come. */
  performAlone(order: Order, around = (work: () => Promise<Reply>): Promise<Reply> => work()): Promise<Reply> {
    // Idle threads still hold the garbage of their last jobs.
    const dropIdle = (): Promise<unknown> => Promise.all(this.idle.splice(0).map((thread) => this.drop(thread)));
    const reply = this.gate.then(async () => {
      await Promise.all(this.running);
      await dropIdle();
      return around(() => this.onThread(order, this.threads, this.memoryFor(order))).finally(dropIdle);
    });
    this.gate = reply.catch(() => undefined);
    return reply;
  }

  /** Ends every thread at once. Their orders are answered as stopped by a signal. */
  async end(): Promise<void> {
    this.isEnded = true;
    await Promise.all([...this.all].map((thread) => this.drop(thread)));
  }

  private memoryFor(order: Order): number {
    return Math.min(order.options.memory ?? Infinity, this.memory);
  }

  private async onThread(order: Order, threads: number, memory: number): Promise<Reply> {
    if (this.isEnded) return { stoppedBy: "signal" };
    let thread = this.idle.pop();
    if (thread === undefined || thread.isEnded) this.all.add((thread = new JobThread()));
    const reply = await thread.perform(order, { threads, memory });
    if (!thread.isEnded) this.idle.push(thread);
    else await this.drop(thread);
    return reply!;
  }

  private drop(thread: JobThread): Promise<void> {
    this.all.delete(thread);
    return thread.end();
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { OutOfBudget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { counted } from "../../core/wording.js";
import { orderOf, resultOf, type CampaignOptions, type Command, type Job, type JobOptions } from "../jobs/job.js";
import type { Jobs, Reply } from "../jobs/job.js";
import type { TaskOptions } from "../task.js";
import { BUILD } from "../version.js";
import { Carrier } from "./carry.js";
import { compressed, expanded, idOf, LARGEST_PARCEL, parcelOf } from "./parcel.js";
import { lastingKeys, PRESENCE_KEY, QUEUE, replyKey, Server } from "./server.js";

/** The jobs on the queue at a time are enough for this many threads, and hold at most this much. */
const THREADS_FED = 16;
const MOST_BYTES_OUT = 2 ** 26;
/** Jobs are added, and replies are fetched, this many at a time. */
const AT_A_TIME = 32;
const POLL_MS = { first: 4, longest: 100 };
const INQUIRY_MS = 1000;
const PATIENCE_MS = 30_000;
const CUT_SHORT = /"stoppedBy":"(time|memory)"/;

interface Sent<Options extends JobOptions> {
  readonly job: Job<Options>;
  /** Absent if the job is not for the queue. */
  readonly parcel?: { readonly id: string; readonly data: string };
  /** Why there will be no reply. */
  failure?: string;
  reply?: Buffer;
}

/** Has the workers of a queue do jobs. A job whose reply is on the server already is not done again. */
export class Campaign<Options extends JobOptions, Result> {
  private readonly window: Sent<Options>[] = [];
  private readonly carrier: Carrier;
  /** Results that a budget has cut short. They let a campaign resume, but the next one tries again. */
  private readonly cutShort: string[] = [];
  private bytesOut = 0;
  private reused = 0;
  private inquiredAt = performance.now();
  private lacksWorkers = false;

  private constructor(
    private readonly command: Command<Options, Result>,
    private readonly options: TaskOptions & CampaignOptions,
    private readonly onTurn: (job: Job<Options>) => void,
    private readonly server: Server,
    private readonly queue: Queue<string>,
  ) {
    this.carrier = new Carrier(options.files);
  }

  /** The results in the order of the jobs. Throws an `InputError` if the server cannot be used. */
  static async *run<Options extends JobOptions, Result>(
    command: Command<Options, Result>,
    jobs: Jobs<Options>,
    options: TaskOptions & CampaignOptions & { readonly queue: string },
    onTurn: (job: Job<Options>) => void,
  ): AsyncGenerator<Result> {
    const server = await Server.open(options.queue, { patienceMs: PATIENCE_MS, onNotice: options.onNotice });
    const settings = { connection: server.redis, prefix: QUEUE.prefix, streams: { events: { maxLen: 100 } } };
    const queue = new Queue<string>(QUEUE.name, settings).on("error", () => undefined);
    try {
      yield* new Campaign(command, options, onTurn, server, queue).results(jobs);
    } finally {
      server.close();
      await queue.close();
    }
  }

  private async *results(jobs: Jobs<Options>): AsyncGenerator<Result> {
    const { window, options } = this;
    const fresh: Sent<Options>[] = [];
    await this.ask(() => this.queue.waitUntilReady().then(() => this.server.renew(lastingKeys(this.queue))));
    for await (const job of jobs) {
      const isFull = (): boolean => window.length >= this.command.lead * THREADS_FED || this.bytesOut > MOST_BYTES_OUT;
      if (fresh.push(await this.prepare(job)) < AT_A_TIME && this.bytesOut <= MOST_BYTES_OUT) continue;
      await this.submit(fresh.splice(0));
      while (window.length > 0 && (isFull() || (await this.hasAnswer()))) yield await this.next();
    }
    await this.submit(fresh);
    while (window.length > 0) yield await this.next();
    if (this.cutShort.length > 0) await this.ask(() => this.server.redis.del(this.cutShort.map(replyKey)));
    if (this.reused > 0) options.onNotice?.(`The queue had ${counted(this.reused, "job")} done already.`);
  }

  private async prepare(job: Job<Options>): Promise<Sent<Options>> {
    if (this.options.signal?.aborted) return { job };
    const order = await this.carrier.carry(orderOf(this.command, job));
    const json = order && parcelOf(order);
    if (json === undefined) return { job };
    if (json.length > LARGEST_PARCEL)
      return {
        job,
        failure: `With all that it reads, it is larger than the ${LARGEST_PARCEL / 2 ** 20} MiB of a job.`,
      };
    const data = (await compressed(json)).toString("base64");
    this.bytesOut += data.length;
    return { job, parcel: { id: idOf(json), data } };
  }

  private async submit(fresh: readonly Sent<Options>[]): Promise<void> {
    this.window.push(...fresh);
    const parcels = fresh.flatMap(({ parcel }) => parcel ?? []);
    await this.ask(async () => {
      const { redis } = this.server;
      const isDone = await Promise.all(parcels.map(({ id }) => redis.exists(replyKey(id))));
      const undone = parcels.filter((_, index) => !isDone[index]);
      this.reused += parcels.length - undone.length;
      await this.enqueue(undone);
    });
  }

  /** BullMQ passes over a job whose id is on the queue already. */
  private async enqueue(parcels: readonly { id: string; data: string }[]): Promise<void> {
    const { queue, command } = this;
    if (parcels.length === 0) return;
    await queue.addBulk(parcels.map(({ id, data }) => ({ name: command.name, data, opts: { jobId: id } })));
    await this.server.renew([...lastingKeys(queue), ...parcels.map(({ id }) => queue.toKey(id))]);
  }

  /** Whether the first job needs no more waiting. */
  private async hasAnswer(): Promise<boolean> {
    const isOpen = ({ parcel, reply, failure }: Sent<Options>): boolean => !!parcel && !reply && failure === undefined;
    if (!isOpen(this.window[0])) return true;
    const open = this.window.slice(0, AT_A_TIME).filter(isOpen);
    await this.ask(async () => {
      const replies = await this.server.redis.mgetBuffer(open.map(({ parcel }) => replyKey(parcel!.id)));
      open.forEach((sent, index) => (sent.reply = replies[index] ?? undefined));
    });
    return !isOpen(this.window[0]);
  }

  private async next(): Promise<Result> {
    const { command, options } = this;
    const [sent] = this.window;
    const { job, parcel } = sent;
    this.onTurn(job);
    for (
      let ms = POLL_MS.first;
      !options.signal?.aborted && !(await this.hasAnswer());
      ms = Math.min(ms * 2, POLL_MS.longest)
    ) {
      if (performance.now() > this.inquiredAt + INQUIRY_MS) await this.ask(() => this.inquire());
      else await sleep(ms);
    }
    this.window.shift();
    this.bytesOut -= parcel?.data.length ?? 0;
    if (sent.failure !== undefined) return command.refused(job, { message: sent.failure });
    if (sent.reply === undefined)
      return options.signal?.aborted
        ? command.undecided(job, new OutOfBudget("signal"))
        : command.perform(job.input, job.options);
    const json = await expanded(sent.reply);
    if (CUT_SHORT.test(json)) this.cutShort.push(parcel!.id);
    return resultOf(command, job, JSON.parse(json) as Reply);
  }

  /** Looks into why the first jobs have no reply: there is no worker, they have failed, or the server has lost them. */
  private async inquire(): Promise<void> {
    const { queue, server } = this;
    this.inquiredAt = performance.now();
    const lacksWorkers = (await server.redis.exists(PRESENCE_KEY)) === 0;
    if (lacksWorkers && !this.lacksWorkers)
      this.options.onNotice?.(
        `Waiting for a worker: none of whynet ${BUILD} is on ${server.name}. "whynet worker --queue <url>" starts one.`,
      );
    this.lacksWorkers = lacksWorkers;
    const [first] = this.window;
    const state = await queue.getJobState(first.parcel!.id);
    if (state === "failed") {
      const reason = (await queue.getJob(first.parcel!.id))?.failedReason ?? "";
      first.failure = `The job was given up: ${reason}`;
      await queue.remove(first.parcel!.id);
      // Failures come in runs, and the next need not wait to be seen.
      this.inquiredAt = 0;
    } else if (state === "unknown" && !(await this.hasAnswer())) {
      const { reused } = this;
      const again = this.window.splice(0);
      while (again.length > 0) await this.submit(again.splice(0, AT_A_TIME));
      this.reused = reused;
    }
    await server.renew(lastingKeys(queue));
  }

  /** Does work on the server, unless the campaign is cancelled first. */
  private async ask(work: () => Promise<unknown>): Promise<void> {
    const { signal } = this.options;
    if (signal?.aborted) return;
    let cancel!: () => void;
    try {
      await new Promise<unknown>((resolve, reject) => {
        signal?.addEventListener("abort", (cancel = () => resolve(undefined)));
        work().then(resolve, reject);
      });
    } catch (error) {
      throw error instanceof InputError ? error : this.server.failure(error);
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }
}

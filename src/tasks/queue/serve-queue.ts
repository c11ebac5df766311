import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WaitingError, Worker, type Job } from "bullmq";
import { InputError } from "../../core/errors.js";
import { counted } from "../../core/wording.js";
import { isSystemError } from "../file-errors.js";
import type { Order, Reply } from "../jobs/job.js";
import { DEFAULT_MEMORY, sourceName } from "../task.js";
import { hasThreads, usableThreads } from "../threads/start.js";
import { BUILD } from "../version.js";
import type { WorkerOptions, WorkerResult } from "./worker.js";
import { Crew } from "./crew.js";
import { compressed, expanded, idOf, orderIn } from "./parcel.js";
import { KEPT_SECONDS, lastingKeys, PRESENCE_KEY, QUEUE, replyKey, RETRY_MS, Server } from "./server.js";

/** A worker shows this often that it is alive. After missing four beats it is taken for dead. */
const BEAT_MS = 1000;
const DEAD_AFTER_MS = 4 * BEAT_MS;
/** A job is given up when this many workers have died with it, all but the first while it was done alone. */
const MOST_DEATHS = 3;
/** BullMQ's own count cannot tell the job that kills a worker from those that die with it, and is a last resort. */
const MOST_STALLS = 25;
/** How long a worker that stops waits for the server to take its jobs back. */
const HANDOVER_MS = 1000;

/** Does the jobs of a queue until the signal ends it. Throws an `InputError` if the server cannot be used. */
export async function serveQueue(url: string, options: WorkerOptions): Promise<WorkerResult> {
  const { signal = new AbortController().signal, onNotice, onJob } = options;
  if (!hasThreads()) throw new InputError("A worker needs threads, which only the built package has.");
  const server = await Server.open(url, { patienceMs: Infinity, onNotice });
  const crew = new Crew(usableThreads(options.threads), options.memory ?? DEFAULT_MEMORY);
  let jobs = 0;

  const perform = async (job: Job<unknown>, token?: string): Promise<void> => {
    const started = performance.now();
    const parcel = typeof job.data === "string" ? await expanded(Buffer.from(job.data, "base64")) : "";
    if (idOf(parcel) !== job.id) throw new Error("This is no job of whynet.");
    const order = orderIn(parcel);
    // A worker may have died between giving the reply and saying so.
    if (job.stalledCounter > 0 && (await server.redis.exists(replyKey(job.id)))) return;
    const reply = await (job.stalledCounter === 0 ? crew.perform(order) : tryAlone(job, order, crew));
    if ("fault" in reply) throw reply.fault instanceof Error ? reply.fault : new Error(String(reply.fault));
    if ("stoppedBy" in reply && reply.stoppedBy === "signal") {
      await job.moveToWait(token);
      throw new WaitingError();
    }
    await server.redis.set(replyKey(job.id), await compressed(JSON.stringify(reply)), "EX", KEPT_SECONDS);
    jobs++;
    const command = order.command === "cases" ? "diagnose" : order.command;
    onJob?.({ command, model: sourceName(order.input), seconds: Math.round(performance.now() - started) / 1000 });
  };
  const worker = new Worker(QUEUE.name, perform, {
    connection: server.redis,
    prefix: QUEUE.prefix,
    concurrency: crew.size,
    lockDuration: DEAD_AFTER_MS,
    lockRenewTime: BEAT_MS,
    stalledInterval: BEAT_MS,
    maxStalledCount: MOST_STALLS,
    runRetryDelay: RETRY_MS,
    removeOnComplete: { count: 0 },
    removeOnFail: { age: KEPT_SECONDS },
  });
  let lastTrouble = "";
  const trouble = (error: unknown): void => {
    const { message } = server.failure(error);
    // Of a broken connection, the server's own notices tell.
    const isNews = server.isUp && !isSystemError(error) && message !== lastTrouble;
    if (isNews && !signal.aborted) onNotice?.((lastTrouble = message));
  };
  worker.on("error", trouble);
  worker.on("failed", (job, { message }) => {
    onNotice?.(`A job has failed: ${message}`);
    if (job?.id !== undefined) server.renew([worker.toKey(job.id)]).catch(trouble);
  });
  // BullMQ mends a connection only once it has had it.
  await worker.waitUntilReady().catch((error: unknown) => {
    server.close();
    void worker.close(true).catch(trouble);
    throw server.failure(error);
  });
  const beat = async (): Promise<void> => {
    if (!server.isUp) return;
    const presence = server.redis.set(PRESENCE_KEY, 1, "PX", DEAD_AFTER_MS);
    await Promise.all([presence, server.renew(lastingKeys(worker))]).catch(trouble);
  };
  const heart = setInterval(beat, BEAT_MS);
  void beat();
  onNotice?.(`A worker of whynet ${BUILD} with ${counted(crew.size, "thread")} takes jobs from ${server.name}.`);

  if (!signal.aborted) await once(signal, "abort");
  clearInterval(heart);
  const handOver = async (): Promise<void> => {
    const closed = worker.close();
    await crew.end();
    await closed;
    await server.renew(lastingKeys(worker));
  };
  await Promise.race([handOver().catch(trouble), sleep(HANDOVER_MS, undefined, { ref: false })]);
  server.close();
  void worker.disconnect().catch(trouble);
  return { jobs };
}

/** For a job whose worker has died. Its `progress` counts the tries from which no worker came back. */
function tryAlone(job: Job<unknown>, order: Order, crew: Crew): Promise<Reply> {
  const fatal = Number(job.progress);
  if (fatal + 1 >= MOST_DEATHS) throw new Error(`${MOST_DEATHS} times, the worker that had it died.`);
  return crew.performAlone(order, async (work) => {
    await job.updateProgress(fatal + 1);
    return work().finally(() => job.updateProgress(fatal));
  });
}

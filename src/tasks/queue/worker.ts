import { badInputOf } from "../jobs/job.js";
import { checkLimits, type BadInput } from "../task.js";

export interface WorkerOptions {
  /** The most jobs to do at a time; one a core by default. */
  readonly threads?: number;
  /** MiB for all of them together. */
  readonly memory?: number;
  /** Ends the worker, which hands the jobs that it has begun back to the queue. */
  readonly signal?: AbortSignal;
  /** Is told that the worker is ready, and of trouble with the server or a job. */
  readonly onNotice?: (message: string) => void;
  /** Called after each job. */
  readonly onJob?: (job: JobDone) => void;
}

export interface JobDone {
  readonly command: string;
  readonly model: string;
  readonly seconds: number;
}

export interface WorkerResult {
  /** How many it has done. */
  readonly jobs: number;
}

/** Does the jobs that commands with the option `queue` put on the Redis server at this URL, until the signal ends it. */
export async function worker(queue: string, options: WorkerOptions = {}): Promise<WorkerResult | BadInput> {
  try {
    checkLimits(options);
    return await (await import("./serve-queue.js")).serveQueue(queue, options);
  } catch (error) {
    return badInputOf(error, "worker");
  }
}

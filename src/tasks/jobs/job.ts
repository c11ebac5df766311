import { OutOfBudget, type Progress } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import type { StoppedBy } from "../../core/verdict.js";
import type { FileRecord } from "../../formats/files.js";
import { writeOutput } from "../output.js";
import type { ReportOptions } from "../report-target.js";
import { asBadInput, type BadInput, type Source, type TaskOptions } from "../task.js";

/** Where the inputs of a command are worked on. No result depends on these options, nor on `threads`. */
export interface CampaignOptions {
  /** `i/n`: take only the i-th of n parts of the inputs, counting from 1. */
  readonly shard?: string;
  /** The URL of a Redis server, whose workers do the work. */
  readonly queue?: string;
  /** Is told what is worth knowing but is no result, such as that a queue has no worker. */
  readonly onNotice?: (message: string) => void;
  /** Called before each result is waited for. `onProgress` then speaks of this model. */
  readonly onModel?: (model: string, done: number, total?: number) => void;
}

export interface JobOptions extends TaskOptions, ReportOptions {
  readonly fix?: string;
}

/** One input of a command. It is done on this thread, on another, or on another machine. */
export interface Job<Options extends JobOptions = JobOptions> {
  readonly input: Source;
  readonly options: Options;
}

export type Jobs<Options extends JobOptions> = readonly Job<Options>[] | AsyncIterable<Job<Options>>;

export type CommandName = "check" | "states" | "localize" | "diagnose" | "cases";

/** What is done with each job. */
export interface Command<Options extends JobOptions, Result> {
  readonly name: CommandName;
  /** How many jobs a thread may be ahead of the result that is waited for. It bounds the memory for results. */
  readonly lead: number;
  perform(input: Source, options: Options): Promise<Result>;
  /** The result of a job that had to be ended from outside. */
  undecided(job: Job<Options>, stop: OutOfBudget): Result;
  /** The result of a job that could not be done, or whose `result` came with a file that could not be written. */
  refused(job: Job<Options>, error: BadInput["error"], result?: Result): Result;
  /** The options in the form in which they travel, where that differs. */
  packed?(options: Options): Options;
}

/** A job as plain data. */
export interface Order extends Job {
  readonly command: CommandName;
  /** All the files that the job may read. Without it, the job reads the disk. */
  readonly files?: FileRecord;
}

/** What came of an order. The files that it would have written are left to whoever gave the order. */
export type Reply =
  | { readonly result: unknown; readonly outputs: readonly Output[]; readonly lackedMemory: boolean }
  | { readonly stoppedBy: StoppedBy; readonly message?: string }
  | { readonly fault: unknown };

export type Output = readonly [path: string, content: string];

/** What a job is allowed in one place, in place of what its options say. */
export interface Allowance {
  readonly threads: number;
  /** MiB. */
  readonly memory: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

const STAY_BEHIND = new Set(["signal", "files", "threads", "queue"]);

export function orderOf<Options extends JobOptions>(command: Command<Options, unknown>, job: Job<Options>): Order {
  const entries = Object.entries(command.packed?.(job.options) ?? job.options).filter(
    ([name, value]) => value !== undefined && typeof value !== "function" && !STAY_BEHIND.has(name),
  );
  return { command: command.name, input: job.input, options: Object.fromEntries(entries) };
}

/** Does the work, and says whether more memory might have given another result. */
export async function watchingMemory<Result>(
  work: () => Promise<Result>,
): Promise<{ result: Result; lackedMemory: boolean }> {
  const before = OutOfBudget.memoryStops;
  const result = await work();
  return { result, lackedMemory: OutOfBudget.memoryStops > before };
}

/** The result of a job that was done elsewhere. Of its files, only those that its options name are written. */
export async function resultOf<Options extends JobOptions, Result>(
  command: Command<Options, Result>,
  job: Job<Options>,
  reply: Reply,
): Promise<Result> {
  if ("fault" in reply) throw reply.fault;
  if ("stoppedBy" in reply) return command.undecided(job, new OutOfBudget(reply.stoppedBy, reply.message));
  const result = reply.result as Result;
  try {
    for (const [path, content] of reply.outputs)
      if (path === job.options.report || path === job.options.fix) await writeOutput(path, content);
    return result;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return command.refused(job, { message: error.message }, result);
  }
}

/** The last result of a command that an `InputError` has stopped as a whole. Any other error is thrown again. */
export function badInputOf(error: unknown, model: string): BadInput {
  const bad = asBadInput(error, model);
  return { ...bad, model: bad.error.file ?? model };
}

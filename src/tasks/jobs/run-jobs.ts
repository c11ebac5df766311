import { DEFAULT_MEMORY, sourceName, type TaskOptions } from "../task.js";
import { usableThreads } from "../threads/start.js";
import type { CampaignOptions, Command, Job, JobOptions, Jobs } from "./job.js";
import { sharesOf } from "./shares.js";

/**
 * The result of each job, in their order, from wherever the options say that they are done.
 * Throws an `InputError` if a queue cannot be used.
 */
export async function* runJobs<Options extends JobOptions, Result>(
  command: Command<Options, Result>,
  jobs: Jobs<Options>,
  options: TaskOptions & CampaignOptions,
): AsyncGenerator<Result> {
  const { queue, memory = DEFAULT_MEMORY, timeout = Infinity } = options;
  const total = "length" in jobs ? jobs.length : undefined;
  let done = 0;
  const onTurn = ({ input }: Job): void => options.onModel?.(sourceName(input), done++, total);
  // What is wrong with a budget, each job says for itself.
  const isValid = memory > 0 && timeout > 0 && (options.threads ?? 1) > 0;
  if (isValid && queue !== undefined) {
    const { Campaign } = await import("../queue/campaign.js");
    return yield* Campaign.run(command, jobs, { ...options, queue }, onTurn);
  }
  // The user's own `files` cannot leave this thread.
  const mayShare = isValid && options.files === undefined && (total ?? Infinity) > 1;
  const threads = mayShare ? usableThreads(options.threads) : 1;
  if (sharesOf(memory, threads).count > 1) {
    const { Pool } = await import("./pool.js");
    return yield* new Pool(command, { ...options, threads, memory }).results(jobs, onTurn);
  }
  for await (const job of jobs) {
    onTurn(job);
    yield await command.perform(job.input, job.options);
  }
}

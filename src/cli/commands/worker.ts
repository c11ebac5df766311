import type { Command } from "commander";
import { printable } from "../../report/text/style.js";
import { isBadInput } from "../../tasks/task.js";
import type { JobDone } from "../../tasks/queue/worker.js";
import { withMachineOptions, type CommonOptions } from "../options.js";
import { printing } from "../printer.js";
import { outliveReader } from "../streams.js";

/** Being told to end is no failure of a service, but Ctrl-C gives what it gives in every command. */
const EXIT_CODE_AFTER = { SIGINT: 130, SIGTERM: 0 } as const;

export function addWorker(program: Command): void {
  const command = program
    .command("worker")
    .description("do the jobs of commands that were given --queue, until stopped")
    .argument("[redis-url]", "the same as --queue")
    .option("--queue <redis-url>", "the Redis server to take jobs from")
    .option("--json", "print one JSON object for each job done");
  withMachineOptions(command).action((url: string | undefined, options: CommonOptions) => {
    const queue = options.queue ?? url;
    if (queue === undefined) return command.error("error: name the Redis server with --queue <redis-url>");
    return serve(queue, options);
  });
}

function serve(queue: string, options: CommonOptions): Promise<void> {
  outliveReader();
  return printing(options, async (printer) => {
    const stop = new AbortController();
    // This thread does no job, so it hears a signal at once. A second one ends the process.
    for (const signal of ["SIGINT", "SIGTERM"] as const)
      process.once(signal, () => stop.abort(EXIT_CODE_AFTER[signal]));
    const { worker } = await import("../../tasks/queue/worker.js");
    const result = await worker(queue, {
      ...options,
      signal: stop.signal,
      onNotice: (message) => printer.warn(printable(message)),
      onJob: (job: JobDone) =>
        void printer.print(job, () => [printable(`${job.command} ${job.model}, in ${job.seconds.toFixed(2)} s`)]),
    });
    if (stop.signal.aborted) process.exit(stop.signal.reason as number);
    if (isBadInput(result)) await printer.print(result, () => []);
  });
}

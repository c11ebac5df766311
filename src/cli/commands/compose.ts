import type { Command } from "commander";
import type { ComposeOptions } from "../../tasks/compose/compose.js";
import { DEFAULT_TIMEOUT } from "../../tasks/task.js";
import { collect, positiveInteger, withCommonOptions, type CommonOptions } from "../options.js";
import { printing } from "../printer.js";

export function addCompose(program: Command): void {
  const command = program
    .command("compose")
    .description("verify processes that exchange messages")
    .argument("<file...>", "the files of one composition, or its folder")
    .option(
      "--communication <model>",
      "synchronous, ordered, pairwise, unordered, or a file of queues (default: the simplest adequate)",
    )
    .option("--bound <k>", "the most messages that a queue holds", positiveInteger)
    .option("--must <chart>", "a Mermaid sequence diagram that must occur in every run", collect)
    .option("--may <chart>", "a Mermaid sequence diagram that must occur in some run", collect)
    .option("--never <chart>", "a Mermaid sequence diagram that must occur in no run", collect)
    .option("--full", "show every witness, with all its steps")
    .option("--no-reduce", "search without any reduction");
  withCommonOptions(command, { timeout: DEFAULT_TIMEOUT, report: "page", hasVerdicts: true, readsNoNets: true }).action(
    (paths: string[], options: CommonOptions & ComposeOptions) =>
      printing(options, async (printer) => {
        const { compose } = await import("../../tasks/compose/compose.js");
        const { composeText } = await import("../../report/text/compose.js");
        const result = await compose(paths, { ...options, ...printer.hooks(paths[0]) });
        await printer.print(result, (composed, paint) => composeText(composed, paint, options.full));
        printer.sayReport();
      }),
  );
}

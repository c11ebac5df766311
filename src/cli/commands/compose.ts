import type { Command } from "commander";
import type { ComposeOptions } from "../../tasks/compose.js";
import { positiveInteger, withCommonOptions, type CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

function collect(file: string, earlier: string[] = []): string[] {
  return [...earlier, file];
}

export function addCompose(program: Command): void {
  withCommonOptions(program.command("compose"))
    .description("verify processes that exchange messages")
    .argument("<file...>", "the files of one composition, or its folder")
    .option(
      "--communication <model>",
      "synchronous, ordered, pairwise, unordered, or a file of queues (default: the simplest adequate)",
    )
    .option("--bound <k>", "the most messages that a queue holds", positiveInteger)
    .option("--must <chart>", "a Mermaid sequence diagram that must occur in every run", collect)
    .option("--may <chart>", "one that must occur in some run", collect)
    .option("--never <chart>", "one that must occur in no run", collect)
    .option("--full", "show every witness, with all its steps")
    .option("--no-reduce", "turn partial-order reduction off")
    .option("--report <file.html>", "write a page with sequence charts")
    .action(async (paths: string[], options: CommonOptions & ComposeOptions) => {
      const { compose } = await import("../../tasks/compose.js");
      const { composeText } = await import("../../report/text/compose.js");
      const printer = new Printer(options);
      printer.print(await compose(paths, printer.optionsFor(paths[0])), (result, paint) =>
        composeText(result, paint, options.full),
      );
    });
}

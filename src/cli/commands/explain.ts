import type { Command } from "commander";
import { checkText } from "../../report/text/check.js";
import type { ExplainOptions } from "../../tasks/check/explain.js";
import { DEFAULT_TIMEOUT } from "../../tasks/task.js";
import { withCheckOptions } from "../check-options.js";
import { withCommonOptions, type CommonOptions } from "../options.js";
import { printing } from "../printer.js";

export function addExplain(program: Command): void {
  const command = withCheckOptions(program.command("explain"))
    .description("explain a witness that another tool found")
    .argument("<model>", "the file that the witness is for")
    .argument("<witness>", "LoLA's --path output, a TAPAAL trace, or one transition a line")
    .option("--backwards", "the file lists the last step first, as LoLA does for a CTL formula");
  withCommonOptions(command, { timeout: DEFAULT_TIMEOUT, report: "page", hasVerdicts: true }).action(
    (model: string, path: string, options: ExplainOptions & CommonOptions) =>
      printing(options, async (printer) => {
        const { explain } = await import("../../tasks/check/explain.js");
        await printer.print(await explain(model, path, { ...options, ...printer.hooks(model) }), checkText);
        printer.sayReport();
      }),
  );
}

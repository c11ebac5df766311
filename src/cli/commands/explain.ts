import type { Command } from "commander";
import { checkText } from "../../report/text/check.js";
import { explain, type ExplainOptions } from "../../tasks/explain.js";
import { withCheckOptions } from "../check-options.js";
import type { CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

export function addExplain(program: Command): void {
  withCheckOptions(program.command("explain"))
    .description("explain a witness that another tool found")
    .argument("<model>")
    .argument("<path-file>", "LoLA's --path output, a TAPAAL trace, or one transition a line")
    .option("--backwards", "the file lists the last step first, as LoLA does for a CTL formula")
    .action(async (model: string, path: string, options: ExplainOptions & CommonOptions) => {
      const printer = new Printer(options);
      printer.print(await explain(model, path, printer.optionsFor(model)), checkText);
    });
}

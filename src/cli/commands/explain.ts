import type { Command } from "commander";
import { checkText } from "../../report/text/check.js";
import type { CheckOptions } from "../../tasks/checking.js";
import { explain } from "../../tasks/explain.js";
import { withCheckOptions } from "../check-options.js";
import type { CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

export function addExplain(program: Command): void {
  withCheckOptions(program.command("explain"))
    .description("explain a witness that another tool found")
    .argument("<model>")
    .argument("<path-file>", "LoLA's --path output, a TAPAAL trace, or one transition a line")
    .action(async (model: string, path: string, options: CheckOptions & CommonOptions) => {
      const printer = new Printer(options);
      printer.print(await explain(model, path, printer.optionsFor(model)), checkText);
    });
}

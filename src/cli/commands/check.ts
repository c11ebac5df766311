import type { Command } from "commander";
import { checkText, summaryRow, summaryText, type SummaryRow } from "../../report/text/check.js";
import type { CheckOptions } from "../../tasks/checking.js";
import { check } from "../../tasks/check.js";
import { findModels } from "../../tasks/input.js";
import { isBadInput } from "../../tasks/task.js";
import { withCheckOptions } from "../check-options.js";
import type { CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

export function addCheck(program: Command): void {
  withCheckOptions(program.command("check"))
    .description("decide a property of each model, and explain what goes wrong")
    .argument("<model...>", "files or folders")
    .action(async (paths: string[], options: CheckOptions & CommonOptions) => {
      const printer = new Printer(options);
      const rows: SummaryRow[] = [];
      const models = findModels(paths);
      for (const model of models) {
        const result = await check(model, printer.optionsFor(model));
        printer.print(result, checkText);
        rows.push(isBadInput(result) ? { model, outcome: "bad input" } : summaryRow(result));
      }
      if (models.length > 1 || models[0] !== paths[0])
        printer.say((paint) => summaryText(rows, process.uptime(), paint));
    });
}

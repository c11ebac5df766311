import type { Command } from "commander";
import { checkText, summaryRow, summaryText, type SummaryRow } from "../../report/text/check.js";
import { printable } from "../../report/text/style.js";
import { checkAll } from "../../tasks/check-all.js";
import type { CheckOptions } from "../../tasks/checking.js";
import { findModels } from "../../tasks/input.js";
import { isBadInput } from "../../tasks/task.js";
import { withCheckOptions } from "../check-options.js";
import type { CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

type Options = CheckOptions & CommonOptions & { readonly watch?: boolean };

export function addCheck(program: Command): void {
  withCheckOptions(program.command("check"))
    .description("decide a property of each model, and explain what goes wrong")
    .argument("<model...>", "files or folders")
    .option("--fix <file>", "write a BPMN model with its checked repairs to this file")
    .option("--watch", "check again whenever a model is saved")
    .action((paths: string[], options: Options) => (options.watch ? keepChecking : checkOnce)(paths, options));
}

async function checkOnce(paths: readonly string[], options: Options): Promise<void> {
  // A single run counts Node's start too.
  const started = options.watch ? process.uptime() : 0;
  const printer = new Printer(options);
  const rows: SummaryRow[] = [];
  let { onProgress } = options;
  const results = checkAll(paths, {
    ...options,
    onModel: (model) => ({ onProgress } = printer.optionsFor(model)),
    onProgress: (progress) => onProgress?.(progress),
  });
  let isReported = false;
  for await (const result of results) {
    if (options.signal?.aborted) return;
    printer.print(result, checkText);
    isReported ||= !isBadInput(result) && result.report !== undefined;
    if (result.model === options.report) isReported = false;
    else rows.push(isBadInput(result) ? { model: result.model, outcome: "bad input" } : summaryRow(result));
  }
  if (rows.length > 1 || rows.some(({ model }) => model !== paths[0]))
    printer.say((paint) => summaryText(rows, process.uptime() - started, paint));
  if (isReported) printer.say(() => [`The report is in ${printable(options.report!)}.`]);
}

async function keepChecking(paths: readonly string[], options: Options): Promise<void> {
  const { watch } = await import("../watch.js");
  const files = (): string[] => [...findModels(paths), ...(options.formula === undefined ? [] : [options.formula])];
  await watch(files, async (signal) => {
    await checkOnce(paths, { ...options, signal });
    if (!signal.aborted)
      new Printer(options).say((paint) => [paint("faint", "Waiting for a change; Ctrl+C ends."), ""]);
  });
}

import type { Command } from "commander";
import { checkDetails, checkText } from "../../report/text/check.js";
import { checkAll } from "../../tasks/check/check-all.js";
import type { CheckOptions } from "../../tasks/check/checking.js";
import { findModels } from "../../tasks/input.js";
import { DEFAULT_TIMEOUT } from "../../tasks/task.js";
import { withCheckOptions } from "../check-options.js";
import { withCommonOptions, type CommonOptions } from "../options.js";
import { Printer, printing } from "../printer.js";

type Options = CheckOptions & CommonOptions & { readonly watch?: boolean };

export function addCheck(program: Command): void {
  const command = withCheckOptions(program.command("check"))
    .description("decide a property of each model, and explain what goes wrong")
    .argument("<model...>", "files, or folders of them")
    .option("--fix <file>", "write a BPMN model with its checked repairs to this file")
    .option("--watch", "check again whenever a model is saved");
  withCommonOptions(command, { timeout: DEFAULT_TIMEOUT, report: "pages", hasVerdicts: true, hasJobs: true }).action(
    (paths: string[], options: Options) => (options.watch ? keepChecking : checkOnce)(paths, options),
  );
}

function checkOnce(paths: readonly string[], options: Options): Promise<void> {
  return printing(options, async (printer) => {
    const results = checkAll(paths, { ...options, ...printer.hooks(paths[0]) });
    await printer.printAll(paths, results, { noun: "model", asText: checkText, details: checkDetails });
    printer.sayReport();
  });
}

async function keepChecking(paths: readonly string[], options: Options): Promise<void> {
  const { watch } = await import("../watch.js");
  const files = (): string[] => [...findModels(paths), ...(options.formula === undefined ? [] : [options.formula])];
  await watch(files, async (signal) => {
    await checkOnce(paths, { ...options, signal });
    if (!signal.aborted)
      new Printer(options).say((paint) => [paint("faint", "Waiting for a change; Ctrl-C ends."), ""]);
  });
}

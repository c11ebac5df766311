import type { Command } from "commander";
import { METHODS, SLICES } from "../../localize/result.js";
import type { LocalizeOptions } from "../../tasks/localize.js";
import { withCommonOptions, type CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

export function addLocalize(program: Command): void {
  withCommonOptions(program.command("localize"))
    .description("verify a process against its contracts, and find the faulty statement")
    .argument("<process...>", ".proc or BPEL files, or folders of them")
    .option("--method <name>", `${METHODS.join(", ")} (default: best)`)
    .option("--slice <kind>", `for dynamic-slice: ${SLICES.join(", ")} (default: relevant)`)
    .option("--contracts <file>", "the contracts of a BPEL process (default: <its name>.contracts)")
    .option("--report <path>", "write an HTML page, or a folder of them for several processes")
    .action(localizeAll);
}

async function localizeAll(paths: string[], options: CommonOptions & LocalizeOptions): Promise<void> {
  const { findModels } = await import("../../tasks/input.js");
  const { localize } = await import("../../tasks/localize.js");
  const { isBadInput } = await import("../../tasks/task.js");
  const { localizeSummary, localizeText } = await import("../../report/text/localize.js");
  const printer = new Printer(options);
  const models = paths.flatMap((path) => {
    const all = findModels([path]);
    const processes = all.filter((model) => /\.(proc|bpel)$/i.test(model));
    return processes.length > 0 ? processes : all;
  });
  const isMany = models.length > 1 || models[0] !== paths[0];
  const folder =
    options.report !== undefined && isMany
      ? new (await import("../../tasks/report-folder.js")).ReportFolder(options.report)
      : undefined;
  if (folder?.refusal) return printer.print(folder.refusal, () => []);
  for (const name of models) {
    const report = folder?.pageFor(name) ?? options.report;
    const result = await localize(name, { ...printer.optionsFor(name), report, source: !options.json });
    printer.print(result, localizeText);
    if (isBadInput(result)) folder?.add({ name, verdict: "bad input", summary: result.error.message }, undefined);
    else folder?.add({ name, verdict: result.verdict, summary: localizeSummary(result) }, result.report);
  }
  const failure = await folder?.finish("process");
  if (failure) printer.print(failure, () => []);
}

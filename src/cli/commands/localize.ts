import type { Command } from "commander";
import { METHODS, SLICES } from "../../localize/result.js";
import type { LocalizeOptions } from "../../tasks/localize/localize.js";
import { withCommonOptions, type CommonOptions } from "../options.js";
import { printing } from "../printer.js";

export function addLocalize(program: Command): void {
  const command = program
    .command("localize")
    .description("verify a process against its contracts, and find the faulty statement")
    .argument("<process...>", ".proc or BPEL files, or folders of them")
    .option("--method <name>", `${METHODS.join(", ")} (default: best)`)
    .option("--slice <kind>", `for dynamic-slice: ${SLICES.join(", ")} (default: relevant)`)
    .option("--contracts <file>", "the contracts of a BPEL process (default: <its name>.contracts)");
  withCommonOptions(command, { report: "pages", hasVerdicts: true, readsNoNets: true, hasJobs: true }).action(
    localizeEach,
  );
}

function localizeEach(paths: string[], options: CommonOptions & LocalizeOptions): Promise<void> {
  return printing(options, async (printer) => {
    const { localizeAll } = await import("../../tasks/localize/localize-all.js");
    const { localizeText } = await import("../../report/text/localize.js");
    await printer.printAll(
      paths,
      localizeAll(paths, { ...options, ...printer.hooks(paths[0]), source: !options.json }),
      {
        noun: "process",
        asText: localizeText,
        details: ({ candidates: [first] }) => ({ "first suspect": first && `line ${first.line}` }),
      },
    );
    // The text of each result names its own page.
    printer.sayReport({ foldersOnly: true });
  });
}

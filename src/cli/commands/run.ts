import type { Command } from "commander";
import type { RunOptions } from "../../tasks/run.js";
import { withCommonOptions, type CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

export function addRun(program: Command): void {
  withCommonOptions(program.command("run"))
    .description("run a BPEL or .proc process in virtual time, tracking causes")
    .argument("<program...>", "files, or folders of them")
    .option("--scenario <file.json>", "the messages to send, and stubs that stand in for partners")
    .option("--all", "explore every schedule, and list the distinct outcomes")
    .option("--no-reduce", "with --all, try every order of the steps")
    .action(async (paths: string[], options: CommonOptions & RunOptions) => {
      const { findModels } = await import("../../tasks/input.js");
      const { run } = await import("../../tasks/run.js");
      const { runText } = await import("../../report/text/run.js");
      const printer = new Printer(options);
      for (const path of findModels(paths)) printer.print(await run(path, printer.optionsFor(path)), runText);
    });
}

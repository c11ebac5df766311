import type { Command } from "commander";
import type { StatesOptions } from "../../tasks/states.js";
import { withCommonOptions, type CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

export function addStates(program: Command): void {
  withCommonOptions(program.command("states"))
    .description("count every reachable marking")
    .argument("<model...>", "files, or folders of them")
    .option("--from-source", "start a net that was saved without tokens with one on each source place")
    .action(async (paths: string[], options: CommonOptions & StatesOptions) => {
      const { findModels } = await import("../../tasks/input.js");
      const { states } = await import("../../tasks/states.js");
      const { statesText } = await import("../../report/text/states.js");
      const printer = new Printer(options);
      for (const path of findModels(paths)) printer.print(await states(path, printer.optionsFor(path)), statesText);
    });
}

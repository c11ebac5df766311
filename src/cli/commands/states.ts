import type { Command } from "commander";
import type { StatesOptions } from "../../tasks/states.js";
import { withCommonOptions, type CommonOptions } from "../options.js";
import { printing } from "../printer.js";

export function addStates(program: Command): void {
  const command = program
    .command("states")
    .description("count every reachable marking")
    .argument("<model...>", "files, or folders of them")
    .option("--from-source", "start a net saved without tokens from its source places");
  withCommonOptions(command, { hasJobs: true }).action((paths: string[], options: CommonOptions & StatesOptions) =>
    printing(options, async (printer) => {
      const { statesAll } = await import("../../tasks/states-all.js");
      const { statesText } = await import("../../report/text/states.js");
      const results = statesAll(paths, { ...options, ...printer.hooks(paths[0]) });
      await printer.printAll(paths, results, { noun: "model", asText: statesText, done: "counted" });
    }),
  );
}

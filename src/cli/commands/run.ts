import type { Command } from "commander";
import { DEFAULT_TIMEOUT } from "../../tasks/task.js";
import { wholeNumber, withCommonOptions } from "../options.js";
import type { RunCommandOptions } from "./run-action.js";

export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("run an Orc program, or a BPEL or .proc process, in virtual time, tracking causes and races")
    .argument("<program...>", "files, or folders of them")
    .option("--scenario <file.json>", "the messages to send, and stubs that stand in for partners and sites")
    .option("--seed <n>", "take the random schedule of this seed", wholeNumber)
    .option("--why <event>", "give the root causes of an event: its number, its label or a part of that")
    .option("--races", "list the races, each with its other order, and exit with 1 if there is one")
    .option("--events", "list the events with their causes")
    .option("--all", "explore every schedule, and list the distinct outcomes and where their runs part")
    .option("--no-reduce", "with --all, try every order of the steps");
  withCommonOptions(command, {
    timeout: DEFAULT_TIMEOUT,
    report: "pages",
    hasVerdicts: true,
    readsNoNets: true,
  }).action(async (paths: string[], options: RunCommandOptions) =>
    (await import("./run-action.js")).runEach(paths, options),
  );
}

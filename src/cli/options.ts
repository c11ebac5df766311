import { InvalidArgumentError, type Command } from "commander";
import type { TaskOptions } from "../tasks/task.js";

export interface CommonOptions extends TaskOptions {
  readonly json?: boolean;
}

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a number above 0.");
  return Number(text);
}

export function positiveInteger(text: string): number {
  if (!Number.isInteger(positiveNumber(text))) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

/** For an option whose second use would silently replace the first. */
export function onlyOnce(text: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError("The option is given twice; ask one question a call.");
  return text;
}

/** Adds the options that every command takes. */
export function withCommonOptions(command: Command): Command {
  return command
    .option("--json", "print one JSON object a line")
    .option("--format <name>", "read the input in this format, whatever its extension")
    .option("--timeout <seconds>", "give up on an input after this time", positiveNumber)
    .option("--memory <MiB>", "give up on an input at this memory (default: half the machine's)", positiveNumber)
    .option("--net <name>", "the net to read from a file that holds several")
    .option("--threads <n>", "use at most this many threads", positiveInteger);
}

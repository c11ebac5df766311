import { Command, type CommanderError } from "commander";
import { capitalised } from "../core/wording.js";
import { raiseExitCode } from "./exit-code.js";
import { write } from "./streams.js";

/** A misspelt `--queue=<url>` would otherwise be repeated whole. */
export function withoutPasswords(text: string): string {
  return text.replace(/(rediss?:\/\/).*@/gi, "$1***@");
}

/** Commander has told people what is wrong. With `--json`, programs are told too, as of any bad input. */
export function reportUsageError(error: CommanderError, program: Command, [name, ...args]: readonly string[]): void {
  raiseExitCode("bad input");
  if (!args.includes("--json")) return;
  const text = withoutPasswords(error.message)
    .replace(/^error: /, "")
    .replace(/\n\((.*)\)$/, ". $1");
  const message = `${capitalised(text)}${/[.?]$/.test(text) ? "" : "."}`;
  const command = program.commands.find((each) => each.name() === name);
  write(`${JSON.stringify({ model: withoutPasswords(firstInput(command, args) ?? ""), error: { message } })}\n`);
}

/** Parses the arguments again, now without judging any. */
function firstInput(command: Command | undefined, args: readonly string[]): string | undefined {
  const lenient = new Command();
  for (const { flags } of command?.options ?? []) lenient.option(flags.replace("<", "[").replace(">", "]"));
  const { operands, unknown } = lenient.parseOptions([...args]);
  return operands[0] ?? unknown.findLast((argument) => !argument.startsWith("-"));
}

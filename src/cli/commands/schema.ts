import { readFileSync } from "node:fs";
import { Argument, type Command } from "commander";
import { write } from "../streams.js";

/** Comes after the commands that have a schema, which are those with `--json`. */
export function addSchema(program: Command): void {
  const commands = program.commands.filter(({ options }) => options.some(({ long }) => long === "--json"));
  program
    .command("schema")
    .description("print the JSON Schema of a line of a command's --json")
    .addArgument(new Argument("<command>", "the command").choices(commands.map((command) => command.name())))
    .action((name: string) => write(readFileSync(new URL(`../../schemas/${name}.json`, import.meta.url), "utf8")));
}

import { readFileSync } from "node:fs";
import { Argument, type Command } from "commander";
import { write } from "../streams.js";

const WITH_SCHEMA = [
  "check",
  "explain",
  "states",
  "mcc",
  "convert",
  "diagnose",
  "localize",
  "compose",
  "run",
  "worker",
];

export function addSchema(program: Command): void {
  program
    .command("schema")
    .description("print the JSON Schema of a line of a command's --json")
    .addArgument(new Argument("<command>", "the command").choices(WITH_SCHEMA))
    .action((name: string) => write(readFileSync(new URL(`../../schemas/${name}.json`, import.meta.url), "utf8")));
}

import type { Command } from "commander";

export function addConvert(program: Command): void {
  program.command("convert");
}

import type { Command } from "commander";

export function addStates(program: Command): void {
  program.command("states");
}

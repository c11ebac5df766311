import type { Command } from "commander";

export function addDiagnose(program: Command): void {
  program.command("diagnose");
}

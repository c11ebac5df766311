import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { grouped } from "../src/core/wording.js";
import { measure, printTable, scratch } from "./harness.js";
import { commandLine, selected } from "./table/selection.js";
import { WORKLOADS } from "./table/workloads.js";

const OPTIONS = {
  only: { type: "string", default: "" },
  cap: { type: "string", default: "120" },
  keep: { type: "string" },
  cpu: { type: "boolean", default: false },
  "no-library": { type: "boolean", default: false },
} as const;

/**
 * Every command, through the command line and the library, at three sizes. `--only` selects rows by a pattern,
 * `--cap` stops a run after so many CPU seconds,
 * `--keep` leaves the inputs in a folder, and `--cpu` gives the command's CPU time in place of its wall time.
 */
export default async function (args: string[]): Promise<void> {
  const { only, cap, keep, cpu, "no-library": noLibrary } = parseArgs({ args, options: OPTIONS }).values;
  const rows = [["Command", "Input", "Sizes", "Command, s", "Library, s", "Peak MB"]];
  for (const workload of selected(only)) {
    const { command, input, sizes, status, prepare } = workload;
    const cells: string[][] = [];
    for (const size of sizes) {
      const folder = join(keep ?? scratch, `${WORKLOADS.indexOf(workload)}-${size}`);
      mkdirSync(folder, { recursive: true });
      const use = await prepare(size, folder);
      const run = measure(commandLine(workload, use), Number(cap));
      const call = noLibrary
        ? undefined
        : measure([process.execPath, "bench/table/call.js", command, JSON.stringify(use)], 2 * Number(cap));
      const time =
        run.status === status ? seconds(cpu ? run.cpu : run.wall) : run.capped ? `>${cap}` : `exit ${run.status}`;
      cells.push([grouped(size), time, seconds(parseFloat(call?.stdout ?? "")), (run.bytes / 1e6).toFixed(0)]);
      if (keep === undefined) rmSync(folder, { recursive: true });
    }
    rows.push([command, input, ...cells[0].map((_, column) => cells.map((cell) => cell[column]).join(" · "))]);
    console.error(rows.at(-1)!.join("  "));
  }
  printTable(rows);
}

function seconds(value: number): string {
  return Number.isNaN(value) ? "-" : value.toFixed(value < 0.01 ? 3 : value < 10 ? 2 : 0);
}

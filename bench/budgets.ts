import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { figure, measure, printTable, scratch } from "./harness.js";
import { commandLine, selected } from "./table/selection.js";

const OPTIONS = {
  only: { type: "string", default: "" },
  timeout: { type: "string", default: "1" },
  memory: { type: "string", default: "200" },
} as const;
/** CPU seconds. */
const CAP = 60;

/** How closely each command keeps to a small `--timeout` and `--memory`, on the largest inputs of the table. */
export default async function (args: string[]): Promise<void> {
  const { only, timeout, memory } = parseArgs({ args, options: OPTIONS }).values;
  const rows = [["Command", "Input", `--timeout ${timeout}: s`, "Exit", `--memory ${memory}: peak MiB`, "s", "Exit"]];
  for (const workload of selected(only)) {
    const folder = join(scratch, "input");
    mkdirSync(folder);
    const command = commandLine(workload, await workload.prepare(workload.sizes[2], folder));
    const timed = measure([...command, "--timeout", timeout], CAP);
    const capped = measure([...command, "--memory", memory], CAP);
    const cells = [
      figure(timed.wall, 2),
      timed.status,
      figure(capped.bytes / 2 ** 20, 0),
      figure(capped.wall, 1),
      capped.status,
    ];
    rows.push([workload.command, workload.input, ...cells.map(String)]);
    console.error(rows.at(-1)!.join("  "));
    rmSync(folder, { recursive: true });
  }
  printTable(rows);
}

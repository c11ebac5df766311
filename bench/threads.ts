import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { failingChain } from "../test/support/campaigns.js";
import { corpusPath, figure, measure, printTable, scratch, WHYNET, type Measurement } from "./harness.js";
import { orderCases, ordersProcess, writeLog } from "./large-log.js";

function written(name: string, content: string): string {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/** The arguments of each workload. */
const WORKLOADS: Record<string, () => string[] | Promise<string[]>> = {
  ibm: () => ["check", corpusPath("workflow", "ibm")],
  "ibm-5-times": () => ["check", ...Array<string>(5).fill(corpusPath("workflow", "ibm"))],
  "small-logs": () => ["diagnose", corpusPath("diagnosis", "paper")],
  // Of 100,000 cases of ten events, one in twenty fails.
  "passing-log": async () => {
    await writeLog(join(scratch, "orders.csv"), orderCases(100_000));
    return ["diagnose", written("orders.proc", ordersProcess()), join(scratch, "orders.csv")];
  },
  "failing-log": () => {
    const { process, log } = failingChain(25, 3000);
    return ["diagnose", written("chain.proc", process), written("chain.csv", log)];
  },
};

const REPEATS = 3;

/** `threads [workload]…`: folders and logs on one thread and on all cores, the fastest of three runs each. */
export default async function threads(names: string[]): Promise<void> {
  const cores = availableParallelism();
  const rows = [];
  for (const [name, workload] of Object.entries(WORKLOADS)) {
    if (names.length > 0 && !names.includes(name)) continue;
    const command = [...WHYNET, ...(await workload()), "--json", "--threads"];
    const runs = Array.from({ length: REPEATS }, () => [1, cores].map((count) => measure([...command, String(count)])));
    const [one, all] = [0, 1].map((side) => runs.map((pair) => pair[side]).toSorted((a, b) => a.wall - b.wall)[0]);
    const cells = ({ wall, cpu, bytes }: Measurement): string[] => [
      figure(wall, 2),
      figure(cpu, 2),
      figure(bytes / 1e6, 0),
    ];
    const timeless = ({ stdout }: Measurement): string => stdout.replace(/"seconds":[^,}]+/g, "");
    rows.push([
      name,
      ...cells(one),
      ...cells(all),
      figure(one.wall / all.wall, 2),
      timeless(one) === timeless(all) ? "yes" : "NO",
    ]);
  }
  const titles = (label: string): string[] => [`${label}: wall s`, "CPU s", "MB"];
  printTable([["Workload", ...titles("1 thread"), ...titles(`${cores} threads`), "Times", "Same output"], ...rows]);
}

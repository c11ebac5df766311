import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { figure, measure, printTable, scratch, WHYNET } from "./harness.js";
import { orderCases, writeLog } from "./large-log.js";
import { STEPS_IN_100_MB, writeChain, type ChainKind } from "./large-nets.js";

/** No command only reads, so this program does. */
const READER = `
  import { Budget } from "../src/core/budget.js";
  import { loadModel } from "../src/tasks/input.js";
  import { readLog } from "../src/tasks/diagnose/log-input.js";
  const [, , kind, path] = process.argv;
  if (kind === "net") await loadModel(path, {}, new Budget());
  else for await (const _ of readLog(path, {}, new Budget()));`;
const LOGS = ["jsonl", "csv", "xes", "otlp.json", "otlp.jsonl.gz"];
/** Of ten events each. */
const CASES = 100_000;

/** Reads nets of 100 MB and logs of a million events, each in a fresh process. The arguments choose kinds of file. */
export default async function (chosen: string[]): Promise<void> {
  const reader = join(scratch, "reader.mjs");
  buildSync({
    stdin: { contents: READER, resolveDir: import.meta.dirname },
    banner: { js: 'import { createRequire as load } from "node:module"; const require = load(import.meta.url);' },
    bundle: true,
    platform: "node",
    format: "esm",
    outfile: reader,
  });
  const rows = [["File", "MB", "Task", "CPU s", "Peak MB"]];
  for (const kind of chosen.length > 0 ? chosen : [...Object.keys(STEPS_IN_100_MB), ...LOGS]) {
    const path = join(scratch, `input.${kind}`);
    const isLog = LOGS.includes(kind);
    const addRow = (task: string, command: string[]): void => {
      const { cpu, bytes, status, stderr } = measure(command);
      if (status !== 0) throw new Error(stderr);
      rows.push([kind, figure(statSync(path).size / 1e6, 0), task, figure(cpu, 1), figure(bytes / 1e6, 0)]);
    };
    if (isLog) await writeLog(path, orderCases(CASES));
    else writeChain(path, kind as ChainKind, STEPS_IN_100_MB[kind as ChainKind]);
    addRow("read", [process.execPath, reader, isLog ? "log" : "net", path]);
    if (!isLog) addRow("convert", [...WHYNET, "convert", path, "--output", join(scratch, "output.pnml")]);
    rmSync(path);
  }
  printTable(rows);
}

import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { sum } from "../src/core/arrays.js";
import { type DiagnoseResult, type LogSummary } from "../src/index.js";
import {
  corpusJson,
  corpusPath,
  figure,
  jsonLines,
  measure,
  printTable,
  scratch,
  WHYNET,
  type Measurement,
} from "./harness.js";
import { orderCases, ordersProcess, writeLog } from "./large-log.js";

type Expected = Record<string, { activities: number; diagnoses: string[][] | null }>;

const REPEATS = 3;

/** `diagnosis [paper|large|log]…`: the corpus's problems and long logs, through the command line. */
export default async function diagnosis(parts: string[]): Promise<void> {
  for (const [name, part] of Object.entries({ paper, large, log })) {
    if (parts.length === 0 || parts.includes(name)) await part();
  }
}

/** Table 1 of Mayer, Friedrich and Stumptner, on problems of the same sizes. */
function paper(): void {
  const expected: Expected = corpusJson("diagnosis", "paper", "expected.json");
  const run = fastest(["diagnose", corpusPath("diagnosis", "paper"), "--json", "--threads", "1"]);
  const results = jsonLines<DiagnoseResult>(run);
  const statedFor = ({ model }: DiagnoseResult): Expected[string] => expected[basename(model, ".proc")];
  const row = (least: number, most: number): (string | number)[] => {
    const group = results.filter(
      (result) => statedFor(result).activities >= least && statedFor(result).activities <= most,
    );
    const average = (of: (result: DiagnoseResult) => number): string => figure(mean(group.map(of)), 2);
    return [
      `${least}-${most}`,
      group.length,
      average(({ dependencyDiagnoses }) => dependencyDiagnoses.length),
      average(({ diagnoses }) => diagnoses.length),
      average(({ cleared }) => cleared!.length),
      average(({ stats }) => stats!.seconds * 1000),
      group.filter((result) => isRight(result, statedFor(result).diagnoses)).length,
    ];
  };
  const rows = [0, 10, 20, 30, 40, 50, 60, 70].map((least) => row(least, least + 9));
  printTable([
    ["Activities", "Problems", "Dependency", "Symbolic", "Cleared", "ms to diagnose", "Right"],
    ...rows,
    row(0, 79),
  ]);
  const each = (seconds: number): string => figure((seconds * 1000) / results.length, 2);
  console.log(
    `With start-up, reading and output: ${each(run.cpu)} ms of CPU a problem, ${each(run.wall)} ms of wall time.\n`,
  );
}

/** Each problem in a process of its own. */
function large(): void {
  const expected: Expected = corpusJson("diagnosis", "large", "expected.json");
  const runs = Object.entries(expected).map(([name, { activities, diagnoses }]) => {
    const run = measure([...WHYNET, "diagnose", corpusPath("diagnosis", "large", `${name}.proc`), "--json"], 60);
    const [result] = jsonLines<DiagnoseResult>(run);
    return { activities, cpu: run.cpu, isStated: diagnoses !== null, right: isRight(result, diagnoses) };
  });
  const row = (label: string, group: typeof runs): (string | number)[] => {
    const times = group.map(({ cpu }) => cpu);
    return [
      label,
      group.length,
      figure(mean(times), 2),
      figure(Math.max(...times), 2),
      group.filter(({ right }) => right).length,
    ];
  };
  const stated = runs.filter(({ isStated }) => isStated);
  printTable([
    ["Activities", "Problems", "Mean CPU s", "Most", "Right and complete"],
    ...[200, 400, 800].map((size) =>
      row(
        String(size),
        stated.filter(({ activities }) => activities === size),
      ),
    ),
    row("all stated", stated),
    row(
      "no stated answer",
      runs.filter(({ isStated }) => !isStated),
    ),
  ]);
  console.log();
}

/** Cases of ten events, of which one in twenty fails. */
async function log(): Promise<void> {
  const process = join(scratch, "orders.proc");
  writeFileSync(process, ordersProcess());
  const rows = [];
  for (const [extension, count] of [
    ["csv", 25_000],
    ["csv", 50_000],
    ["csv", 100_000],
    ["jsonl", 100_000],
    ["xes", 100_000],
    ["otlp.jsonl", 100_000],
  ] as const) {
    const path = join(scratch, `orders.${extension}`);
    await writeLog(path, orderCases(count));
    const run = measure([...WHYNET, "diagnose", process, path, "--json", "--summary"]);
    const [{ cases, failed }] = jsonLines<LogSummary>(run);
    rows.push([
      extension,
      cases,
      failed,
      figure(run.cpu, 1),
      Math.round((run.cpu * 1e6) / count),
      Math.round(run.bytes / 1e6),
    ]);
  }
  printTable([["Format", "Cases", "Failed", "CPU s", "µs a case", "Peak MB"], ...rows]);
}

function fastest(args: string[]): Measurement {
  const runs = Array.from({ length: REPEATS }, () => measure([...WHYNET, ...args]));
  return runs.reduce((best, run) => (run.cpu < best.cpu ? run : best));
}

function isRight(result: DiagnoseResult | undefined, stated: string[][] | null): boolean {
  const text = (sets: readonly (readonly string[])[]): string =>
    sets
      .map((set) => set.toSorted().join())
      .sort()
      .join(";");
  return result !== undefined && result.complete && (stated === null || text(result.diagnoses) === text(stated));
}

function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

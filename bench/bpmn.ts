import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CheckResult } from "../src/check/result.js";
import { hugeShapes, SHAPES } from "../test/support/bpmn-shapes.js";
import { bpmnOf } from "../test/support/bpmn-sketch.js";
import { corpusPath, figure, jsonLines, measure, printTable, scratch, WHYNET } from "./harness.js";

const SLOWEST_SHOWN = 5;

/** `check` on wide and on large BPMN models, and on each model of the corpora, a process each. */
export default function (): void {
  const rows = [["Model", "Verdict", "States", "ms after start-up", "CPU ms after start-up"]];
  const starts = Array.from({ length: 5 }, () => measure([...WHYNET, "--version"]).cpu);
  const startUp = starts.sort((left, right) => left - right)[2];
  const timed = (name: string, path: string): { row: string[]; seconds: number } | undefined => {
    const run = measure([...WHYNET, "check", "--json", "--timeout", "120", path]);
    const [{ verdict, stats }] = jsonLines<Partial<CheckResult>>(run);
    if (!verdict || !stats) return undefined;
    const { states, seconds } = stats;
    return {
      seconds: run.cpu,
      row: [name, verdict, String(states), figure(seconds * 1000, 0), figure((run.cpu - startUp) * 1000, 0)],
    };
  };
  for (const [name, [sketch, verdict]] of Object.entries({ ...SHAPES, ...hugeShapes() })) {
    writeFileSync(join(scratch, "shape.bpmn"), bpmnOf(sketch));
    const { row } = timed(name, join(scratch, "shape.bpmn"))!;
    if (row[1] !== verdict) process.exitCode = 1;
    rows.push(row);
  }
  const corpus = ["bpmn", "field"]
    .flatMap((folder) => readdirSync(corpusPath(folder)).map((file) => [file, corpusPath(folder, file)]))
    .flatMap(([file, path]) => (file.endsWith(".bpmn") && timed(file, path)) || [])
    .sort((left, right) => right.seconds - left.seconds);
  const median = corpus[corpus.length >> 1].row.with(0, `The median of ${corpus.length} corpus models`);
  printTable([...rows, ...corpus.slice(0, SLOWEST_SHOWN).map(({ row }) => row), median]);
}

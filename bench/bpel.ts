import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type * as Library from "../src/index.js";
import { scenariosOf } from "../test/support/bpel-corpus.js";
import { SCENARIO, shaped, type SHAPES } from "../test/support/bpel-shapes.js";
import { corpusJson, corpusPath, figure, jsonLines, measure, printTable, scratch, WHYNET } from "./harness.js";

const SIZES: Record<keyof typeof SHAPES, number> = {
  sequence: 100_000,
  assigns: 10_000,
  invokes: 10_000,
  decisions: 10_000,
  scopes: 5_000,
  loop: 10_000,
  flow: 10_000,
  "flow of invokes": 10_000,
  "chain of links": 10_000,
  "chain of conditional links": 10_000,
  "links into one": 10_000,
  "scopes that catch": 1_000,
  "scopes that compensate": 50,
  "scopes with all handlers": 50,
};

/** The corpus through the library, one model after another, and generated processes through the command. */
export default async function (): Promise<void> {
  const built = "../dist/lib/index.js";
  const { check, run } = (await import(built)) as typeof Library;
  const { cases, unlabelled } = corpusJson("bpel", "expected.json");
  const entries = [...cases, ...unlabelled];
  const files: string[] = entries.flatMap(({ processes }) => processes.map((file: string) => corpusPath("bpel", file)));
  const runs = entries.flatMap((entry) =>
    scenariosOf(entry).map(
      ({ scenario }) =>
        () =>
          run(corpusPath("bpel", entry.processes[0]), { scenario, all: true }),
    ),
  );
  const row = async (name: string, jobs: (() => Promise<unknown>)[]): Promise<string[]> => {
    const passes: number[][] = [[], []];
    for (const pass of passes) {
      for (const job of jobs) {
        const before = process.cpuUsage();
        await job();
        const { user, system } = process.cpuUsage(before);
        pass.push((user + system) / 1000);
      }
      pass.sort((a, b) => a - b);
    }
    const [first, second] = passes;
    return [
      name,
      String(jobs.length),
      ...[second[jobs.length >> 1], second.at(-1), first.at(-1)].map((value) => figure(value, 1)),
    ];
  };
  printTable([
    ["Corpus, CPU ms each", "Jobs", "Median", "Slowest", "Slowest, loading included"],
    await row(
      "check",
      files.map((file) => () => check(file)),
    ),
    await row("run --all", runs),
  ]);

  const [model, scenario] = [join(scratch, "p.bpel"), join(scratch, "s.json")];
  copyFileSync("test/support/bpel.wsdl", join(scratch, "bpel.wsdl"));
  writeFileSync(scenario, JSON.stringify(SCENARIO));
  const cells = (...args: string[]): string[] => {
    const measured = measure([...WHYNET, ...args, model, "--json"]);
    const [result] = jsonLines<{ verdict?: string; error?: object }>(measured);
    if (result.error) throw new Error(JSON.stringify(result.error));
    return [figure(measured.cpu, 1, result.verdict === "unknown"), figure(measured.bytes / 1e6, 0)];
  };
  const rows = Object.entries(SIZES).map(([shape, size]) => {
    writeFileSync(model, shaped(shape as keyof typeof SHAPES, size).content);
    return [shape, figure(size, 0), ...cells("check"), ...cells("run", "--scenario", scenario)];
  });
  printTable([["Command, with start-up", "size", "check: CPU s", "MB", "run: CPU s", "MB"], ...rows]);
}

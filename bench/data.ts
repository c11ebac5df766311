import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CheckResult } from "../src/check/result.js";
import { sumOf } from "../src/core/arrays.js";
import { dataNet, type DataStep } from "../test/support/data-nets.js";
import { corpusJson, corpusPath, figure, jsonLines, measure, printTable, scratch, WHYNET } from "./harness.js";

interface Entry {
  readonly file: string;
  readonly pnml?: string;
  readonly sound?: boolean;
}

const range = (count: number): number[] => [...Array(count).keys()];

/** Writes a value and decides on it. */
function decision(name: string, variable: string, from: string, to: string): [string, DataStep][] {
  return [
    [`ask${name}`, { from: [from], to: [`asked${name}`], guard: `${variable}' >= 0` }],
    [`low${name}`, { from: [`asked${name}`], to: [to], guard: `${variable} < 100` }],
    [`high${name}`, { from: [`asked${name}`], to: [to], guard: `${variable} >= 100` }],
  ];
}

function generated(name: string, variables: number, steps: [string, DataStep][]): [string, string[], boolean] {
  const declared = Object.fromEntries(range(variables).map((at) => [`x${at}`, 'type="Real"']));
  const path = join(scratch, `${name.replace(/\W/g, "")}.pnml`);
  writeFileSync(path, dataNet(declared, Object.fromEntries(steps)).content);
  return [name, [path], true];
}

function inSequence(count: number): [string, string[], boolean] {
  const place = (at: number): string => (at === 0 ? "i" : at === count ? "o" : `p${at}`);
  const steps = range(count).flatMap((at) => decision(`${at}`, `x${at}`, place(at), place(at + 1)));
  return generated(`${count} decisions in sequence`, count, steps);
}

function sideBySide(count: number): [string, string[], boolean] {
  return generated(`${count} decisions side by side`, count, [
    ["fork", { from: ["i"], to: range(count).map((at) => `a${at}`) }],
    ...range(count).flatMap((at) => decision(`${at}`, `x${at}`, `a${at}`, `b${at}`)),
    ["join", { from: range(count).map((at) => `b${at}`), to: ["o"] }],
  ]);
}

/** Each row is one command, with the solver's start. */
export default function (): void {
  const { cases, unlabelled } = corpusJson("datanets", "expected.json");
  const pathsOf = (entries: Entry[]): string[] => entries.map(({ file, pnml }) => corpusPath("datanets", pnml ?? file));
  const labelled = (isSound: boolean): string[] => pathsOf(cases.filter(({ sound }: Entry) => sound === isSound));
  const inputs: [string, string[], boolean?][] = [
    ["nets/credit.pnml", ["nets/credit.pnml"], false],
    ["Corpus, sound", labelled(true), true],
    ["Corpus, unsound", labelled(false), false],
    ["Corpus, without a label", pathsOf(unlabelled)],
    inSequence(200),
    sideBySide(100),
  ];
  const rows = inputs.map(([name, paths, isSound]) => {
    const run = measure([...WHYNET, "check", "--json", "--timeout", "30", ...paths]);
    const results = jsonLines<CheckResult>(run);
    const wanted = isSound === undefined ? ["holds", "violated"] : [isSound ? "holds" : "violated"];
    const right = results.filter(({ verdict }) => wanted.includes(verdict)).length;
    const states = sumOf(results, ({ stats }) => stats.states);
    return [name, `${right} of ${paths.length}`, states, figure(run.cpu, 2), figure(run.wall, 2)];
  });
  printTable([["Input", "Right, or decided", "States", "CPU s", "Wall s"], ...rows]);
}

import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { whynet } from "../support/cli.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

const expected = corpusJson("workflow", "expected.json");
const folders = ["ibm", "sap", "lola"].map((folder) => corpusPath("workflow", folder));
const keyOf = (model: string) => model.slice(corpusPath("workflow").length + 1);
const check = (...args: string[]) => whynet("check", "--json", ...args).results;

function mismatches(results: any[], label: (entry: any) => unknown, found: (result: any) => unknown) {
  return results
    .map((result) => ({ model: result.model, wanted: label(expected[keyOf(result.model)]), found: found(result) }))
    .filter(({ wanted, found }) => wanted !== null && wanted !== found);
}

const holds = ({ verdict }: any) => ({ holds: true, violated: false })[verdict as string] ?? verdict;
const soundness = check(...folders);

test("soundness", () => {
  expect(soundness).toHaveLength(Object.keys(expected).length);
  expect(new Set(soundness.map(({ property }) => property))).toEqual(new Set(["soundness"]));
  expect(mismatches(soundness, (entry) => entry.sound, holds)).toEqual([]);
});

test("dead transitions", () => {
  const dead = ({ findings }: any) => findings.filter(({ kind }: any) => kind === "dead-transition").length;
  expect(mismatches(soundness, (entry) => entry.deadTransitions, dead)).toEqual([]);
});

test("safeness", () => {
  expect(mismatches(check("--property", "safe", ...folders), (entry) => entry.safe, holds)).toEqual([]);
});

test("deadlocks", () => {
  const labelled = Object.keys(expected).filter((file) => expected[file].deadlock !== null);
  const results = check("--property", "deadlock", ...labelled.map((file) => corpusPath("workflow", file)));
  expect(mismatches(results, ({ deadlock }) => !deadlock, holds)).toEqual([]);
});

test("the .task formulas", () => {
  for (const file of readdirSync(folders[2]).filter((name) => name.endsWith(".lola"))) {
    const net = corpusPath("workflow", "lola", file);
    const { canAlwaysComplete, safe } = expected[keyOf(net)];
    const [completes] = check(net, "--formula", `${net}.fin.task`, "--ask", "AG EF", "--timeout", "5");
    const [overfills] = check(net, "--formula", `${net}.safe.task`, "--timeout", "5");
    if (canAlwaysComplete !== null) expect([file, holds(completes)]).toEqual([file, canAlwaysComplete]);
    if (safe) expect([file, holds(overfills)]).toEqual([file, false]);
  }
});

test("the first findings of the IBM nets are short and forced", () => {
  const first = soundness
    .filter(({ model, verdict }) => model.includes("/ibm/") && verdict === "violated")
    .map(({ findings }) => findings[0].explanation);
  const mean = (measure: (explanation: any) => number) =>
    first.reduce((sum, explanation) => sum + measure(explanation), 0) / first.length;
  expect(mean(({ forced }) => Number(forced))).toBeGreaterThanOrEqual(0.95);
  expect(mean(({ steps }) => steps.filter(({ role }: any) => role === "cause").length)).toBeLessThanOrEqual(0.9);
  expect(mean(({ steps }) => steps.length)).toBeLessThanOrEqual(5);
});

// Its start is a fork too: it feeds the merge directly, and through the fork.
test("the running example names the fork and the merge", () => {
  const { findings } = soundness.find(({ model }) => model.endsWith("B3.s00000823__s00006200.pnml"));
  const steps = findings[0].explanation.steps.map(({ transition, role }: any) => `${transition.split(".")[0]} ${role}`);
  expect(steps).toEqual(["process origin", "fork milestone", "merge symptom"]);
});

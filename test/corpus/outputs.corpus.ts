import { existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { findModels, toJunit, toSarif } from "../../src/index.js";
import { whynet } from "../support/cli.js";
import { corpusPath } from "../support/corpus.js";
import { junitCases } from "../support/junit.js";
import { expectOutputOf, sarifRun } from "../support/schemas.js";

/** At most `count` of the items, evenly spread. */
const some = (items: string[], count: number) =>
  items.filter((_, index) => index % Math.ceil(items.length / count) === 0);
const models = (folder: string, count: number) => some(findModels([corpusPath(folder)], { withPrograms: true }), count);
const inside = (folder: string) => readdirSync(corpusPath(folder)).map((name) => corpusPath(folder, name));
const contest = (count: number) =>
  some(
    inside("mcc").filter((path) => !/\.\w+$/.test(path)),
    count,
  );

const CALLS: Record<string, () => string[][]> = {
  check: () => [
    ["--full", ...["bpmn", "field", "pnml-dialects", "workflow", "bpel"].flatMap((folder) => models(folder, 90))],
    models("datanets", 8),
    ["--property", "live", ...models("pnml-dialects", 20)],
  ],
  states: () => [["--timeout", "0.2", ...models("field", 60), ...models("pnml-dialects", 20)]],
  mcc: () =>
    contest(3).flatMap((folder) => ["UpperBounds", "LTLFireability"].map((name) => [folder, name, "--timeout", "0.5"])),
  convert: () => models("field", 5).map((model) => [model, "--to", "pnml"]),
  diagnose: () => [
    [corpusPath("diagnosis/paper")],
    [corpusPath("traces/a12.pnml"), ...inside("traces").filter((path) => !/\.(pnml|md)$|expected/.test(path))],
  ],
  localize: () => [["nets"]],
  compose: () => [
    ...inside("bpel/multi").map((folder) => [folder]),
    ...some(
      inside("compositions/kmc").filter((path) => path.endsWith(".txt")),
      6,
    ).map((file) => [file, "--communication", "pairwise", "--bound", "2"]),
    ...models("bpmn", 10).map((model) => [model]),
  ],
  run: () => [
    ["--races", "--timeout", "1", ...models("orc", 40)],
    ["--all", ...models("bpel/betsy", 30)],
  ],
};

test.each(Object.entries(CALLS))("all that %s gives fits its schema, SARIF and JUnit", (command, calls) => {
  const results = calls().flatMap((args) => whynet(command, "--json", "--timeout", "3", ...args).results);
  expect(results.filter(({ error }) => !error).length).toBeGreaterThan(2);
  for (const result of results) expectOutputOf(command, result);
  if (["states", "mcc", "convert"].includes(command)) return;

  for (const result of results) {
    const kinds = junitCases(toJunit(result)).map(({ kind }) => kind);
    const worst = ["error", "failure", "skipped", "passed"].find((kind) => kinds.includes(kind));
    const expected = result.error ? "error" : { violated: "failure", unknown: "skipped" }[result.verdict as string];
    expect(worst, result.model).toBe(expected ?? "passed");
  }
  const unlocated = results.flatMap(({ model, findings = [], locations }) =>
    findings
      .flatMap(({ elements, explanation }: any) => [
        ...elements,
        ...(explanation?.steps ?? []).map((step: any) => step.transition),
      ])
      .filter((id: string) => !(locations[id]?.line > 0))
      .map((id: string) => `${model} ${id}`),
  );
  expect(unlocated).toEqual([]);
  const { results: reported } = sarifRun(toSarif(results, { root: "/" }));
  const uris = reported.map((each: any) => each.locations[0].physicalLocation.artifactLocation.uri);
  expect(uris.filter((uri: string) => !existsSync(fileURLToPath(`file:///${uri}`)))).toEqual([]);
  expect(new Set(reported.map((each: any) => each.partialFingerprints["whynet/v1"])).size).toBe(reported.length);
});

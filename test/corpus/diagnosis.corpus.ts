import { expect, test } from "vitest";
import { diagnose } from "../../src/index.js";
import { corpusJson, corpusPath } from "../support/corpus.js";
import { sorted } from "../support/diagnosis-problems.js";

test.each(["paper", "large"])("the %s problems have exactly the stated diagnoses", async (folder) => {
  for (const [name, { diagnoses }] of Object.entries<any>(corpusJson("diagnosis", folder, "expected.json"))) {
    const path = corpusPath("diagnosis", folder, name);
    const [result] = (await diagnose(`${path}.proc`, `${path}.jsonl`)) as any[];
    expect(result, name).toMatchObject({ verdict: "violated", complete: true });
    if (diagnoses !== null) expect(sorted(result.diagnoses), name).toEqual(sorted(diagnoses));
  }
});

const logs = Object.entries<any>(corpusJson("traces", "expected.json")).filter(([, { net }]) => net !== null);

test.each(logs)("%s has the stated number of fitting cases", async (log, { net, cases, fittingCases }) => {
  const results = (await diagnose(corpusPath("traces", net), corpusPath("traces", log))) as any[];
  expect(results).toHaveLength(cases);
  expect(results.filter(({ verdict }) => verdict === "holds")).toHaveLength(fittingCases);
  expect(results.filter(({ deviation }) => deviation?.message)).toHaveLength(cases - fittingCases);
});

import { describe, expect, test } from "vitest";
import type { CheckResult } from "../../src/check/result.js";
import { check } from "../../src/tasks/check/check.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

const { cases, unlabelled } = corpusJson("datanets", "expected.json");
const checked = async ({ file, pnml = file }: any) => (await check(corpusPath("datanets", pnml))) as CheckResult;

describe.each([
  ["sound", true],
  ["unsound", false],
])("%s nets", (_, isSound) => {
  test.each<any>(cases.filter(({ sound }: any) => sound === isSound))("$id", async (entry) => {
    const { verdict, findings } = await checked(entry);
    expect(verdict).toBe(isSound ? "holds" : "violated");
    expect(findings.map(({ kind }) => kind)).toEqual(expect.arrayContaining(entry.defects));
  });
});

test.each<any>(unlabelled)("$id gets a verdict", async (entry) => {
  expect(["holds", "violated"]).toContain((await checked(entry)).verdict);
});

import { expect, test } from "vitest";
import { check } from "../../src/index.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

const invalid = corpusJson("bpel", "expected.json").cases.filter(({ kind }: any) => kind === "invalid");

test.each<any>(invalid)("$id breaks $rule", async ({ rule, processes: [file] }) => {
  expect(await check(corpusPath("bpel", file))).toMatchObject({
    error: {
      rules: expect.arrayContaining([rule]),
      message: expect.stringContaining(rule),
      line: expect.any(Number),
      element: expect.any(String),
    },
  });
});

import { expect, test } from "vitest";
import { run } from "../../src/tasks/run/run.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

const { cases } = corpusJson("orc", "expected.json");

test("each program prints one of its stated outputs", async () => {
  for (const { id, file, outputs } of cases) {
    const { lines, error, verdict }: any = await run(corpusPath("orc", file));
    const stated = outputs.some(({ order, lines: wanted }: any) =>
      order === "ordered"
        ? String(wanted.join("\n")) === lines?.join("\n")
        : wanted.toSorted().join("\n") === lines?.toSorted().join("\n"),
    );
    expect.soft({ id, stated, error, verdict }).toEqual({ id, stated: true });
  }
  expect(cases).toHaveLength(76);
});

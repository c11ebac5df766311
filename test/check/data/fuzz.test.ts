import { expect, test } from "vitest";
import { check } from "../../../src/tasks/check/check.js";
import { dataNet } from "../../support/data-nets.js";
import { fuzz } from "../../support/fuzz.js";

const GUARDS = [
  "x' > 3 && (x + 1) * 2 <= 10 || !done",
  `name' == "a b" and not (r / 2.5e1 >= -1)`,
  "x_w % 2 != x_r - 1L && done' == true",
];
const VARIABLES = { x: 'type="Integer" maxValue="9"', r: 'type="Real"', done: 'type="Boolean"', name: 'type="String"' };

test("mutated guards get an answer or a located error", async () => {
  const read = (guard: string) =>
    check(dataNet(VARIABLES, { a: { from: ["i"], to: ["p"], guard }, b: { from: ["p"], to: ["o"], guard: "x < 5" } }), {
      timeout: 5,
    });
  const { answers, errors } = await fuzz(GUARDS, read, { runs: 60, words: ["gt", "<>", "===", "0", "r'"] });
  expect(Math.min(answers, errors)).toBeGreaterThan(0);
});

import { expect, test } from "vitest";
import { writeLola } from "../../../src/formats/lola/write.js";
import { explain } from "../../../src/tasks/check/explain.js";
import { netOf } from "../../support/nets.js";

const net = netOf(
  { start: 1 },
  "good: start -> end",
  "bad: start -> spin",
  "turn: spin -> back",
  "again: back -> spin",
);
const model = { name: "m.lola", content: writeLola({ net, notes: [] }).content };
const cycle = ["bad", "===begin of cycle===", "turn", "again", "===end of cycle==="];

async function judged(formula: string, steps: string[], options = {}) {
  const result = await explain(model, { name: "m.path", content: steps.join("\n") }, { formula, ...options });
  if ("error" in result) return result.error.message;
  const causes = result.findings[0].explanation!.steps.filter(({ role }) => role === "cause");
  return `${result.verdict}: ${causes.map(({ transition }) => transition)}`;
}

test.each([
  ["AG EF end = 1", ["bad"], "violated: bad"],
  ["AF end = 1", cycle, "violated: bad"],
  ["A G (start = 1 -> F end = 1)", cycle, "violated: bad"],
  ["AG (spin = 1 -> AF end = 1)", ["bad"], "violated: bad"],
  ["EG spin = 0", ["good"], "holds: good"],
  ["E (start = 1 U end = 1)", ["good"], "holds: good"],
  ["EX spin = 1", ["bad"], "holds: bad"],
])("%s is explained from a run that settles it", async (formula, steps, expected) => {
  expect(await judged(formula, steps)).toBe(expected);
});

test.each([
  ["AG EF end = 1", ["good"]],
  ["AF end = 1", ["bad", "turn"]],
  ["AF back = 1", cycle],
  ["EX spin = 1", ["good"]],
])("a run that does not settle %s is bad input", async (formula, steps) => {
  expect(await judged(formula, steps)).toMatch(/no witness of the formula/);
});

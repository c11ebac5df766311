import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { readProperties } from "../../src/formats/mcc/read.js";
import { modelFrom, refusal } from "../support/models.js";

const { net } = await modelFrom("p.pnml", readFileSync("nets/philosophers.pnml"));
const tag = (name: string, ...content: string[]) => `<${name}>${content.join("")}</${name}>`;
const read = async (formula: string) => {
  const text = tag("property-set", tag("property", tag("id", "f"), tag("formula", `\n${formula}`)));
  return (await readProperties(text, net, new Budget(), "f.xml"))[0];
};
const fireable = (name: string) => tag("is-fireable", tag("transition", name));

test("a coloured place is the sum of its colours, and a transition any of its bindings", async () => {
  const few = tag("integer-le", tag("tokens-count", tag("place", "thinking")), tag("integer-constant", "2"));
  const until = tag("until", tag("before", few), tag("reach", tag("negation", fireable("takeLeft"))));
  expect((await read(tag("all-paths", until))).formula).toEqual({
    op: "A",
    operand: {
      op: "U",
      left: { op: "atMost", sum: [0, 1, 2].map((place) => ({ place, factor: 1 })), bound: 2 },
      right: { op: "not", operand: { op: "fireable", transitions: [0, 1, 2] } },
    },
  });
  expect(await read(tag("place-bound", tag("place", "thinking")))).toEqual({ id: "f", bound: [0, 1, 2] });
});

test.each([
  [tag("place-bound", tag("place", "thinkin")), /no place "thinkin". Did you mean "Thinking"/],
  [fireable("sleep"), /no transition "sleep"/],
  [tag("globaly", "<true/>"), /<globaly> is not known. Did you mean "globally"/],
  [tag("negation", tag("integer-constant", "1")), /where a statement is needed/],
  [tag("next"), /takes 1 operand, but has 0/],
])("refuses %s", async (formula, message) => {
  expect(await refusal(() => read(formula))).toMatchObject({
    message: expect.stringMatching(message),
    line: 2,
    file: "f.xml",
  });
});

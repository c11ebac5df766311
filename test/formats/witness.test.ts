import { expect, test } from "vitest";
import { readWitness } from "../../src/formats/witness/read.js";
import { refusal } from "../support/models.js";

const transitions = [["take", "Take order"], ["a&b"], ["pay (cash)"]].map(([id, name]) => ({
  id,
  origin: { id, name },
}));
const read = (text: string) => readWitness(text, { places: [], transitions, arcs: [], finalMarkings: [] }, "w.path");

test.each([
  ["Take order\r\n\r\n# why\r\na&b\r\npay__cash_", [0, 1, 2], undefined],
  ["3 Places\nPATH\ntake\na&b\nSTATE\np : 1", [0, 1], undefined],
  ["take\n===begin of cycle===\na&b\n===end of cycle===\n", [0, 1], 1],
  ["===begin of cycle===\ntake\n===end of cycle===\na&b", [0, 1], undefined],
  [
    "\u001b[35mlola\u001b[0m: result: yes\np : 1\nlola: writing witness path to stdout\ntake\nlola: closed",
    [0],
    undefined,
  ],
  [
    'Trace:\n<trace>\n<transition id="take" index="4">\n<token place="p"/></transition><loop/>\n<transition id="a&b"/></trace>\nDone',
    [0, 1],
    1,
  ],
  ['<trace><transition id="a&amp;b"/><deadlock/></trace>', [1], undefined],
  ["", [], undefined],
])("reads %j", (text, steps, loop) => {
  const witness = read(text);
  expect([witness.steps.map(({ transition }) => transition), witness.loop]).toEqual([steps, loop]);
});

test.each([
  ["take\ntak", /mean "take"/, 2],
  ["lola: result: no", /no path/, 1],
  ['<trace>\n<transition id="take"/>', /cut off/, 2],
  ["<trace></trace>\n<trace></trace>", /several/, 2],
])("refuses %j", async (text, message, line) => {
  expect(await refusal(() => read(text))).toMatchObject({
    message: expect.stringMatching(message),
    file: "w.path",
    line,
  });
});

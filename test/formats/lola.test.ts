import { expect, test } from "vitest";
import { arcTexts, modelFrom, refusal } from "../support/models.js";

test("reads both generations of the syntax", async () => {
  const { net, notes } = await modelFrom(
    "n.lola",
    `{ two
       lines } PLACE a#1, 2; SAFE 1: b; /* c; */ SAFE: c;
     MARKING a#1: 2, b, b;
     TRANSITION b STRONG FAIR CONSUME a#1:2, 2; PRODUCE; { a {nested} remark }
     TRANSITION t CONSUME ; PRODUCE c : 3;
     FORMULA c > 0`,
  );
  expect(net.places.map(({ id, tokens, capacity }) => [id, tokens, capacity])).toEqual([
    ["a#1", 2, undefined],
    ["2", 0, undefined],
    ["b", 2, undefined],
    ["c", 0, undefined],
  ]);
  expect(arcTexts(net)).toEqual(["a#1>b*2", "2>b", "t>c*3"]);
  expect(net.transitions[1].origin).toEqual({ id: "t", line: 5, column: 17 });
  expect(notes).toHaveLength(1);
  expect(net.transitions.find(({ id }) => id === "b")!.fairness).toBe("strong");
});

test.each([
  ["PLACE p,\np; MARKING;", /repeated/],
  ["PLACE ready; MARKING\nredy;", /mean "ready"/],
  ["PLACE p; MARKING\np: -1;", /negative/],
  ["PLACE p; MARKING p: 9007199254740991,\np;", /too large/],
  ["PLACE p; MARKING; TRANSITION t\nCONSUME p", /text ends/],
  ["PLACE p;\n{ MARKING;", /never closed/],
  ["\nSORT n = [1, 2];", /high-level/],
  ["PLACE\nINTERNAL p;", /open net/],
])("refuses %s", async (text, message) => {
  expect(await refusal(() => modelFrom("n.lola", text))).toMatchObject({
    message: expect.stringMatching(message),
    line: 2,
  });
});

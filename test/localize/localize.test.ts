import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { METHODS } from "../../src/localize/result.js";
import { localize, type LocalizeOptions } from "../../src/tasks/localize/localize.js";
import { localized, repaired } from "../support/contracts.js";

const SLOW = { timeout: 60_000 };
const VEGAN = readFileSync("nets/vegan-restaurants.proc", "utf8");
const composition = (name: string) => readFileSync(`bench/compositions/${name}.proc`, "utf8");
const linesOf = async (text: string, options: LocalizeOptions) =>
  (await localized(text, options)).candidates.map(({ line }) => line).sort((a, b) => a - b);

test("the negated condition ranks first, and its repair verifies", SLOW, async () => {
  const result = await localized(VEGAN);
  expect(result).toMatchObject({
    verdict: "violated",
    statements: 7,
    counterexample: { inputs: { place: "location1" } },
  });
  expect(result.candidates[0]).toMatchObject({ line: 20, repair: "if isGoodRating(y)" });
  expect(result.counterexample!.facts).toContain("isGoodRating(rating1) = false");
  expect((await localized(repaired(VEGAN, result))).verdict).toBe("holds");
});

test.each(METHODS)("%s has the negated condition among its candidates", SLOW, async (method) => {
  expect(await linesOf(VEGAN, { method })).toContain(20);
});

test("the methods narrow the suspects down in their own ways", SLOW, async () => {
  const text = `process P(n: Int): Int requires n > 5 ensures result == 1 {
    a = 0
    unused = n > 1
    b = 2
    if n < 3 {
      b = 1
    }
    if n > 4 {
      a = b
    }
    return a + 0
  }`;
  expect(await linesOf(text, { method: "static-slice" })).toEqual([2, 4, 5, 6, 8, 9, 11]);
  expect(await linesOf(text, { method: "dynamic-slice", slice: "data" })).toEqual([4, 9, 11]);
  expect(await linesOf(text, { method: "dynamic-slice", slice: "full" })).toEqual([4, 8, 9, 11]);
  expect(await linesOf(text, { method: "dynamic-slice" })).toEqual([4, 5, 8, 9, 11]);
  expect(await linesOf(text, { method: "maxsmt" })).toEqual([4, 5, 9, 11]);
  expect(await linesOf(text, { method: "error-invariants" })).toEqual(expect.arrayContaining([4, 5, 9, 11]));
  expect(await linesOf(text, { method: "error-invariants" })).not.toContain(3);
  expect(await linesOf(VEGAN, { method: "correct-runs" })).toEqual([20, 21]);
});

test.each(readdirSync("bench/compositions"))("%s verifies", SLOW, async (name) => {
  expect(await localize(`bench/compositions/${name}`)).toMatchObject({ verdict: "holds", notes: [] });
});

test.each([
  ["hotel-search", "if isAccessible(h)", "if hasPool(h)"],
  ["transfer", "receipt = move(sender, receiver, amount)", "receipt = move(receiver, sender, amount)"],
  ["publishing", "text = proofread(text, wanted)", "text = proofread(text, source)"],
  ["shipping", "address = addressOf(order)", "address = billingAddressOf(order)"],
  ["hiring", "if points >= threshold", "if points > threshold"],
])("in %s, %s is restored", SLOW, async (name, right, wrong) => {
  const text = composition(name).replace(right, wrong);
  expect(repaired(text, await localized(text))).toBe(composition(name));
});

test("a missing call is put back", SLOW, async () => {
  const text = composition("shipping").replace("    parcel = declare(parcel)\n", "");
  expect(repaired(text, await localized(text))).toBe(composition("shipping"));
});

test.each([
  [
    "on one path",
    "hotel-search",
    ["if hasRooms(h)", "if not hasRooms(h)"],
    ["if isAccessible(h)", "if not isAccessible(h)"],
  ],
  [
    "in two branches",
    "transfer",
    ["= decline(sender, receiver)", "= decline(receiver, sender)"],
    ["move(sender, receiver", "move(receiver, sender"],
  ],
  [
    "behind one clause",
    "publishing",
    ["translate(text, source, wanted)", "translate(text, wanted, source)"],
    ["= sanitize(draft)", "= summarize(draft)"],
  ],
])("two faults %s are found as a set", SLOW, async (_, name, [a, b], [c, d]) => {
  const text = composition(name).replace(a, b).replace(c, d);
  const result = await localized(text);
  expect(result.faultSets![0]).toHaveLength(2);
  expect(repaired(text, result)).toBe(composition(name));
});

test("MaxSMT gives sets where no single statement explains the run", SLOW, async () => {
  const result = await localized("service f(n: Int) requires n > 0\nprocess P() {\na = 0\nb = 0\nf(a)\nf(b) }", {
    method: "maxsmt",
  });
  expect(result.faultSets!.map(String).sort()).toEqual(["3,4", "3,6", "4,5", "5,6"]);
});

test("an ended budget gives unknown", async () => {
  expect(await localized(VEGAN, { timeout: 1e-6 })).toMatchObject({ verdict: "unknown", stoppedBy: "time" });
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { localize } from "../../src/tasks/localize/localize.js";
import { localized, repaired } from "../support/contracts.js";

const SLOW = { timeout: 60_000 };
const FAULTY = readFileSync("nets/vegan-restaurants.proc", "utf8");
const VEGAN = FAULTY.replace("if not ", "if ");

test.each([
  ["good = {}", "good = nearby"],
  ["union {z}", "union nearby"],
  ["if isVegan(z)", "if true"],
])("%s is restored from %s", SLOW, async (right, wrong) => {
  const text = VEGAN.replace(right, wrong);
  expect(repaired(text, await localized(text))).toBe(VEGAN);
});

test("a copy gets back the call that it lost", SLOW, async () => {
  const right = `service double(n: Int): Int ensures result == 2 * n
    process P(n: Int): Int ensures result == 2 * n + 1 {
      d = double(n)
      e = d + 1
      return e
    }`;
  const text = right.replace("d = double(n)", "d = n");
  expect(repaired(text, await localized(text))).toBe(right);
});

test("a quantifier binds several names", SLOW, async () => {
  const claim = (range: string) =>
    `process P(n: Int): Set<Int> ensures forall a, b in result: a == b { return ${range} }`;
  expect((await localized(claim("{n}"))).verdict).toBe("holds");
  expect((await localized(claim("{n, 1}"))).verdict).toBe("violated");
});

test("a reversed comparison gets its exact opposite", SLOW, async () => {
  const text = "process P(a: Int, b: Int): Int ensures result <= b {\nif a > b {\nreturn a }\nreturn b }";
  expect((await localized(text)).candidates[0]).toMatchObject({ line: 2, repair: "if a <= b" });
});

test("two edits are preferred to three", SLOW, async () => {
  const right = `service go(a: Int, b: Int): Int ensures result == a - b
    service stay(a: Int): Int ensures result == a
    process P(home: Int, away: Int): (Int, Int, Int)
      ensures result1 == home - away and result2 == away - home and result3 == away {
      out = go(home, away)
      back = go(away, home)
      room = stay(away)
      return out, back, room
    }`;
  const text = right.replace("out, back", "back, out").replace("stay(away)", "stay(home)");
  expect(repaired(text, await localized(text))).toBe(right);
});

test("a service that only contracts name need not be declared deterministic", SLOW, async () => {
  const right = `type Doc service isScanned(d: Doc): Bool service isSigned(d: Doc): Bool
    service scan(d: Doc): Doc ensures isScanned(result)
    service sign(d: Doc): Doc ensures isScanned(d) implies isSigned(result)
    process P(d: Doc): Doc ensures isSigned(result) {
      s = scan(d)
      t = sign(s)
      return t
    }`;
  expect((await localized(right)).verdict).toBe("holds");
  const text = right.replace("sign(s)", "sign(d)");
  expect(repaired(text, await localized(text))).toBe(right);
});

test("a call that can never meet its contract where it stands proves nothing", SLOW, async () => {
  const content = FAULTY.replace("requires isVegan(r)", "ensures not isVegan(r)");
  expect(await localize({ name: "a.proc", content })).toMatchObject({
    error: { line: 19, message: expect.stringContaining("would prove anything") },
  });
});

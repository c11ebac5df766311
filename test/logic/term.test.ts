import { expect, test } from "vitest";
import { FALSE, NIL, Terms, TRUE } from "../../src/logic/term.js";

test("equal terms share a number, and others do not", () => {
  const terms = new Terms();
  const make = () => {
    const [one, text] = [terms.constant(1), terms.constant("1")];
    const calls = [[], [one], [one, text], [text, one]].map((args) => terms.application("__proto__", args));
    return [one, text, terms.symbol("1"), terms.structure("__proto__", [one]), ...calls];
  };
  const first = make();
  expect(make()).toEqual(first);
  expect(new Set(first).size).toBe(first.length);
  expect(first.map((term) => terms.isConcrete(term))).toEqual([true, true, false, true, false, false, false, false]);
  expect([null, false, true].map((value) => terms.constant(value))).toEqual([NIL, FALSE, TRUE]);
});

test("a deep term is shown in short", () => {
  const terms = new Terms();
  let term = terms.constant("a");
  for (let depth = 0; depth < 100_000; depth++) term = terms.application("f", [term]);
  expect(terms.show(term)).toBe("f(f(f(f(…))))");
});

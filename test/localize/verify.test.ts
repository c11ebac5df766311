import { expect, test } from "vitest";
import { localize } from "../../src/tasks/localize/localize.js";
import { localized } from "../support/contracts.js";

const SERVICES = `type T
type U
service p(t: T): Bool deterministic
service q(t: T): Bool deterministic
service cost(t: T): Int deterministic ensures result >= 0
service parts(t: T): Set<U> deterministic
service ok(u: U): Bool deterministic
service roll(): Int
service use(t: T) requires p(t)
service total(s: Set<T>): Int deterministic
service best(s: Set<T>): T requires s != {} ensures result in s and forall t in s: cost(result) <= cost(t)
service both(t: T): (T, Int) ensures result.first == t and result2 > 0
`;

/** A process that holds, and a change in it that breaks it. */
const CASES: Record<string, [process: string, right: string, wrong: string]> = {
  "a filter, exactly": [
    "(s: Set<T>): Set<T> ensures forall t: T: t in result iff t in s and p(t) { a = {} foreach t in s { if p(t) { a = a union {t} } } return a }",
    "if p(t)",
    "if p(t) and q(t)",
  ],
  "a filter by removal": [
    "(s: Set<T>): Set<T> ensures result subset s and forall t in result: p(t) { a = s foreach t in s { if not p(t) { a = a minus {t} } } return a }",
    "a minus",
    "a union",
  ],
  "nested loops": [
    "(s: Set<T>): Set<U> ensures forall u in result: ok(u) and exists t in s: u in parts(t) { a = {} foreach t in s { foreach u in parts(t) { if ok(u) { a = a union {u} } } } return a }",
    "if ok(u)",
    "if p(t)",
  ],
  "a flag": [
    "(s: Set<T>): Bool ensures result iff exists t in s: p(t) { found = false foreach t in s { if p(t) { found = true } } return found }",
    "if p(t) { found = true }",
    "found = p(t)",
  ],
  "a flag with its find": [
    "(s: Set<T>, d: T): T requires p(d) ensures p(result) { found = false foreach t in s { if p(t) { found = true; c = t } } if found { return c } return d }",
    "; c = t }",
    "} c = t",
  ],
  "a return from a loop": [
    "(s: Set<T>): Bool ensures result == (forall t in s: p(t)) { foreach t in s { if not p(t) { return false } } return true }",
    "return false }",
    "return false } return true",
  ],
  "a sum": [
    "(s: Set<T>): Int ensures result >= 0 { n = 0 foreach t in s { n = n + cost(t) } return n }",
    "n + cost",
    "n - cost",
  ],
  "a sum that covers each item": [
    "(s: Set<T>): Int ensures forall t in s: cost(t) <= result { n = 0 foreach t in s { n = n + cost(t) } return n }",
    "n + cost",
    "cost",
  ],
  "a budget": [
    "(s: Set<T>, most: Real): Real requires most >= 0 ensures result <= most { n = 0 foreach t in s { if n + cost(t) / 2 <= most { n = n + cost(t) / 2 } } return n }",
    "if n + ",
    "if ",
  ],
  "a minimum from null": [
    "(s: Set<T>): T requires s != {} ensures result in s and forall t in s: cost(result) <= cost(t) { m = null foreach t in s { if m == null or cost(t) < cost(m) { m = t } } return m }",
    "cost(t) < cost(m)",
    "cost(t) > cost(m)",
  ],
  "a count": [
    "(n: Int): Int requires n >= 0 ensures result == n { i = 0 while i < n { i = i + 1 } return i }",
    "i < n",
    "i <= n",
  ],
  "a written invariant": [
    "(n: Int): Int requires n >= 0 ensures result == 2 * n { i = 0; k = 0 while i < n invariant k == 2 * i { i = i + 1; k = k + 2 } return k }",
    "k + 2",
    "k + 1",
  ],
  "an invariant over the items seen": [
    "(s: Set<T>): Set<T> ensures result == s { a = {} foreach t in s invariant a == seen { a = a union {t} } return a }",
    "a union {t}",
    "{t}",
  ],
  "a fault in the tenth round": [
    "(): Int ensures result == 10 { i = 0 while i < 10 { i = i + 1 } return i }",
    "i < 10",
    "i < 11",
  ],
  "a work list": [
    "(s: Set<T>): Set<T> ensures result subset s and forall t in result: p(t) { a = {}; rest = s while rest != {} { t = best(rest); rest = rest minus {t} if p(t) { a = a union {t} } } return a }",
    "if p(t)",
    "if q(t)",
  ],
  "a precondition": ["(s: Set<T>) { foreach t in s { if p(t) { use(t) } } }", "if p(t)", "if q(t)"],
  "a precondition on a set": [
    "(s: Set<T>, d: T): T ensures p(result) or result == d { a = {} foreach t in s { if p(t) { a = a union {t} } } if a == {} { return d } return best(a) }",
    "a == {}",
    "s == {}",
  ],
  "a condition that looks no further": [
    "(s: Set<T>) { if s != {} and p(best(s)) { skip } }",
    "s != {} and",
    "s != {} or",
  ],
  "answers that vary": ["(): Bool ensures result { a = roll(); b = a return a == b }", "b = a", "b = roll()"],
  "equal sets as arguments": [
    "(s: Set<T>): Int ensures result == total(s) { a = {} foreach t in s { a = a union {t} } return total(a) }",
    "a union {t}",
    "{t}",
  ],
  "several results": [
    "(t: T): (Int, T) ensures result1 > 0 and result.second == t { u, n = both(t) return n, u }",
    "return n",
    "return n - 1",
  ],
  "fields and strings": [
    '(t: T): String ensures t.total > 100 implies result == "large" { if t.total > 100 { return "large" } return "small" }',
    "if t.total > 100",
    "if t.total >= 101",
  ],
  "one name for two types": [
    "(s: Set<T>, v: Set<U>): Set<U> ensures forall u in result: ok(u) { a = {} foreach x in s { y = x } foreach x in v { y = x if ok(y) { a = a union {y} } } return a }",
    "if ok",
    "if not ok",
  ],
  "a parameter that is overwritten": [
    "(n: Int): Int ensures result == n + 1 { n = n + 1 return n }",
    "return n",
    "return n + 1",
  ],
  "parameters without types": [
    "(s) ensures result subset s { a = {} foreach t in s { if p(t) { a = a union {t} } } return a }",
    "{t}",
    "{t} union {null}",
  ],
  "choices and branches": [
    "(t: T): Set<T> requires p(t) ensures t in result { a = {} parallel { choose { a = a union {t} } or { use(t); a = a union {t} } } and { guard p(t) } return a }",
    "use(t); a = a union {t}",
    "use(t)",
  ],
  "a set of numbers": [
    "(s: Set<Int>): Set<Int> ensures forall n in result: n > 0 { a = {} foreach n in s { if n >= 0 { a = a union {n + 1} } } return a }",
    "n + 1",
    "n",
  ],
};

test.each(Object.entries(CASES))("%s", { timeout: 60_000 }, async (_, [process, right, wrong]) => {
  const options = { method: "static-slice" } as const;
  expect((await localized(`${SERVICES}process P${process}`, options)).verdict).toBe("holds");
  expect((await localized(`${SERVICES}process P${process.replace(right, wrong)}`, options)).verdict).toBe("violated");
});

test("a fault beyond every bound is unknown, never proved", { timeout: 60_000 }, async () => {
  const result = await localized(
    `${SERVICES}process P(s: Set<T>): Int ensures result < 9 { n = 0 foreach t in s { n = n + 1 } return n }`,
  );
  expect(result).toMatchObject({ verdict: "unknown", stoppedBy: "abstraction", unproved: { clause: "result < 9" } });
});

test.each([
  [
    "service f(n: Int): Int\n ensures result > n and result < n\nprocess P() ensures false or true { f(1) }",
    2,
    'postcondition of "f" cannot be met',
  ],
  [
    "type T service p(t: T): Bool deterministic service f(): T\n ensures p(result) and not p(result)\nprocess P() { f() }",
    2,
    "would prove anything",
  ],
  [
    "process P(n: Int): Int\n requires n > 0 and n < 0 ensures result == 1 { return n }",
    2,
    'precondition of "P" cannot be met',
  ],
  [
    "service f(n: Int): Int deterministic ensures result > 0\nassume f(1) == 0\nprocess P() { }",
    2,
    "assumption cannot be met",
  ],
  [
    "service f(n: Int): Int ensures result > n and result < 5\nprocess P(): Int ensures result == 0 { return f(7) }",
    2,
    'No run of "P" can end',
  ],
])("a contract that cannot be met is bad input: %s", async (content, line, message) => {
  expect(await localize({ name: "a.proc", content })).toMatchObject({
    error: { line, message: expect.stringContaining(message) },
  });
});

test("a contract that cannot be met for some arguments proves nothing of the others", async () => {
  const result = await localized(
    "service f(n: Int): Int deterministic ensures result > n and result < 5\nprocess P(): Int ensures result == 4 { return f(1) }",
  );
  expect(result.verdict).toBe("violated");
  expect(result.notes[0]).toContain("for some arguments");
});

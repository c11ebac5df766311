import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { annotated } from "../../../src/report/text/compose.js";
import { compose } from "../../../src/tasks/compose/compose.js";

const composed = (content: string, options = {}): Promise<any> => compose({ name: "c.proc", content }, options) as any;
async function verdictsOf(content: string) {
  const result = await composed(content);
  expect(result.error).toBeUndefined();
  return Object.values<any>(result.properties).map(({ verdict }) => verdict);
}

const LOAN = `service approve(amount: Int): Bool deterministic
process Loan(amount: Int) {
  granted = false
  if amount > 100 { granted = approve(amount) }
}
`;

describe("an open property", () => {
  test.each([
    ["possible p: F (Loan.granted)", "exists amount: Int: amount > 100 and approve(amount)"],
    ["assert p: G (Loan.granted implies Loan.amount < 500)", "forall amount: Int: not approve(amount) or amount < 500"],
  ])("%s holds once what it needs is assumed", async (property, needs) => {
    expect((await composed(LOAN + property)).properties.p).toMatchObject({ verdict: "unknown", needs });
    expect(await verdictsOf(`${LOAN}assume ${needs}\n${property}`)).toEqual(["holds"]);
  });

  test("is violated if every implementation violates it, though on different runs", async () => {
    const either = "assert p: G (done(Loan) implies Loan.amount != 200 or Loan.granted != approve(200))";
    expect(await verdictsOf(LOAN + either)).toEqual(["violated"]);
  });

  test("can be about the services alone", async () => {
    const claims = "assert p: G approve(7)\npossible q: F approve(8)\npossible r: not approve(7)";
    expect(await verdictsOf(`${LOAN}assume approve(7)\n${claims}`)).toEqual(["holds", "unknown", "violated"]);
  });
});

test.each([
  ["deterministic", "holds"],
  ["", "unknown"],
])("two calls of a %s service", async (kind, verdict) => {
  const text = `service rate(x) ${kind}\nprocess P(x) { a = rate(x)\nb = rate(x) }\nassert same: G (done(P) implies P.a == P.b)`;
  expect(await verdictsOf(text)).toEqual([verdict]);
});

test("an assumption binds every call of a service that may vary", async () => {
  const text = `service stock(x: Int): Int
    process P(x: Int) { n = 1\nwhile more() { n = stock(x) } }
    assume forall x: Int: stock(x) > 0
    assert positive: G not (P.n <= 0)`;
  expect(await verdictsOf(text)).toEqual(["holds"]);
});

test("loops over unbounded values get a verdict", async () => {
  const text = `process P(n: Int) { i = 0\nwhile i < n { i = i + 1 } }
    assert up: G not (P.i < 0)
    assert enough: G (done(P) implies P.i >= P.n)
    assert few: G not (P.i > 2)
    possible ten: F (done(P) and P.i == 10)`;
  expect(await verdictsOf(text)).toEqual(["holds", "holds", "violated", "holds"]);
});

test("a service, and not the run, decides whether its answer is null", async () => {
  const text =
    "process P(x) { t = (x, 1)\na, b = (x, t)\nif Find(a) == null { mark none }\nif x == null { mark empty } }";
  const { p, q } = (await composed(`${text}\npossible p: F none\npossible q: F empty`)).properties;
  expect([p.needs, q.verdict]).toEqual(["exists x: Real: Find(x) == null", "holds"]);
});

test("a loop that never changes its condition is a livelock", async () => {
  const { verdict, findings } = await composed("process P(n: Int) { i = 0\nwhile n > 0 { i = 1 } }");
  expect([verdict, findings[0].kind]).toEqual(["violated", "livelock"]);
  expect((await composed("process P(n: Int) { if n < 0 { while n > 0 { skip } } }")).verdict).toBe("holds");
});

test("a guard narrows the values", async () => {
  expect(await verdictsOf("process P(x) { guard x > 5\nif x < 3 { mark low } }\npossible p: F low")).toEqual([
    "violated",
  ]);
  expect(await verdictsOf("process P(x) { guard x > 5\nguard x < 3\nmark on }\npossible p: F on")).toEqual([
    "violated",
  ]);
});

test("a measure leaves out the runs that the data rules out", async () => {
  const text = `process P(x: Int) { mark a\nif x > 5 { wait 1 days }\nif x <= 5 { wait 2 days }\nmark b }\nmeasure m: from a to b`;
  const { min, max, message } = (await composed(text)).measures.m;
  expect([min, max, message]).toEqual([86_400, 172_800, undefined]);
});

test("fields, sets and null take part", async () => {
  const text = `process P(order, items: Set<Int>) {
      if order.total > 5 { if order.total < 3 { mark never } }
      foreach item in items { last = item }
    }
    possible a: F never
    possible b: F (P.order.total == 4)
    assert c: G (P.last == null or P.last in P.items)`;
  expect(await verdictsOf(text)).toEqual(["violated", "holds", "holds"]);
});

describe("parties that decide on a value that they share", () => {
  const pair = (left: string, right: string) => `service risky(x: Int): Bool deterministic
    process Shop(x: Int) { send order(x) to Bank\nif ${left} { receive review from Bank } }
    process Bank { receive order(y) from Shop\nif ${right} { send review to Shop } }`;

  test("agree if the conditions do", async () => {
    expect(await composed(pair("x > 10", "y >= 11"))).toMatchObject({ verdict: "holds", findings: [] });
    expect(await composed(pair("risky(x)", "risky(y)"))).toMatchObject({ verdict: "holds", findings: [] });
  });

  test("deadlock on the one value between them", async () => {
    const { verdict, findings } = await composed(pair("x >= 10", "y > 10"));
    expect([verdict, findings.map(({ kind }: any) => kind)]).toEqual(["violated", ["deadlock"]]);
    expect(JSON.stringify(findings[0].chart)).toContain('"10"');
  });

  test("may deadlock, as the service has it", async () => {
    const { verdict, findings } = await composed(pair("risky(x)", "false"));
    expect(verdict).toBe("unknown");
    expect(findings[0]).toMatchObject({ kind: "deadlock", needs: "forall x: Int: not risky(x)" });
  });
});

test.each([
  ["assume approve(1)\nassume approve(2)\nassume forall x: Int: x > 1 implies not approve(x)", 8, "(line 7) and"],
  ["assume 1 > 2", 6, "contradicts itself"],
  ["assume aprove(1)", 6, 'Did you mean "approve"?'],
  ["assume amount > 1", 6, "is a variable"],
  ['assume approve("x")', 6, "Int is needed"],
  ["assume approve(1, 2)", 6, "takes 1"],
])("%s is refused", async (assumptions, line, words) => {
  const { error } = await composed(`${LOAN}${assumptions}\nassert p: G true`);
  expect(error).toMatchObject({ line, message: expect.stringContaining(words) });
});

test("verdicts agree with the enumeration of inputs and implementations", async () => {
  const value = fc.constantFrom("x", "y", "0", "1", "2 - x", "f(x)", "f(y)", "f(1)");
  const test = fc.tuple(value, fc.constantFrom("==", "!=", "<", ">="), value).map((parts) => parts.join(" "));
  const statement = fc.tuple(test, value, value);
  const domain = [0, 1, 2];
  const all = domain.flatMap((a) => domain.flatMap((b) => domain.map((c) => (at: number) => [a, b, c][at])));
  const seen = new Set<string>();
  const property = fc.asyncProperty(
    fc.array(statement, { maxLength: 2 }),
    test,
    test,
    async (statements, goal, assumed) => {
      const body = statements.map(([condition, a, b]) => `if (${condition}) { y = ${a} } else { y = ${b} }`).join("\n");
      const closed = assumed.replace(/\bx\b/g, "0").replace(/\by\b/g, "2");
      const text = `service f(x: Int): Int deterministic
      process P(x: Int) { if x >= 0 and x <= 2 { y = 0\n${body}\nmark end } }
      assume f(0) in {0, 1, 2} and f(1) in {0, 1, 2} and f(2) in {0, 1, 2}
      assume ${closed}
      possible p: F (end and ${goal.replace(/\b[xy]\b/g, "P.$&")})`;
      const reaches = new Function("f", "x", `let y = 0\n${body}\nreturn ${goal}`);
      const allowed = all.filter(new Function("f", `return ${closed}`) as any);
      const good = allowed.filter((f) => domain.some((x) => reaches(f, x))).length;
      const expected =
        allowed.length === 0 ? "refused" : good === allowed.length ? "holds" : good === 0 ? "violated" : "unknown";
      const result = await composed(text);
      expect(result.error ? "refused" : result.properties.p.verdict).toBe(expected);
      seen.add(expected);
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 60 });
  expect(seen.size).toBe(4);
});

describe("an assumption that no constant function satisfies", () => {
  const GROWING = "service f(x: Int): Int deterministic\nassume forall x: Int: f(x) > x\n";

  test("decides what follows from it, and no more", async () => {
    const text = `${GROWING}process P(n: Int) { y = f(n) }
assert grows: G (done(P) implies P.y > P.n)
assert leaps: G (done(P) implies P.y > P.n + 1)
possible large: F (done(P) and P.y > 100)
possible same: F (done(P) and P.y == P.n)`;
    expect(await verdictsOf(text)).toEqual(["holds", "unknown", "holds", "violated"]);
  }, 30_000);

  test("may be about reals", async () => {
    const text = `service cut(x: Real): Real deterministic
assume forall x: Real: x > 0 implies cut(x) > 0 and cut(x) < x
process P(n: Real) { y = cut(n) }
assert less: G (done(P) and P.n > 0 implies P.y < P.n)`;
    expect(await verdictsOf(text)).toEqual(["holds"]);
  });

  test("is named in a contradiction", async () => {
    const { error } = await composed(`${GROWING}assume f(3) == 2\nprocess P { skip }`);
    expect(error.message).toMatch(/\(line 2\) and f\(3\) == 2 \(line 3\) contradict/);
  });
});

test("a need that relates two calls of a service asks for it to be deterministic", async () => {
  const text = "process P(n: Int) { a = f(n); b = f(n) }\nassert p: G (done(P) implies P.a == P.b)";
  expect((await composed(text)).properties.p.needs).toContain("declare f deterministic");
});

test("a negative time is refused as such", async () => {
  const { error } = await composed("process P {\nwait -3 days }");
  expect(error).toMatchObject({ message: "A time cannot be negative.", line: 2 });
});

test("the text of a finding names the inputs that lead to it", async () => {
  const result = await composed("process A(n: Int) { if n != 5 { send a to B } }\nprocess B { receive a from A }");
  expect(annotated(result.findings[0]).message).toMatch(/\(with A\.n = 5\)$/);
});

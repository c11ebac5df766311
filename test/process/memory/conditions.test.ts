import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { CheckResult } from "../../../src/check/result.js";
import { parseGuard } from "../../../src/formats/guards/parse.js";
import type { Expression } from "../../../src/process/expression.js";
import { Claim } from "../../../src/process/memory/claims.js";
import { check } from "../../../src/tasks/check/check.js";
import { compose } from "../../../src/tasks/compose/compose.js";
import { processOf, REPLY, sequence, set, START } from "../../support/bpel.js";

async function kindsOf(source: any, options = {}) {
  const result = (await check(source, options)) as CheckResult;
  expect(result).not.toHaveProperty("error");
  return result.findings.map(({ kind }) => kind);
}

test("two claims on one number contradict each other just if no value satisfies both", () => {
  const atom = fc
    .tuple(fc.constantFrom("<", "<=", "==", "!=", ">", ">="), fc.integer({ min: -1, max: 2 }), fc.boolean())
    .map(([operator, constant, isTurned]) => (isTurned ? `${constant} ${operator} x` : `x ${operator} ${constant}`));
  const claim = fc.oneof(
    atom,
    fc.tuple(atom, fc.constantFrom("&&", "||"), atom).map(([a, joint, b]) => `!(${a}) ${joint} ${b}`),
  );
  const values = Array.from({ length: 11 }, (_, index) => index / 2 - 2);
  const property = fc.property(claim, claim, (one, other) => {
    const [left, right] = [one, other].map((text) => new Claim(parseGuard(text) as Expression));
    expect(left.contradicts(right)).toBe(!values.some(new Function("x", `return (${one}) && (${other})`) as any));
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

describe("BPMN", () => {
  /** One branch orders a part if `first` holds, and the join waits for it if `second` does. */
  function model(first: string, second: string, task = "", loops = false) {
    const flows: [string, string, string?][] = [
      ["start", "again"],
      ["again", "g1"],
      ["g1", "fork", first],
      ["g1", "merge"],
      ["fork", "order"],
      ["fork", "merge"],
      ["merge", "work"],
      ["work", "g2"],
      ["g2", "join", second],
      ["g2", "done"],
      ["order", "join"],
      ["join", "done"],
      ["done", "end"],
      ...(loops ? [["done", "again"] as [string, string]] : []),
    ];
    const escaped = (text: string) => text.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    const content = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:c="urn:c"><process id="p">
      <startEvent id="start"/><endEvent id="end"/><task id="order"/><task id="work" name="Check amount">${task}</task>
      ${["again", "g1", "merge", "g2", "done"].map((id) => `<exclusiveGateway id="${id}"/>`).join("")}
      <parallelGateway id="fork"/><parallelGateway id="join"/>
      ${flows
        .map(([from, to, condition]) => {
          const inside = condition ? `<conditionExpression>${escaped(condition)}</conditionExpression>` : "";
          return `<sequenceFlow id="${from}_${to}" sourceRef="${from}" targetRef="${to}">${inside}</sequenceFlow>`;
        })
        .join("\n")}</process></definitions>`;
    return { name: "m.bpmn", content };
  }

  test.each([
    ["${amount > 1000}", "${amount > 1000}"],
    ["${amount gt 1000}", "#{!(1000 >= amount)}"],
    ['= order.kind = "big"', "${order.kind == 'big'}"],
    ["${urgent}", "${urgent != false}"],
    ["a < b", "b > a"],
  ])("%s and %s agree", async (first, second) => {
    expect(await kindsOf(model(first, second))).toEqual([]);
    expect(await kindsOf(model(first, second, "", true))).toEqual([]);
    expect(await kindsOf(model(first, second), { ignoreData: true })).toContain("deadlock");
    expect(await compose(model(first, second))).toMatchObject({ verdict: "holds" });
  });

  test.each([
    ["another bound", "${amount > 1000}", "${amount > 500}", ""],
    ["prose", "yes", "yes", ""],
    ["a method", "${stock.check()}", "${stock.check()}", ""],
    ["a script", "${amount > 1}", "${amount > 1}", "<script>amount = 0</script>"],
    [
      "a mapping",
      "${amount > 1}",
      "${amount > 1}",
      '<extensionElements><c:output target="amount"/></extensionElements>',
    ],
  ])("%s leaves the deadlock", async (_, first, second, task) => {
    expect(await kindsOf(model(first, second, task))).toContain("deadlock");
  });

  test("a service that does not say what it sets leaves the verdict open", async () => {
    const withService = (inside: string, second = "${amount > 1}") => {
      const { name, content } = model("${amount > 1}", second, inside);
      return check({
        name,
        content: content.replace('<task id="work"', '<serviceTask id="work"').replace("</task>", "</serviceTask>"),
      });
    };
    expect(await withService("")).toMatchObject({
      verdict: "unknown",
      stoppedBy: "abstraction",
      findings: [],
      notes: expect.arrayContaining([expect.stringContaining('if "Check amount" (line 2) changes a variable')]),
    });
    const declared = '<extensionElements><c:ioMapping><c:output target="risk"/></c:ioMapping></extensionElements>';
    expect(await withService(declared)).toMatchObject({ verdict: "holds" });
    expect(await withService("", "${amount > 5}")).toMatchObject({ verdict: "violated" });
  });
});

describe("BPEL", () => {
  const replyIf = (condition: string) => `<if><condition>${condition}</condition>${REPLY}</if>`;
  const twice = (first: string, between: string, second: string) =>
    processOf(sequence(START, set("''"), replyIf(first), between, replyIf(second)));
  const copy = (value: string) => `<assign><copy><from>${value}</from><to variable="in" part="n"/></copy></assign>`;

  test("opposite conditions reply exactly once", async () => {
    const process = twice("$in.n > 5", "<empty/>", "$in.n &lt;= 5");
    expect(await kindsOf(process)).toEqual([]);
    expect(await compose(process)).toMatchObject({ verdict: "holds" });
    expect(await kindsOf(process, { ignoreData: true })).toContain("missing-reply");
    expect(await kindsOf(twice("count($in.n/a) = 1", "<empty/>", "not(count($in.n/a) = 1)"))).toEqual([]);
  });

  test("a gap between them, or a write, leaves the fault", async () => {
    expect(await kindsOf(twice("$in.n > 5", "<empty/>", "$in.n &lt; 5"))).toEqual(["missing-reply"]);
    expect(await kindsOf(twice("$in.n > 5", copy("$in.n + 1"), "$in.n &lt;= 5"))).toContain("missing-reply");
  });

  test("no fault that some input shows is lost", async () => {
    const test = fc.tuple(fc.constantFrom("<", "<=", "=", "!=", ">"), fc.integer({ min: 1, max: 3 }));
    const change = fc.constantFrom("", "", "2", "$in.n + 1");
    const property = fc.asyncProperty(
      fc.array(fc.tuple(test, change), { minLength: 2, maxLength: 3 }),
      async (steps) => {
        const activities = steps.flatMap(([[operator, bound], value]) => [
          replyIf(`$in.n ${operator.replace("<", "&lt;")} ${bound}`),
          ...(value ? [copy(value)] : []),
        ]);
        const script = steps.map(
          ([[operator, bound], value]) =>
            `if (n ${operator.replace(/^=/, "==")} ${bound}) replies++; n = ${value.replace("$in.", "") || "n"};`,
        );
        const counts = [-2, 0, 0.5, 1, 1.5, 2, 2.5, 3, 4].map(
          new Function("n", `let replies = 0; ${script.join("")} return replies`) as any,
        ) as number[];
        const kinds = await kindsOf(processOf(sequence(START, set("''"), ...activities)));
        if (counts.includes(0)) expect(kinds).toContain("missing-reply");
        if (counts.some((count) => count > 1)) expect(kinds).toContain("missing-request");
        expect(kinds).not.toContain("deadlock");
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 60 });
  });

  test("a constant decides", async () => {
    expect(await kindsOf(processOf(sequence(START, set("''"), copy("7"), replyIf("$in.n > 5"))))).toEqual([]);
  });
});

test("a formula on a .proc process sees its conditions", async () => {
  const verdictOf = async (between: string, options = {}) => {
    const content = `process P(x) {\nparallel {\nif x > 5 {\nA()\n}\n} and {\n${between}\nif x < 3 {\nB()\n}\n}\n}`;
    const formula = 'EF (FIREABLE("A()") AND FIREABLE("B()"))';
    return ((await check({ name: "p.proc", content }, { formula, ...options })) as any).verdict;
  };
  expect(await verdictOf("skip")).toBe("violated");
  expect(await verdictOf("skip", { ignoreData: true })).toBe("holds");
  expect(await verdictOf("x = Next(x)")).toBe("holds");
});

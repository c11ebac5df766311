import { describe, expect, test } from "vitest";
import { check } from "../../../src/tasks/check/check.js";
import { whynet } from "../../support/cli.js";
import { dataNet, type DataStep } from "../../support/data-nets.js";

const [INT, REAL] = ['type="java.lang.Long"', 'type="Real"'];
const checked = (...args: Parameters<typeof check>): Promise<any> => check(...args);
const kindsOf = ({ verdict, findings }: any) => [verdict, ...findings.map(({ kind }: any) => kind)].join(" ");

/** `i`, then `first`, then a choice of the other guards. */
function choice(variables: Record<string, string>, first: string | Partial<DataStep>, ...ways: string[]) {
  const steps = ways.map((guard, index) => [`way${index + 1}`, { from: ["p"], to: ["o"], guard }]);
  const start = { from: ["i"], to: ["p"], ...(typeof first === "string" ? { guard: first } : first) };
  return dataNet(variables, { start, ...Object.fromEntries(steps) });
}

function loop(variables: Record<string, string>, first: string, round: string, exit: string) {
  return dataNet(variables, {
    start: { from: ["i"], to: ["p"], guard: first },
    work: { from: ["p"], to: ["q"], guard: round },
    again: { from: ["q"], to: ["p"] },
    leave: { from: ["p"], to: ["o"], guard: exit },
  });
}

test("the domain decides", async () => {
  expect(kindsOf(await checked(choice({ x: INT }, "x' > 0", "x <= 1", "x >= 2")))).toBe("holds");
  const { findings } = await checked(choice({ x: REAL }, "3 * x' > 0", "3 * x < 1", "3 * x > 1"));
  expect(findings).toMatchObject([{ kind: "deadlock", values: { x: "1/3" }, written: [{ x: "1/3" }] }]);
  expect(findings[0].explanation).toMatchObject({ forced: true, steps: [{ role: "cause", values: { x: "1/3" } }] });
});

test.each<[string, Record<string, string>, string | Partial<DataStep>, string[], string]>([
  ["suffixes", { x: REAL, b: 'type="Boolean"' }, "x_w > 0 && b_w == True", ["b_r == true && x_r > 0"], "holds"],
  ["a listed write", { x: INT }, { guard: "(x>5)", writes: ["x"] }, ["(x>5)"], "holds"],
  [
    "a listed read and write",
    { x: INT },
    { guard: "x == 0", reads: ["x"], writes: ["x"] },
    ["x == 0"],
    "violated deadlock",
  ],
  ["bounds", { x: `${INT} minValue="1" maxValue="2"` }, { writes: ["x"] }, ["x = 1", "x = 2"], "holds"],
  ["64 bits", { x: INT }, "x' > 9223372036854775806", ["x >= 9223372036854775807"], "holds"],
  ["whole and real", { x: INT, y: REAL }, "x' > 2.5 && y' > x'", ["y > 3"], "holds"],
  [
    "texts",
    { s: 'type="java.lang.String"' },
    `s' != "no"`,
    ['s == "yes"', 's == "no"'],
    "violated deadlock dead-transition",
  ],
  ["hostile names", { ["__proto__"]: INT, assert: INT }, "__proto__' > assert", ["__proto__ > 0"], "holds"],
])("guards with %s", async (_, variables, first, ways, expected) => {
  expect(kindsOf(await checked(choice(variables, first, ...ways)))).toBe(expected);
});

describe("a loop that counts", () => {
  const variables = { n: INT, k: INT };
  test.each([
    ["to a million", "n' == 0", "n < 1000000 && n' == n + 1", "n == 1000000", "holds"],
    ["to any end", "n' == 0 && k' >= 0", "n < k && n' == n + 1", "n == k", "holds"],
    ["down from anywhere", "n' >= 0", "n > 0 && n' == n - 1", "n == 0", "holds"],
    ["without end", "n' == 0", "n' == n + 1", "n >= 0", "holds"],
    ["retries", "n' == 0", "k != 1 && n < 500 && n' == n + 1 && k' >= 0 && k' <= 1", "k == 1 || n == 500", "holds"],
    ["and writes what nothing keeps", "n' == 0 && k' == 9", "n < 500 && n' == n + 1 && k' == 1", "n == 500", "holds"],
    ["past its exit", "n' == 0", "n < 501 && n' == n + 2", "n == 501 || n == 0", "violated deadlock"],
    ["over its exit", "n' >= 0", "n != 0 && n' == n - 2", "n == 0", "violated livelock"],
  ])("%s", async (_, first, round, exit, expected) => {
    expect(kindsOf(await checked(loop(variables, first, round, exit)))).toBe(expected);
  });

  test("otherwise is unknown, with the reason", async () => {
    const result = await checked(loop(variables, "n' == 1", "n' == 2 * n", "n > 0"));
    expect(result).toMatchObject({ verdict: "unknown", stoppedBy: "bound" });
    expect(result.notes[0]).toContain("still made new values");
  });
});

test("other properties count the guards too, unless the data is ignored", async () => {
  const net = dataNet(
    { n: INT },
    {
      make: { from: ["i"], to: ["i", "p"], guard: "n < 2 && n' == n + 1" },
      stop: { from: ["i", "p", "p"], to: ["o"] },
    },
  );
  const verdictOf = async (options: object) => (await checked(net, options)).verdict;
  expect(
    await Promise.all(
      ["soundness", "bounded", "safe", "deadlock", "quasi-live"].map((property) => verdictOf({ property })),
    ),
  ).toEqual(["holds", "holds", "violated", "holds", "holds"]);
  expect(await verdictOf({ property: "bounded", ignoreData: true })).toBe("violated");
  expect((await checked(net, { property: "live" })).error.message).toContain("--ignore-data");
});

test.each([
  ["x' >", "ends too early"],
  ["x' > 1 @ 2", 'cannot be read from "@ 2"'],
  ["xx > 1", 'uses "xx", which is no variable'],
  ["x' && 1", "does not fit the types"],
  [`${"(".repeat(9000)}x${")".repeat(9000)}`, "nests more than"],
])("a bad guard is named with its line (%#)", async (guard, words) => {
  const { error } = await checked(choice({ x: INT }, guard, "true"));
  expect(error).toMatchObject({ element: "start", line: 5, message: expect.stringContaining(words) });
});

test.each([
  ["EF DEADLOCK", "holds"],
  ["AG NOT (FIREABLE(way1) AND FIREABLE(way2))", "holds"],
  ["EF (p = 1 AND NOT FIREABLE(way1) AND NOT FIREABLE(way2))", "holds"],
  ["EF FIREABLE(way3)", "violated"],
  ["AG o = 0", "violated"],
])("%s counts the guards", async (formula, verdict) => {
  const net = choice({ x: INT }, "x' > 0", "x < 5", "x > 5", "x < 0");
  expect(await checked(net, { formula })).toMatchObject({ verdict });
});

test("the first tokens may be listed after the page, and a .pnmlx arc's name is its weight", async () => {
  const { content } = choice({ x: INT }, "x' > 0", "x > 0");
  const marked = "<initialMarking><text>1</text></initialMarking>";
  const listed = '</page><initialmarkings><marking><place idref="p"><text>1</text></place></marking></initialmarkings>';
  const late = await checked({ name: "n.pnml", content: content.replace(marked, "").replace("</page>", listed) });
  expect(late.findings[0]).toMatchObject({ kind: "deadlock", witness: [], marking: { p: 1 } });
  const heavy = content
    .replace(marked, '<initialMarking tokens="1"/>')
    .replace('target="p"/>', 'target="p"><name><text>2</text></name></arc>');
  expect(kindsOf(await checked({ name: "n.pnmlx", content: heavy }))).toContain("improper-completion");
});

test("a search without end stops with its time", async () => {
  const net = dataNet({ n: INT }, { make: { from: ["i"], to: ["i", "p"], guard: "n' == n + 1" } });
  expect(await checked(net, { property: "deadlock", timeout: 0.5 })).toMatchObject({
    verdict: "unknown",
    stoppedBy: "time",
  });
});

test("the command ends by itself after the solver has run", () => {
  expect(whynet("check", "nets/credit.pnml").status).toBe(1);
});

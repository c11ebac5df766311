import { expect, test } from "vitest";
import { check, explain, type ExplainOptions } from "../../../src/index.js";

const model = {
  name: "retry.lola",
  content: `PLACE i, a, b, c, x, y, m, o; MARKING i: 1;
    TRANSITION fork CONSUME i: 1; PRODUCE a: 1, x: 1;
    TRANSITION try CONSUME a: 1; PRODUCE b: 1;
    TRANSITION retry CONSUME b: 1; PRODUCE a: 1;
    TRANSITION left CONSUME b: 1; PRODUCE m: 1;
    TRANSITION work CONSUME x: 1; PRODUCE y: 1;
    TRANSITION right CONSUME y: 1; PRODUCE m: 1;
    TRANSITION end CONSUME m: 1; PRODUCE o: 1;`,
};
const explaining = (path: string, options?: ExplainOptions): Promise<any> =>
  explain(model, { name: "path.txt", content: path.replaceAll(" ", "\n") }, options);
const trap = {
  name: "trap.lola",
  content: `PLACE i, a, b, c, o; MARKING i: 1;
    TRANSITION start CONSUME i: 1; PRODUCE a: 1;
    TRANSITION ok CONSUME a: 1; PRODUCE o: 1;
    TRANSITION bad CONSUME a: 1; PRODUCE b: 1;
    TRANSITION there CONSUME b: 1; PRODUCE c: 1;
    TRANSITION back CONSUME c: 1; PRODUCE b: 1;`,
};
const explainingTrap = (path: string, options?: ExplainOptions): Promise<any> =>
  explain(trap, { name: "path.txt", content: path.replace(/(?<!=begin|=end|of|digraph|run) /g, "\n") }, options);
const TRAPPED = { kind: "livelock", witness: ["start", "bad", "there", "back"], loop: 2 };

test("tells the fault from the path, and cuts its cycles", async () => {
  const { verdict, findings } = await explaining("fork try work retry try left right");
  expect(verdict).toBe("violated");
  expect(findings).toMatchObject([
    { kind: "lack-of-synchronization", witness: ["fork", "try", "work", "left", "right"], marking: { m: 2 } },
  ]);
  expect(findings[0].explanation).toMatchObject({
    forced: true,
    steps: [{ transition: "fork", role: "origin" }, { role: "symptom" }],
  });
});

test("says where two tokens first met, when the path shows them further on", async () => {
  const { findings } = await explaining("fork try left end work right end");
  expect(findings[0].elements[0]).toBe("o");
  expect(findings[0].message).toContain('meet earlier, at "right"');
});

test("explains a path against a formula, or as the marking that it reaches", async () => {
  expect(await explaining("fork work", { formula: "AG y = 0" })).toMatchObject({
    verdict: "violated",
    findings: [{ kind: "goal" }],
  });
  expect(await explainingTrap("start ok")).toMatchObject({
    property: "witness",
    verdict: "holds",
    findings: [{ kind: "goal" }],
  });
});

test.each([
  ["fork left", {}, 'Step 2, "left", cannot fire: there are too few tokens on "b".'],
  ["fork work", { formula: "EF o = 1" }, "The path ends in a marking that is no witness of the formula."],
  ["fork work", { property: "deadlock" }, 'The path ends in a marking that does not violate the property "deadlock".'],
] as const)("refuses the path %s with %j", async (path, options, message) => {
  expect((await explaining(path, options)).error).toMatchObject({ file: "path.txt", line: 2, message });
});

test("goes on to the fault once the case can no longer complete", async () => {
  expect(await explainingTrap("start bad")).toMatchObject({ verdict: "violated", findings: [TRAPPED] });
  expect((await explaining("fork work")).findings).toMatchObject([
    { kind: "lack-of-synchronization", marking: { m: 2 } },
  ]);
  expect((await explainingTrap("start")).verdict).toBe("holds");
});

test("reads LoLA's JSON, and its CTL witnesses, which run backwards", async () => {
  expect((await explainingTrap('{"path":["start","bad",["there","back"]]}')).findings).toMatchObject([TRAPPED]);
  expect((await explainingTrap("bad start")).error.message).toContain("--backwards");
  for (const path of ["bad start", "back there ===begin of cycle=== bad start ===end of cycle==="])
    expect((await explainingTrap(path, { backwards: true })).findings).toMatchObject([TRAPPED]);
});

test.each([
  ["", {}, "holds no steps"],
  ['{"path":null}', {}, "holds no path"],
  ["digraph run {", {}, "--pathshape=linear"],
  ['{"path":["start","bad",["there","back"]]}', { property: "quasi-live" }, 'not for "quasi-live"'],
] as const)("gives no verdict on %j with %j", async (path, options, message) => {
  expect((await explainingTrap(path, options)).error.message).toContain(message);
});

test("a signal cancels a running check", async () => {
  const endless = { name: "n.lola", content: "PLACE p, q; MARKING ; TRANSITION t CONSUME ; PRODUCE p: 1;" };
  const result = await check(endless, { formula: "EF p > 9000000000", signal: AbortSignal.timeout(100) });
  expect(result).toMatchObject({ verdict: "unknown", stoppedBy: "signal" });
});

test("finds two tokens that met on the way and parted again", async () => {
  const content = model.content.replace("m, o;", "m, o, out;") + "TRANSITION leave CONSUME m: 1; PRODUCE out: 1;";
  const path = { name: "p.txt", content: "fork try left work right end leave".replaceAll(" ", "\n") };
  expect(await explain({ ...model, content }, path)).toMatchObject({
    verdict: "violated",
    findings: [{ kind: "lack-of-synchronization", marking: { m: 2 } }],
  });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import {
  catching,
  findingsOf,
  KEY,
  links,
  log,
  processOf,
  randomProcess,
  repliesOf,
  REPLY,
  replying,
  sequence,
  source,
  START,
  target,
  THROW,
} from "../../support/bpel.js";
import { check } from "../../../src/tasks/check/check.js";

const tell = (name: string) =>
  `<receive name="${name}" partnerLink="me" operation="tell" variable="got">${KEY}</receive>`;
const risk = (name: string) =>
  `<invoke name="${name}" partnerLink="you" operation="risk" inputVariable="in" outputVariable="got"/>`;
const maybe = (activity: string, condition = "$in.n = 1") =>
  `<if name="If"><condition>${condition}</condition>${activity}</if>`;
const rounds = (first: string, last: string, branches: string) =>
  `<forEach name="F" counterName="i" parallel="no"><startCounterValue>${first}</startCounterValue><finalCounterValue>${last}</finalCounterValue>
   <completionCondition><branches>${branches}</branches></completionCondition><scope name="S"><empty/></scope></forEach>`;
const summary = async (process: any) =>
  (await findingsOf(process)).map(({ kind, elements }) => `${kind} ${elements[0]}`);
const twoWays = (one: string, other: string) =>
  `<flow>${links("x", "y", "z")}<empty><sources><source linkName="x"><transitionCondition>${one}</transitionCondition></source>
   <source linkName="y"><transitionCondition>${other}</transitionCondition></source></sources></empty>
   <empty suppressJoinFailure="yes">${target("y")}${source("z")}</empty>
   <empty name="J"><targets><target linkName="x"/><target linkName="z"/></targets></empty></flow>`;

test.each<[string, string, string[]]>([
  ["a sound process", sequence(catching("<empty/>", risk("R")), tell("A"), tell("B")), []],
  ["more branches than rounds", maybe(rounds("1", "2", "3")), ["uncaught-fault F", "dead-transition S"]],
  ["a negative counter", maybe(rounds("-1", "2", "1")), ["uncaught-fault F", "dead-transition S"]],
  ["as many branches as rounds", rounds("1", "2", "2"), []],
  ["a declared fault", risk("R"), ["uncaught-fault R"]],
  ["a rethrown fault", catching("<rethrow/>", maybe('<throw name="T" faultName="t:x"/>')), ["uncaught-fault T"]],
  ["links that may both be false", twoWays("$in.n > 1", "$in.n &lt; 1"), ["uncaught-fault J"]],
  ["links with opposite conditions", twoWays("$in.n > 1", "$in.n &lt;= 1"), []],
  ["an exit before the reply", maybe("<exit/>"), ["missing-reply Start"]],
  ["a second reply", maybe(REPLY), ["missing-request reply@2"]],
  ["conflicting receives", `<flow>${tell("A")}${tell("B")}</flow>`, ["conflicting-receive B"]],
  [
    "receives that a link orders",
    `<flow>${links("l")}${tell("A").replace("><c", `>${source("l")}<c`)}${tell("B").replace("><c", `>${target("l")}<c`)}</flow>`,
    [],
  ],
  ["a constant condition", maybe('<sequence name="S"><empty/></sequence>', "1 + 1 = 3"), ["dead-transition S"]],
  ["an endless loop", maybe('<while name="W"><condition>true()</condition><empty/></while>'), ["livelock W"]],
  [
    "a handler for bad data can run, and one for a fault that nothing raises cannot",
    `<scope><faultHandlers><catch faultName="b:selectionFailure"><empty/></catch><catch faultName="t:x"><empty name="X"/></catch></faultHandlers>${log("a")}</scope>`,
    ["dead-transition X"],
  ],
  [
    "an isolated scope that waits for one which it keeps out",
    `<flow>${links("l")}<scope isolated="yes">${log("a", target("l")).replace("<assign", '<assign name="A"')}</scope><scope isolated="yes">${log("b", source("l"))}</scope></flow>`,
    ["deadlock A"],
  ],
])("%s", async (_, activity, findings) => {
  expect((await summary(replying(activity))).map((text) => text.replace(/:\d+$/, ""))).toEqual(findings);
});

test("a compensation handler may give the reply", async () => {
  const body = sequence(START, `<scope><compensationHandler>${REPLY}</compensationHandler><empty/></scope>`, THROW);
  expect(await summary(processOf(catching("<compensate/>", body)))).toEqual([]);
});

test("the essential path has the one decision that matters, with its line", async () => {
  const [{ explanation, witness, message }] = await findingsOf(
    replying("<if><condition>string-length($in.n) = 2</condition><empty/></if>\n", maybe('\n<exit name="Quit"/>')),
  );
  expect(message).toBe('"Quit" (line 4) can end the process with no reply to the request "start" of "Start" (line 2)');
  expect(explanation.forced).toBe(true);
  expect(explanation.steps.filter(({ role }: any) => role === "cause")).toMatchObject([
    { transition: "If", line: 3, name: "$in.n = 1 is true (line 3)" },
  ]);
  for (const { transition, event } of explanation.steps) expect(witness[event]).toBe(transition);
});

test("an earlier condition whose other answer rules the fault out is a cause too", async () => {
  const [{ explanation }] = await findingsOf(
    replying("<if><condition>$in.n = 2</condition><empty/></if>", maybe("<exit/>")),
  );
  const causes = explanation.steps.filter(({ role }: any) => role === "cause").map(({ name }: any) => name);
  expect(causes).toEqual(["$in.n = 2 is false (line 2)", "$in.n = 1 is true (line 2)"]);
});

test("a flow of invokes that may each fail takes few states", async () => {
  const flow = `<flow>${Array.from({ length: 40 }, (_, index) => risk(`R${index}`)).join("")}</flow>`;
  const result: any = await check(replying(catching("<empty/>", flow)));
  expect(result.verdict).toBe("holds");
  expect(result.stats.states).toBeLessThan(5000);
});

const RUNS = Number(process.env.BPEL_RUNS ?? 40);

test(
  "reduction changes no finding and no outcome, and check foresees what runs do",
  { timeout: RUNS * 1000 },
  async () => {
    const stubs = [
      { operation: "risk", input: 2, fault: "bad" },
      { operation: "risk", echo: true },
    ];
    const kinds = (findings: any[]) =>
      findings.filter(({ kind }) => kind === "dead-transition").map(({ elements }) => elements[0]);
    await fc.assert(
      fc.asyncProperty(randomProcess, async (process) => {
        const [findings, plain] = [await findingsOf(process), await findingsOf(process, { reduce: false })];
        const isFaulty = (all: any[]) => all.length > kinds(all).length;
        expect([kinds(findings), isFaulty(findings)]).toEqual([kinds(plain), isFaulty(plain)]);
        expect(findings.map(({ kind }) => kind)).not.toContain("deadlock");
        for (const input of [1, 2]) {
          const replies = await repliesOf(process, input, { stubs });
          expect(replies).toEqual(await repliesOf(process, input, { stubs, reduce: false }));
          expect(replies).not.toContain("!undefined");
          if (!isFaulty(findings)) expect(replies.filter((reply: string) => reply.startsWith("!"))).toEqual([]);
        }
      }),
      { seed: 5, numRuns: RUNS, endOnFailure: true },
    );
  },
);

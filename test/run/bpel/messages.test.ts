import { expect, test } from "vitest";
import { run } from "../../../src/tasks/run/run.js";
import {
  catching,
  KEY,
  log,
  outcomesOf,
  processOf,
  repliesOf,
  REPLY,
  replying,
  sequence,
  set,
  START,
  wait,
} from "../../support/bpel.js";

const ASK = `<receive partnerLink="me" operation="ask" variable="got">${KEY}</receive>`;
const ANSWER = '<reply partnerLink="me" operation="ask" variable="out"/>';
const RISK = '<invoke name="Risk" partnerLink="you" operation="risk" inputVariable="in" outputVariable="got"/>';
const start = (input: number) => ({ send: "start", input });
const ask = (input: number) => ({ send: "ask", input });

test("correlation finds each message its instance", async () => {
  const process = processOf(sequence(START, set("$in.n"), REPLY, ASK, log("!"), ANSWER));
  const [outcome] = await outcomesOf(process, [start(1), start(2), start(3), ask(2), ask(9), ask(3), start(4), ask(1)]);
  expect(outcome.map(({ reply }: any) => reply)).toEqual(["1", "2", "3", "2!", undefined, "3!", "4", "1!"]);
});

test("a message at a deadline may win or lose", async () => {
  const pick = `<pick><onMessage partnerLink="me" operation="tell" variable="got">${KEY}${set("'told'")}</onMessage>
    <onAlarm><for>'PT2S'</for>${set("'late'")}</onAlarm></pick>`;
  const process = processOf(sequence(START, set("''"), REPLY, pick, ASK, ANSWER));
  const after = async (waitMs: number) =>
    (await outcomesOf(process, [start(1), { waitMs }, { send: "tell", input: 1 }, ask(1)])).map(
      (outcome: any) => outcome[3].reply,
    );
  expect([await after(1999), await after(2000), await after(2001)]).toEqual([["told"], ["late", "told"], ["late"]]);
});

test("an event handler takes several requests at one time", async () => {
  const handler = `<onEvent partnerLink="me" operation="tell" variable="v" messageType="t:Number">${KEY}<scope>${sequence(log("("), wait(5), log(")"))}</scope></onEvent>`;
  const tell = { send: "tell", input: 1 };
  const process = replying(`<scope><eventHandlers>${handler}</eventHandlers>${wait(1)}</scope>`);
  const outcomes = await outcomesOf(process, [start(1), tell, tell, tell]);
  expect(outcomes.map(([{ reply }]: any) => reply)).toEqual(["", "((()))"]);
});

test("the first stub that matches answers, and its fault reaches the caller with its data", async () => {
  const stubs = [
    { operation: "risk", input: 2, fault: "bad", faultData: 5 },
    { operation: "risk", echo: true },
  ];
  expect(await outcomesOf(replying(RISK, log("$got.n")), [start(1), start(2)], { stubs })).toEqual([
    [{ reply: "1" }, { fault: "bad", faultData: 5 }],
  ]);
});

test("a handler of missingReply may still reply", async () => {
  expect(await repliesOf(processOf(START))).toEqual(["!missingReply"]);
  expect(
    await repliesOf(
      processOf(START, `<faultHandlers><catchAll>${sequence(set("'late'"), REPLY)}</catchAll></faultHandlers>`),
    ),
  ).toEqual(["late"]);
});

test("events have their causes, and instances do not cause each other", async () => {
  const flow = `<flow name="F"><empty name="A"/><wait name="B"><for>'PT1S'</for></wait></flow>`;
  const { events, lines }: any = await run(replying(flow), { scenario: { steps: [start(1), start(2)] } });
  const causes = (label: string, instance = 1) =>
    events
      .find((event: any) => event.label === label && event.instance === instance)
      .causes.map((id: number) => events[id].label);
  expect([causes("A"), causes("B"), causes("end of F")]).toEqual([["F"], ["F"], ["A", "B"]]);
  expect(causes("Start", 2)).toEqual(["the scenario sends start 2"]);
  expect(events.at(-1)).toMatchObject({ time: 2000, instance: 2, line: 2 });
  expect(lines).toEqual(['start: reply ""', 'start: reply ""']);
});

test("a message that nothing takes, and a receive that nothing reaches, are told", async () => {
  const { notes }: any = await run(replying(ASK, ANSWER), { scenario: { steps: [start(1), ask(2)] } });
  expect(notes).toEqual([
    "No instance took the message of step 2.",
    'At the end, "receive ask" (line 2) still waited for a message.',
  ]);
});

test("a run without an end stops at its budget, and keeps its beginning", async () => {
  const loop = replying(catching("<empty/>", `<while><condition>true()</condition><empty/></while>`));
  const result: any = await run(loop, { timeout: 0.3, scenario: { steps: [start(1)] } });
  expect(result).toMatchObject({ verdict: "unknown", stoppedBy: "time" });
  expect(result.events[1].label).toBe("Start");
});

test.each([
  [
    { steps: [{ send: "strat" }] },
    'steps[0].send names "strat", which the process never receives. Did you mean "start"?',
  ],
  [{ steps: [{ send: "start", imput: 1 }] }, 'steps[0].imput is not known. Did you mean "input"?'],
  [{ steps: [{ waitMs: -1 }] }, "steps[0].waitMs must not be negative."],
  [{ steps: [{}] }, 'steps[0] needs either "send" or "waitMs".'],
  [{ steps: [start(1)], stubs: [{ echo: true }] }, "stubs[0].operation is missing."],
  [{ steps: [{ send: "start", input: "<a><b></a>" }] }, "steps[0].input is not well-formed XML"],
  [{ steps: [start(1)] }, 'No stub of the scenario answers "risk" with the input 1.'],
  [{}, "The process starts with a message."],
])("the scenario %j is refused", async (scenario: any, message) => {
  expect(((await run(replying(RISK), { scenario })) as any).error.message).toContain(message);
});

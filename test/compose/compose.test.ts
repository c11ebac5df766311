import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compose, type ComposeOptions } from "../../src/tasks/compose/compose.js";
import { whynet } from "../support/cli.js";
import { composed } from "../support/compositions.js";

const DAY = 86_400;
const example = (name: string): string => readFileSync(`nets/${name}.proc`, "utf8");
const file = (name: string, content: string) => ({ name, content });

async function errorOf(text: string, options: ComposeOptions = {}, name = "test.proc") {
  return ((await compose(file(name, text), options)) as any).error;
}

describe("the examples", () => {
  test.each([
    ["travel-agency", "synchronous"],
    ["crossing-cancel", "ordered"],
    ["two-suppliers", "pairwise"],
    ["travel-cancellation/agency", "ordered"],
  ])("%s holds under %s", async (name, model) => {
    expect(await composed(example(name))).toMatchObject({
      verdict: "holds",
      communication: { model, adequate: true, bounded: true },
      findings: [],
    });
  });

  test("a model that is not adequate shows a false deadlock, and a run that it misses", async () => {
    const { findings, communication } = await composed(example("two-suppliers"), { communication: "ordered" });
    expect(findings).toMatchObject([
      { kind: "deadlock", queues: [{ name: "to Agency", messages: ["room", "flight"] }] },
    ]);
    expect(findings[0].explanation.steps.find(({ role }) => role === "origin")!.name).toBe(
      "Hotel: send room to Agency",
    );
    expect(communication).toMatchObject({
      adequate: false,
      missed: { blocked: [{ name: "receive flight from Airline" }] },
    });
  });

  test("the permit is late, and in time with an earlier deadline", async () => {
    const { properties, measures, findings } = await composed(example("permit"));
    expect(properties.calledInTime.verdict).toBe("violated");
    expect(findings[0].chart.find(({ name }) => name === "mark call")!.time).toBeGreaterThan(30 * DAY);
    expect(measures).toMatchObject({
      untilCall: { min: 7 * DAY, max: 35 * DAY },
      untilConference: { min: 17 * DAY, max: 45 * DAY },
    });
    expect(measures.untilCall.maxWitness!.chart.at(-1)).toMatchObject({ name: "mark call", time: 35 * DAY });
    expect((await composed(example("permit").replace("after 20", "after 15"))).verdict).toBe("holds");
  });

  test("neither the unit nor one short wait makes the search long", async () => {
    const days = await composed(example("permit"));
    const inSeconds = example("permit").replace(/[\d.]+ days/g, (time) =>
      time.replace(/\d+/g, (n) => `${Number(n) * DAY}`).replace("days", "seconds"),
    );
    const seconds = await composed(inSeconds);
    expect([seconds.stats.states, seconds.measures.untilCall.max]).toEqual([days.stats.states, 35 * DAY]);
    const odd = await composed(example("permit").replace("mark registration", "mark registration; wait 1 second"));
    expect(odd.measures.untilCall.max).toBe(35 * DAY + 1);
    expect(odd.stats.states).toBeLessThan(2 * days.stats.states);
  });

  test("the command sets its exit code", () => {
    const { status, results } = whynet(
      "compose",
      "nets/crossing-cancel.proc",
      "--communication",
      "synchronous",
      "--json",
    );
    expect([status, results[0].findings[0].kind]).toEqual([1, "deadlock"]);
  });
});

describe("findings", () => {
  test("a deadlock names the decision that forces it", async () => {
    const { findings } = await composed(`
      process A { choose { skip } or { skip }
        choose { send m to B } or { skip } }
      process B { receive m from A }`);
    expect(findings).toMatchObject([{ kind: "deadlock", message: 'B waits for "m" from A, which has ended' }]);
    const { steps, forced } = findings[0].explanation;
    expect([forced, steps.filter(({ role }) => role === "cause").map(({ line }) => line)]).toEqual([true, [3]]);
  });

  test("a message that nobody receives is a warning and an orphan", async () => {
    const result = await composed(
      "process A { send order(1 + 2) to B }\nprocess B { pick { on ordr from A {} after 1 day {} } }",
    );
    expect(result.warnings.map(({ line }) => line)).toEqual([1, 2]);
    expect(result.warnings[0].message).toContain('Did you mean "ordr"?');
    expect(result.findings).toMatchObject([{ kind: "orphan-message", queues: [{ messages: ["order(3)"] }] }]);
  });

  test("a loop that cannot be left is a livelock, and one that fills a queue is unbounded", async () => {
    const pingPong =
      "process A { while true { send a to B; receive b from B } } process B { while true { receive a from A; send b to A } }";
    expect((await composed(pingPong)).findings).toMatchObject([{ kind: "livelock", loop: expect.any(Number) }]);
    const flood = await composed(
      "process A { while true { send a to B } } process B { while true { receive a from A } }",
    );
    expect(flood).toMatchObject({
      verdict: "violated",
      communication: { bounded: false },
      findings: [{ kind: "unbounded-queue" }],
    });
  });

  test("a counted loop is bounded", async () => {
    const loop = (step: string): string => `{ i = 0; while i < 20 { ${step}; i = i + 1 } }`;
    expect((await composed(`process A ${loop("send a to B")} process B ${loop("receive a from A")}`)).verdict).toBe(
      "holds",
    );
  });

  test("values that overtake each other need the unordered model", async () => {
    const text = `process A { send m(1) to B; send m(2) to B } process B { receive m(x) from A; receive m(y) from A }
      assert inOrder: G (done(B) implies x < y)`;
    expect(await composed(text)).toMatchObject({ verdict: "violated", communication: { model: "unordered" } });
    expect((await composed(text, { communication: "pairwise" })).verdict).toBe("holds");
    const unknown =
      "process A(a, b) { send m(a) to B; send m(b) to B } process B { receive m(x) from A; receive m(y) from A }";
    expect((await composed(unknown)).communication!.model).toBe("unordered");
  });

  test("running out of time is no verdict", async () => {
    expect(await composed(example("permit"), { timeout: 1e-6 })).toMatchObject({
      verdict: "unknown",
      stoppedBy: "time",
    });
  });
});

describe("time", () => {
  test("a message at the deadline may win or lose, and an earlier one wins", async () => {
    const text = (days: number): string => `process A { wait ${days} days; send m to B }
      process B { pick { on m from A { mark won } after 2 days { mark lost; receive m from A } } }
      possible wins: F won
      possible loses: F lost`;
    const verdicts = async (days: number) =>
      Object.values((await composed(text(days))).properties).map(({ verdict }) => verdict);
    expect([await verdicts(1), await verdicts(2), await verdicts(3)]).toEqual([
      ["holds", "violated"],
      ["holds", "holds"],
      ["violated", "holds"],
    ]);
  });

  test("a loop that takes time leaves no greatest time", async () => {
    const { measures } =
      await composed(`process A { mark a; more = true; while more { wait 1 hour; choose { more = false } or {} } mark b }
      measure forth: from a to b
      measure back: from b to a`);
    expect(measures).toMatchObject({ forth: { min: 3600, max: null }, back: { min: null, max: null } });
  });

  test("a loop that only some phases of its timers can leave is a livelock", async () => {
    const periodic = `
      process A { work 0..1 days; more = true
        while more { wait 4 days; send ping to B; pick { on stop from B { more = false } on goOn from B {} } } }
      process B { more = true; wait 4 days
        while more { pick { on ping from A { send stop to A; more = false } after 0 days {
          parallel { receive ping from A; send goOn to A } and { wait 4 days } } } } }`;
    expect((await composed(periodic)).findings.map(({ kind }) => kind)).toEqual(["livelock"]);
    expect((await composed(periodic.replace("0..1", "0"))).verdict).toBe("holds");
  });

  test("time goes on in a deadlock, and stops at the end", async () => {
    const late = "assert soon: len <= 3 days";
    expect((await composed(`process A { wait 3 days } ${late}`)).verdict).toBe("holds");
    expect((await composed(`process A { receive m from A } ${late}`)).properties.soon.verdict).toBe("violated");
  });
});

describe("charts", () => {
  const verdictOf = async (mode: string, body: string) =>
    (await composed(example("crossing-cancel"), { [mode]: [file("chart.mmd", `sequenceDiagram\n${body}`)] })).properties
      .chart.verdict;

  test.each([
    ["must", "Customer->>Agency: order", "holds"],
    ["must", "Agency-->>Customer: tickets", "violated"],
    ["must", "alt booked\nAgency->>Customer: tickets\nelse\nAgency-)Customer: cancelled\nend", "holds"],
    ["may", "actor C as Customer\nC->>+Agency: cancel(now)\nNote over C: waits\nAgency->>C: tooLate", "holds"],
    ["may", "Agency->>Customer: tickets\nCustomer->>Agency: cancel", "violated"],
    ["never", "Agency->>Customer: cancelled\nAgency->>Customer: tickets", "holds"],
    ["never", "Customer->>Agency: cancel", "violated"],
  ])("%s %j", async (mode, body, verdict) => expect(await verdictOf(mode, body)).toBe(verdict));

  test.each([
    ["Customer->>Agency: ordr", 'Did you mean "order"?'],
    ["Custmer->>Agency: order", 'Did you mean "Customer"?'],
    ["loop daily", '"loop" is not supported'],
    ["alt a\nCustomer->>Agency: order", 'has no "end"'],
  ])("%j is refused", async (body, words) => {
    const error = await errorOf(example("crossing-cancel"), { must: [file("chart.mmd", `sequenceDiagram\n${body}`)] });
    expect(error).toMatchObject({ file: "chart.mmd", line: 2, message: expect.stringContaining(words) });
  });
});

describe("files of queues", () => {
  const queues = (...list: object[]) => ({
    communication: file("queues.json", JSON.stringify({ queues: list }, null, 1)),
  });

  test("a queue of its own for one message is enough", async () => {
    const result = await composed(
      example("two-suppliers"),
      queues({ messages: ["room"], bound: 1 }, { messages: ["*"], ordered: false }),
    );
    expect(result).toMatchObject({ verdict: "holds", communication: { model: "queues.json", adequate: true } });
  });

  test.each([
    [{ messages: ["rom"] }, 'Did you mean "room"?'],
    [{ messages: ["room"] }, "No queue takes"],
    [{ messages: ["*"], bound: 0 }, "queues.0.bound must be at least 1"],
    [{ messages: ["*"], size: 2 }, "queues.0.size is not known"],
  ])("%j is refused", async (queue, words) => {
    expect(await errorOf(example("two-suppliers"), queues(queue))).toMatchObject({
      file: "queues.json",
      message: expect.stringContaining(words),
    });
  });
});

test("both formats of machines give one answer", async () => {
  const types = "-- both send twice first\nA: rec x . B!a; B!a; B?b; B?b; x\nB: rec y . A!b; A!b; A?a; A?a; y";
  const block = (peer: number, own: string, other: string): string =>
    `.outputs\n.state graph\nq0 ${peer} ! ${own} q1\nq1 ${peer} ! ${own} q2\nq2 ${peer} ? ${other} q3\nq3 ${peer} ? ${other} q0\n.marking q0\n.end\n`;
  for (const text of [types, block(1, "a", "b") + block(0, "b", "a")]) {
    for (const [bound, fits] of [
      [1, false],
      [2, true],
    ] as const) {
      const { compatibility } = await composed(text, { communication: "pairwise", bound }, "machines.txt");
      expect(compatibility).toEqual({ safe: fits, exhaustive: fits });
    }
  }
});

test.each([
  ["process A {\n send m to Bb }\nprocess B {}", 'There is no process "Bb". Did you mean "B"?'],
  ["process A {\n wait 5..2 days }", "ends before it starts"],
  ["process A { send m to B } process B {\n receive m(x) from A }", "takes more values"],
  ["process A { mark call }\nassert p: F cal", 'Did you mean "call"?'],
  ["process A { send m to A; receive m from A }\nassert p: F m", "write sent(m)"],
  ["process A { mark a }\nassert p: G (len < 3 days)", "not a statement about an interval"],
  ["process A { mark a }\nassert p: [a] ^ len < 3", "has a unit"],
  ["process A { x = 1 }\nmeasure m: from x to done(A)", "between marks"],
  ["A: B!a; end\nB: C?a; end", 'There is no machine "C"', "machines.txt"],
  ["A: rec x . A!a;\ny", 'No "rec y"', "machines.txt"],
  [".outputs\nq0 1 send a q1", "Expected a move", "machines.txt"],
])("%j is refused at line 2", async (text, words, name = undefined) => {
  expect(await errorOf(text, {}, name)).toMatchObject({ line: 2, message: expect.stringContaining(words) });
});

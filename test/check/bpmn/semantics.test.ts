import { describe, expect, test } from "vitest";
import { SHAPES } from "../../support/bpmn-shapes.js";
import { brokenIn, checkSketch } from "../../support/bpmn.js";

const broken = async (text: string) => brokenIn(await checkSketch(text, { repairs: "none" }));

const PAID = "s:start>pay undo/compensate@pay..refund";

describe("readings", () => {
  test.each([
    ["start events are alternatives", "s:start>a>e:end t:start/timer>a", ""],
    ["without a start event, all that no flow enters starts", "a>j:and>e:end b>j", ""],
    ["beside a start event it does not", "s:start>e:end a>b", "alive"],
    ["a default flow goes alone", "s:start>o:or>*a>m:xor>e:end o>b>m", ""],
    ["conditional flows may go together", "s:start>t>?a>m:xor>e:end t>?b>m", "safe proper"],
    ["an end event counts per instance", "s:start>m:xor>w:sub { i:start>o:end } w>x:xor>e:end x>m", ""],
    ["a link leads to its namesake", "s:start>t:throw/link=L c:catch/link=L>a>e:end", ""],
    ["a link without one is stuck", "s:start>t:throw/link=L c:catch/link=M>a>e:end", "complete alive"],
    [
      "an error goes to the event that names it",
      "s:start>w:sub { i:start>f:end/error=A } w>x b/error@w>y n/error=A@w>z",
      "alive",
    ],
    ["an error that nothing catches ends the process", "s:start>w:sub { i:start>f:end/error } s>j:and w>j", ""],
    [
      "an escalation may leave its sub-process running",
      "s:start>w:sub { i:start>t:throw/escalation>a } w>j:and>e:end b/escalation@w!>j",
      "",
    ],
    ["or interrupt it", "s:start>w:sub { i:start>t:throw/escalation>a } b/escalation@w>e:end", "alive"],
    [
      "an inclusive join waits for an error yet to be thrown",
      "s:start>w:sub { i:start>a>f:end/error } s>j:or>e:end b/error@w>j",
      "",
    ],
    ["and for an activity whose boundary event came first", "s:start>a>j:or>b>e:end t/timer@a!>c>j", ""],
    [
      "or whose escalation did",
      "s:start>w:sub { i:start>x:xor>o:end x>t:throw/escalation>p:end } w>j:or>b>e:end n/escalation@w!>c>j",
      "",
    ],
    [
      "a signal reaches all that listen",
      "s:start>t:throw/signal=G s>c:catch/signal=G>j:and>e:end s>d:catch/signal=G>j",
      "",
    ],
    ["and is lost on those that come late", "s:start>t:throw/signal=G s>a>c:catch/signal=G>e:end", "complete"],
    ["a signal starts another process", "s:start>t:throw/signal=G | u:start/signal=G>a>e:end", ""],
    ["a signal interrupts at once", "s:start>w:sub { i:start>t:throw/signal=G>a } b/signal=G@w>e:end", "alive"],
    ["a signal that nothing throws comes from outside", "s:start>c:catch/signal=G>a", ""],
    [
      "an event-based gateway follows the message",
      "s:start>x:xor>a x>b | t:start>r:race>c:catch/message r>d:catch/message a~c b~d",
      "",
    ],
    [
      "an exclusive one does not",
      "s:start>x:xor>a x>b | t:start>r:xor>c:catch/message r>d:catch/message a~c b~d",
      "complete",
    ],
    ["a task sends before it waits", "s:start>ask | t:start/message>reply:end/message ask~t reply~ask", ""],
    ["each message starts an instance", "s:start>a:thrice | t:start/message>b>e:end a~t", ""],
    ["three instances send three messages", "s:start>a:thrice | t:start>b:thrice>c a~b", ""],
    ["a loop may ask for more messages than come", "s:start>a | t:start>b:loop a~b", "complete"],
    ["messages may pile up without harm", "s:start>a:loop | t:start/message>b>e:end a~t", ""],
    [
      "a fault behind many messages is found",
      "s:start>a:loop>z | t:start>r1>r2>r3>r4>r5>r6>r7>f:and>m:xor>e:end f>m a~r1",
      "safe proper",
    ],
    ["a call runs its process", "s:start>c:call=p1>a | t:start>x:xor>j:and x>j", "complete alive"],
    ["two calls do not mix", "s:start>c:call=p1>j:and s>d:call=p1>j | t:start>a>e:end", ""],
    ["a recursive call leaves the verdict open", "s:start>c:call=p0>e:end", "safe? complete? proper?"],
    ["but not about a fault before it", "s:start>x:xor>j:and>c:call=p0 x>j", "safe? complete proper? alive?"],
    ["compensation runs the handler of what has completed", `${PAID} pay>t:throw/compensate>e:end`, ""],
    ["and of nothing else", "s:start>t:throw/compensate>pay undo/compensate@pay..refund", "alive"],
    [
      "also from an interrupting event sub-process",
      `${PAID} pay>f:end/error h:handler { i:start/error>o:end/compensate }`,
      "",
    ],
    ["it reaches into a sub-process", `r:start>w:sub { ${PAID} } w>e:end/compensate`, ""],
    [
      "a cancelled transaction is compensated",
      `r:start>w:transaction { ${PAID} pay>x:xor>c:end/cancel x>o:end } b/cancel@w>a`,
      "",
    ],
    ["ad-hoc activities may be left out", "s:start>w:adHocSubProcess { a>c b } w>e:end", ""],
    ["a complex gateway joins as an inclusive one", "s:start>o:or>a>j:complexGateway>e:end o>b>j", ""],
    ["a loop that spawns tokens and has no exit", "s:start>m:xor>f:and>m f>e:end", "safe complete proper"],
    ["tokens that pile up need not reach an end twice", "s:start>m:xor>f:and>x:xor>m f>a x>o:end", "safe complete?"],
    ["with an exit, completion is left open", "s:start>m:xor>f:and>x:xor>m f>e:end x>o:end", "safe complete? proper"],
  ])("%s", async (_, text, expected) => expect(await broken(text)).toBe(expected));

  test("a message left in transit is told apart from the properties", async () => {
    const result = await checkSketch("s:start>a | t:start>r:race>c:catch/message r>d:catch/timer a~c");
    expect(result).toMatchObject({ verdict: "holds", messagesInTransit: ["a_c"], findings: [] });
  });

  test("a dead task is found in a sub-process that is left out", async () => {
    const { findings } = await checkSketch("s:start>o:or>a>j:or o>w:sub { i:start>b lost } w>j");
    expect(findings.map(({ elements }: any) => elements)).toEqual([["lost"]]);
  });

  test("too many unlike inclusive branches leave the verdict open, and say where", async () => {
    const branches = Array.from({ length: 11 }, (_, n) => `o>w${n}:sub { i${n}:start } w${n}>j`);
    const result = await checkSketch(`s:start>o:or j:or>e:end ${branches.join(" ")}`);
    expect(result).toMatchObject({ verdict: "unknown", stoppedBy: "bound" });
    expect(result.notes[0]).toMatch(/inclusive gateway after "S" \(line \d+\) combines more than 10/);
  });
});

describe("findings", () => {
  test("a deadlock inside a sub-process is told once, at its join", async () => {
    const { findings } = await checkSketch("s:start>w:sub { i:start>x:xor>a>j:and>o:end x>b>j } w>k:and s>k");
    expect(findings).toHaveLength(1);
    expect(findings[0]).toMatchObject({ kind: "deadlock", witness: ["s", "w", "i", "x", "a"] });
    expect(findings[0].elements[0]).toBe("j");
    expect(findings[0].marking).toEqual({ w: 1, f4: 1, f9: 1 });
    expect(findings[0].message).toBe(
      'The parallel gateway before "O" waits for ever for a token from "B", because the exclusive gateway after "I" takes only the flow to "A"',
    );
  });

  test("two tokens inside a sub-process are traced to their fork", async () => {
    const { findings } = await checkSketch("s:start>w:sub { i:start>f:and>a>m:xor>o:end f>b>m } t/timer@w");
    expect(findings.map(({ kind }: any) => kind)).toEqual(["lack-of-synchronization", "improper-completion"]);
    for (const { message } of findings)
      expect(message).toContain('from the parallel gateway after "I" meet at the exclusive gateway before "O"');
  });

  test("--keep shows a step, also on a branch that could be left out", async () => {
    const text = "s:start>o:or>a>j:or>x:xor>k:and x>k o>b>j";
    const steps = async (keep: string[]) =>
      (await checkSketch(text, { keep })).findings[0].explanation.steps.map((step: any) => step.transition);
    expect(await steps([])).not.toContain("a");
    expect(await steps(["A"])).toContain("a");
  });

  test.each([
    ["safe", "s:start>x:xor>j:and x>j", "holds"],
    ["safe", "s:start>f:and>m:xor>e:end f>m", "violated"],
    ["deadlock", "s:start>x:xor>j:and x>j", "violated"],
    ["deadlock", "s:start>f:and>m:xor>e:end f>m", "holds"],
    ["deadlock", "s:start>a>b>a", "holds"],
    ["bounded", "s:start>m:xor>f:and>m f>e:end", "violated"],
  ] as const)("--property %s of %s", async (property, text, verdict) => {
    expect((await checkSketch(text, { property })).verdict).toBe(verdict);
  });

  test("a formula names flows and end events", async () => {
    const text = "s:start>x:xor>a>e:end x>b>o:end";
    expect((await checkSketch(text, { formula: "EF (e = 1 AND o = 1)" })).verdict).toBe("violated");
    expect((await checkSketch(text, { formula: "EF f3 = 1" })).findings[0].witness).toEqual(["s", "x", "a"]);
  });
});

test.each(Object.entries(SHAPES).filter(([name]) => name.startsWith("50 ")))(
  "%s stays small",
  async (_, [text, verdict]) => {
    const result = await checkSketch(text, { repairs: "none" });
    expect(result.verdict).toBe(verdict);
    expect(result.stats.states).toBeLessThan(verdict === "holds" ? 400 : 10_000);
  },
);

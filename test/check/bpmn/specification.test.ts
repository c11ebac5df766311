import { describe, expect, test } from "vitest";
import { check } from "../../../src/tasks/check/check.js";
import { bpmnOf } from "../../support/bpmn-sketch.js";
import { brokenIn } from "../../support/bpmn.js";
import { fuzz } from "../../support/fuzz.js";

type Change = (text: string) => string;

const set =
  (id: string, attributes: string): Change =>
  (text) =>
    text.replace(` id="${id}"`, `$& ${attributes}`);
const add =
  (id: string, content: string): Change =>
  (text) =>
    text.replace(new RegExp(` id="${id}"[^>]*>`), (tag) => tag + content);
const swap =
  (from: string, to: string): Change =>
  (text) =>
    text.replace(from, to);
const declare = (content: string) => swap("<process", `${content}<process`);
const instances = (content: string, attributes = "") =>
  `<multiInstanceLoopCharacteristics ${attributes}>${content}</multiInstanceLoopCharacteristics>`;
const cycle = (text: string) =>
  swap("<timerEventDefinition/>", `<timerEventDefinition><timeCycle>${text}</timeCycle></timerEventDefinition>`);

async function checked(sketch: string, ...changes: Change[]): Promise<any> {
  const content = changes.reduce((text, change) => change(text), bpmnOf(sketch));
  return check({ name: "model.bpmn", content }, { repairs: "none" });
}

const OPEN = "safe? complete? proper?";
const TWO = "<loopCardinality>2</loopCardinality>";
const CATCHING = "s:start>w:sub { i:start>v:sub { k:start>f:end/error=A } n/error=B@v>near } g/error=A@w>far";
const EITHER = "s:start>x:xor>a x>b x>n | r:race>c:catch/message r>d:catch/message";
const UNDOING = "s:start>pay>t:throw/compensate>go undo/compensate@pay..refund | r:start/message>back go~r back~refund";

test.each<[string, string, Change[], string]>([
  ["a startQuantity waits for its tokens", "s:start>a>e:end", [set("a", 'startQuantity="2"')], "complete alive"],
  ["and joins them", "s:start>f:and>a>e:end f>a", [set("a", 'startQuantity=" 2 "')], ""],
  ["a completionQuantity doubles a token", "s:start>a>e:end", [set("a", 'completionQuantity="2"')], "safe proper"],
  ["a quantity of 0 was not entered", "s:start>a>e:end", [set("a", 'startQuantity="0"')], ""],
  [
    "a multiple event need not wait for its message",
    "s:start>x:xor>a x>b | t:start>c:catch/message a~c",
    [add("c", "<timerEventDefinition/>")],
    "",
  ],
  [
    "a parallel multiple event must",
    "s:start>x:xor>a x>b | t:start>c:catch/message a~c",
    [add("c", "<timerEventDefinition/>"), set("c", 'parallelMultiple="1"')],
    "complete",
  ],
  [
    "with a signal it is not followed",
    "s:start>t:throw/signal=G s>c:catch/signal=G",
    [add("c", "<timerEventDefinition/>"), set("c", 'parallelMultiple="true"')],
    OPEN,
  ],
  ["a timer cycle can fire again", "s:start>a>j:or>b t/timer@a!>j", [cycle("R/PT1H")], "safe"],
  ["unless it has one round", "s:start>a>j:or>b t/timer@a!>j", [cycle("R1/PT1H")], ""],
  ["a reminder that keeps to itself is harmless", "s:start>a>e:end t/timer@a!>remind>o:end", [cycle("R/PT1H")], ""],
  [
    "an event sub-process that sends may do so again",
    "s:start>a h:handler { i:start/message!>b } | t:start/message>c b~t",
    [],
    OPEN,
  ],
  ["compensation waits for its handler", UNDOING, [], "complete alive"],
  [
    "unless it is told not to",
    UNDOING,
    [
      swap(
        "<compensateEventDefinition/></intermediateThrow",
        '<compensateEventDefinition waitForCompletion="false"/></intermediateThrow',
      ),
    ],
    "",
  ],
  [
    "a link may name its source",
    "s:start>t:throw/link=L c:catch/link=M>a",
    [
      swap('name="L"', 'id="out" name="L"'),
      swap('name="M"/>', 'name="M"><source>tns:out</source></linkEventDefinition>'),
    ],
    "",
  ],
  [
    "terminateAll ends the process",
    "s:start>w:sub { i:start>k:end/terminate } w>a",
    [swap("<terminateEventDefinition", '$& flowable:terminateAll="true"')],
    "alive",
  ],
  [
    "Camunda 8 names the called process in an extension",
    "s:start>c:call>a | t:start>x:xor>j:and x>j",
    [add("c", '<extensionElements><zeebe:calledElement processId="p1"/></extensionElements>')],
    "complete alive",
  ],
  [
    "a process of an imported namespace is another",
    "s:start>c:call=p0",
    [swap('calledElement="', 'xmlns:o="urn:o" $&o:'), declare('<import namespace="urn:o"/>')],
    "",
  ],
  [
    "a parallel instantiating gateway waits for its first event",
    "s:start>x:xor>a>b x>n | r:race>c:catch/message r>d:catch/message a~c b~d",
    [set("r", 'instantiate="true" eventGatewayType="Parallel"')],
    "",
  ],
  [
    "and then for the others",
    `${EITHER} a~c b~d`,
    [set("r", 'instantiate="true" eventGatewayType="Parallel"')],
    "complete",
  ],
  ["an exclusive one does not", `${EITHER} a~c b~d`, [set("r", 'instantiate="true"')], ""],
  [
    "a loop may lead back to an instantiating event",
    "r:race>c:catch/message>x:xor>e:end x>c",
    [set("r", 'instantiate="true"')],
    "",
  ],
  [
    "a loop that tests first may be skipped",
    "s:start>w:sub { i:start>f:end/error } w>a",
    [add("w", '<standardLoopCharacteristics testBefore="true"/>')],
    "",
  ],
  [
    "parallel instances all send before they wait",
    "s:start>a | t:start>b>d a~b d~a",
    ["a", "b", "d"].map((id) => add(id, instances(TWO))),
    "",
  ],
  [
    "sequential ones do not",
    "s:start>a | t:start>b>d a~b d~a",
    ["a", "b", "d"].map((id) => add(id, instances(TWO, 'isSequential="true"'))),
    "complete alive",
  ],
  [
    "a completion condition may end instances early",
    "s:start>a | t:start>b a~b",
    [
      add("a", instances(`${TWO}<completionCondition>x</completionCondition>`, 'isSequential="true"')),
      add("b", instances(TWO)),
    ],
    "complete",
  ],
  [
    "an unknown number of senders leaves the verdict open",
    "s:start>a | t:start>b a~b",
    [add("a", instances(""))],
    OPEN,
  ],
  ["but not of silent instances", "s:start>a>e:end", [add("a", instances(""))], ""],
  [
    "an activation condition leaves it open",
    "s:start>f:and>j:complexGateway>e:end f>j",
    [add("j", "<activationCondition>n = 1</activationCondition>")],
    OPEN,
  ],
  ["so does an ad-hoc sender", "s:start>w:adHocSubProcess { a } | t:start/message>b a~t", [], OPEN],
  [
    "and a deadlock that a second instance might end",
    "s:start>a:thrice>b:thrice>c:thrice | t:start/message>d>g a~t d~b c~g",
    [],
    `${OPEN} alive?`,
  ],
])("%s", async (_, sketch, changes, expected) => expect(brokenIn(await checked(sketch, ...changes))).toBe(expected));

test("an error without a code catches any, and one with a code only its own", async () => {
  const reaches = async (code: string) => {
    const content = declare(`<error id="A" errorCode="1"/><error id="B" ${code}/>`)(bpmnOf(CATCHING));
    const { findings }: any = await check({ name: "model.bpmn", content }, { formula: "EF FIREABLE(far)" });
    return findings[0].witness;
  };
  expect(await reaches('errorCode="2"')).toContain("f");
  expect(await reaches("")).not.toContain("f");
});

test("an open verdict names the element and its line", async () => {
  expect(await checked("s:start>c:call=p0")).toMatchObject({
    verdict: "unknown",
    stoppedBy: "abstraction",
    notes: ['"C" (line 4) calls a process from within itself, which is not followed.'],
  });
});

describe("half-drawn diagrams", () => {
  test.each([
    ["s:start", ""],
    ["e:end", ""],
    ["a", ""],
    ["x:xor y:and z:or r:race", ""],
    ["s:start a", "alive"],
    ["s:start>x:xor j:and e:end", ""],
    ["s:start>r:race", ""],
    ["a>b>a", "alive"],
    ["s:start>w:sub>e:end", ""],
    ["s:start>w:sub { e:end }", ""],
    ["s:start>a t/timer@a u/error@a v/compensate@a", ""],
    ["s:start h:handler", ""],
    ["s:start h:handler { a }", "alive"],
    ["s:start>a | | t:start", ""],
    ["s:start>t:throw/link", "complete"],
    ["s:start>c:call>t:throw/compensate>e:end/cancel", ""],
  ])("%s", async (sketch, expected) => expect(brokenIn(await checked(sketch))).toBe(expected));
});

test("mutated files get an answer or a located error", async () => {
  const samples = [
    CATCHING,
    UNDOING,
    `${EITHER} a~c b~d`,
    "s:start>o:or>?a:loop>j:or>x:xor>?t:throw/link=L o>*b:thrice>j x>?k:and x>k c:catch/link=L>e:end/signal=G h:handler { i:start/signal=G!>g:call=p0 }",
  ].map(bpmnOf);
  const words = [
    'startQuantity="2"',
    'instantiate="true"',
    'isForCompensation="true"',
    "transaction",
    "adHocSubProcess",
    "complexGateway",
    "terminateEventDefinition",
    "${x &gt; 1}",
  ];
  const { answers } = await fuzz(samples, (content) => check({ name: "m.bpmn", content }, { timeout: 2 }), {
    runs: 200,
    words,
    unlocated: /is empty/,
  });
  expect(answers).toBeGreaterThan(0);
});

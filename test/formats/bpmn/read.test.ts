import { expect, test } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import { readBpmn } from "../../../src/formats/bpmn/read.js";
import { diagnose } from "../../../src/index.js";
import { check } from "../../../src/tasks/check/check.js";
import { convert } from "../../../src/tasks/convert/convert.js";
import { states } from "../../../src/tasks/states.js";
import { bpmnOf } from "../../support/bpmn-sketch.js";

const PLAIN = bpmnOf("s:start>task1>e:end");
const source = (content: string) => ({ name: "model.bpmn", content });

test.each([
  [
    PLAIN.replace('targetRef="task1"', 'targetRef="task2"'),
    /"f1" leads to "task2", which is not in the file. Did you mean "task1"/,
    6,
  ],
  [PLAIN.replace(' sourceRef="task1"', ""), /"f2" has no source/, 7],
  [PLAIN.replace('<endEvent id="e"', '<endEvent id="s"'), /"s" is used twice: here and in line 3/, 5],
  [
    PLAIN.replaceAll("<task ", "<choreographyTask ").replace("</task>", "</choreographyTask>"),
    /<choreographyTask> is not supported/,
    4,
  ],
  [PLAIN.replace("</endEvent>", "<magicEventDefinition/></endEvent>"), /<magicEventDefinition> is not supported/, 5],
  [PLAIN.replace("</process>", "<sequenceflow/></process>"), /<sequenceflow> .* Did you mean "sequenceFlow"/, 8],
  [PLAIN.replace("</process>", "<messageFlow/></process>"), /<messageFlow> is not supported in a process/, 8],
  [PLAIN.replace("</collaboration>", "<messageflow/></collaboration>"), /Did you mean "messageFlow"/, 9],
  [PLAIN.replace("</endEvent>", "<errorEventDefiniton/></endEvent>"), /Did you mean "errorEventDefinition"/, 5],
  [bpmnOf("s:start>a t/timer@gone"), /attached to "gone"/, 5],
  [bpmnOf("s:start | t:start>a>s"), /"f2" crosses the border/, 9],
  [bpmnOf("s:start>a a~nobody"), /message flow "a_nobody" leads to "nobody"/, 7],
  [bpmnOf("s:start>e:end>a"), /leaves the end event/, 7],
  ['<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p"/></definitions>', /no process/, 1],
])("bad input %# is named with its line", async (text, message, line) => {
  expect(await check(source(text))).toMatchObject({ error: { message: expect.stringMatching(message), line } });
});

test("prefixes, qualified references and foreign elements make no difference", async () => {
  const text = PLAIN.replace(/<(\/?)(?=\w)/g, "<$1b:")
    .replace("xmlns=", 'xmlns:x="urn:other" xmlns:b=')
    .replace('targetRef="e"', 'targetRef="tns:e"')
    .replace("</b:process>", '<x:task id="task1"/></b:process>');
  expect(await check(source(text))).toMatchObject({ verdict: "holds", net: { transitions: 3 } });
});

test("the four properties are null if the budget ends before they are asked", async () => {
  const { verdict, properties }: any = await check(source(PLAIN), { timeout: 1e-9 });
  expect([verdict, ...Object.values(properties)]).toEqual(["unknown", null, null, null, null]);
});

test("ids such as __proto__ are ordinary", async () => {
  const result: any = await check(source(bpmnOf("s:start>f:and>__proto__:end f>__proto__")));
  expect(Object.entries(result.findings[0].marking)).toEqual([["__proto__", 2]]);
});

test("conditions, timers, pools and message flows are kept", async () => {
  const text = bpmnOf("s:start>?t:catch/timer>a")
    .replace("<timerEventDefinition/>", "<timerEventDefinition><timeDuration>P2D</timeDuration></timerEventDefinition>")
    .replace(
      "</collaboration>",
      '<participant id="bank"/><messageFlow id="m" sourceRef="bank" targetRef="a"/></collaboration>',
    );
  const { bpmn } = await readBpmn(text, new Budget());
  expect(bpmn.nodes[1].triggers[0].expression).toEqual({ form: "timeDuration", text: "P2D" });
  expect(bpmn.nodes[1].incoming[0].condition).toBe("x");
  expect(bpmn.messageFlows[0].sourcePool).toBe(bpmn.pools[0]);
});

test("states and convert see the whole net", async () => {
  const model = source(bpmnOf("s:start>o:or>a>j:or>e:end o>b>j"));
  expect(await states(model)).toMatchObject({ states: "12" });
  const { content }: any = await convert(model, { to: "pnml" });
  expect(await states({ name: "model.pnml", content })).toMatchObject({ states: "12" });
});

test("diagnose blames the tasks whose data led to the error", async () => {
  const [result]: any[] = await diagnose("nets/parcel.bpmn", "nets/parcel.jsonl");
  expect(result.verdict).toBe("violated");
  expect(result.diagnoses.toSorted()).toEqual([["e1"], ["e3"]]);
});

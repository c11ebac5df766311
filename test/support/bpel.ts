import fc from "fast-check";
import { check } from "../../src/tasks/check/check.js";
import { run } from "../../src/tasks/run/run.js";

export const START = `<receive name="Start" partnerLink="me" operation="start" variable="in" createInstance="yes">
  <correlations><correlation set="key" initiate="yes"/></correlations></receive>`.replace("\n", "");
export const REPLY = '<reply partnerLink="me" operation="start" variable="out"/>';
export const KEY = '<correlations><correlation set="key" initiate="no"/></correlations>';

/** A process on bpel.wsdl whose activity starts in line 2. It has the variables `in` (a number), `out` (text) and `order`. */
export function processOf(activity: string, handlers = "") {
  const head = `<process name="P" targetNamespace="urn:p" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
    xmlns:b="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:t="urn:t" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
    <import namespace="urn:t" location="bpel.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
    <partnerLinks><partnerLink name="me" partnerLinkType="t:Link" myRole="role"/>
    <partnerLink name="you" partnerLinkType="t:Link" partnerRole="role"/></partnerLinks>
    <variables><variable name="in" messageType="t:Number"/><variable name="out" messageType="t:Text"/>
    <variable name="got" messageType="t:Number"/><variable name="order" messageType="t:Order"/></variables>
    <correlationSets><correlationSet name="key" properties="t:key"/></correlationSets>${handlers}`;
  return { name: "test/support/p.bpel", content: `${head.replaceAll("\n", "")}\n${activity}</process>` };
}

export const set = (value: string) => `<assign><copy><from>${value}</from><to>$out.s</to></copy></assign>`;
/** Appends to the text that is replied. */
export const log = (word: string, links = "") =>
  `<assign>${links}<copy><from>concat($out.s, ${word.startsWith("$") ? word : `'${word}'`})</from><to>$out.s</to></copy></assign>`;
export const wait = (seconds: number) => `<wait><for>'PT${seconds}S'</for></wait>`;
export const sequence = (...parts: string[]) => `<sequence>${parts.join("")}</sequence>`;
export const source = (link: string, condition?: string) =>
  `<sources><source linkName="${link}">${condition ? `<transitionCondition>${condition}</transitionCondition>` : ""}</source></sources>`;
export const target = (link: string) => `<targets><target linkName="${link}"/></targets>`;
export const links = (...names: string[]) => `<links>${names.map((name) => `<link name="${name}"/>`).join("")}</links>`;
export const catching = (handler: string, body: string) =>
  `<scope><faultHandlers><catchAll>${handler}</catchAll></faultHandlers>${body}</scope>`;
export const THROW = '<throw faultName="t:oops"/>';

/** Takes `start`, runs the activities and replies with what they have logged. */
export const replying = (...activities: string[]) => processOf(sequence(START, set("''"), ...activities, REPLY));

export async function outcomesOf(process: any, steps: any[] = [{ send: "start", input: 1 }], more: any = {}) {
  const { stubs, ...options } = more;
  const result: any = await run(process, { all: true, scenario: { steps, stubs }, ...options });
  if (result.error || result.verdict) throw new Error(result.error?.message ?? result.notes[0]);
  return result.outcomes
    .map((outcome: any) => JSON.stringify(outcome))
    .sort()
    .map((text: string) => JSON.parse(text));
}

/** The distinct replies to one `start`, or the faults in their place. */
export async function repliesOf(process: any, input = 1, more = {}) {
  const outcomes = await outcomesOf(process, [{ send: "start", input }], more);
  return outcomes.map(([{ reply, fault, exit }]: any) => reply ?? (exit ? "!exit" : `!${fault}`));
}

export async function findingsOf(process: any, options = {}) {
  const result: any = await check(process, options);
  if (result.error || result.verdict === "unknown") throw new Error(result.error?.message ?? result.notes[0]);
  return result.findings as any[];
}

/** Small processes with flows, links, faults, handlers, loops and timers, which keep the static rules. */
export const randomProcess = fc.infiniteStream(fc.noBias(fc.nat(9999))).map((stream) => {
  const choose = (count: number): number => stream.next().value % count;
  let names = 0;
  const activity = (depth: number, inHandler = false): string => {
    const inner = (): string => activity(depth - 1, inHandler);
    const condition = (): string =>
      `<condition>${["$in.n = 1", "string-length($out.s) > 1", "false()"][choose(3)]}</condition>`;
    const name = `n${names++}`;
    const leaves = [
      () => log(name),
      () => log(name),
      () => `<empty name="${name}"/>`,
      () => `<throw name="${name}" faultName="t:f${choose(2)}"/>`,
      () => `<invoke name="${name}" partnerLink="you" operation="risk" inputVariable="in" outputVariable="got"/>`,
      () => (choose(4) === 0 ? `<exit name="${name}"/>` : choose(3) === 0 ? REPLY : wait(choose(2))),
    ];
    const handler = (tag: string): string =>
      choose(2) ? `<${tag}>${sequence(activity(0, true), "<compensate/>")}</${tag}>` : "";
    const structures = [
      () => sequence(inner(), inner()),
      () => `<flow>${inner()}${inner()}</flow>`,
      () => `<if>${condition()}${inner()}<else>${inner()}</else></if>`,
      () =>
        `<flow suppressJoinFailure="${choose(2) ? "yes" : "no"}">${links(name)}<if>${condition()}<sequence>${source(name, "$in.n = 1")}${inner()}</sequence></if>` +
        `<sequence>${target(name)}${inner()}</sequence></flow>`,
      () => {
        const caught = choose(2) ? `<catch faultName="t:f0">${activity(depth - 1, true)}</catch>` : handler("catchAll");
        const alarm =
          choose(4) === 0
            ? `<eventHandlers><onAlarm><for>'PT1S'</for><scope>${activity(0)}</scope></onAlarm></eventHandlers>`
            : "";
        const handlers = `${caught && `<faultHandlers>${caught}</faultHandlers>`}${inHandler ? "" : handler("compensationHandler")}`;
        return `<scope name="${name}">${handlers}${handler("terminationHandler")}${alarm}${inner()}</scope>`;
      },
      () =>
        `<forEach counterName="${name}" parallel="${choose(2) ? "yes" : "no"}"><startCounterValue>1</startCounterValue><finalCounterValue>2</finalCounterValue>` +
        `${choose(2) ? "<completionCondition><branches>1</branches></completionCondition>" : ""}<scope>${activity(Math.min(1, depth - 1), inHandler)}</scope></forEach>`,
    ];
    const options = depth === 0 || choose(5) === 0 ? leaves : [...structures, structures[1], structures[4]];
    return options[choose(options.length)]();
  };
  const body = activity(3);
  return replying(choose(2) ? catching("<compensate/>", body) : body);
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { check } from "../../../src/tasks/check/check.js";
import { run } from "../../../src/tasks/run/run.js";
import { states } from "../../../src/tasks/states.js";
import { links, log, processOf, REPLY, replying, sequence, source, START, target } from "../../support/bpel.js";
import { scratchFolder } from "../../support/cli.js";

const WSDL = readFileSync("test/support/bpel.wsdl", "utf8");
const importing = (location: string) =>
  WSDL.replace("<types>", `<import namespace="urn:o" location="${location}"/><types>`);
const checkedWith = (files: Record<string, string>): Promise<any> =>
  check(`${scratchFolder({ "p.bpel": replying().content, ...files })}/p.bpel`);

test("a missing import is named with its line", async () => {
  const { error } = await checkedWith({ "bpl.wsdl": WSDL });
  expect(error).toMatchObject({
    line: 1,
    message: 'Cannot import "bpel.wsdl": there is no such file. Did you mean "bpl.wsdl"?',
  });
  expect((await checkedWith({ "bpel.wsdl": importing("gone.wsdl") })).error).toMatchObject({
    line: 4,
    file: expect.stringMatching(/bpel.wsdl$/),
  });
  expect((await checkedWith({ "bpel.wsdl/x": "" })).error.message).toContain("not a regular file");
});

test("files that import each other are read once, and an address is not fetched", async () => {
  const other =
    '<definitions targetNamespace="urn:o" xmlns="http://schemas.xmlsoap.org/wsdl/"><import namespace="urn:t" location="bpel.wsdl"/></definitions>';
  expect((await checkedWith({ "bpel.wsdl": importing("o.wsdl"), "o.wsdl": other })).verdict).toBe("holds");
  expect((await checkedWith({ "bpel.wsdl": importing("urn:elsewhere:o.wsdl") })).notes[0]).toContain("is not fetched");
});

test.each([
  ["<emty/>", "emty"],
  ['<switch><case condition="$in.n"><empty/></case></switch>', "Write it as <if>"],
  ["<empty><exit/></empty>", "holds no activities"],
  ["<scope><catchAll><empty/></catchAll><empty/></scope>", "belongs in <faultHandlers> or <invoke>"],
  ["<if><condition>$in.n</condition><empty/><else><empty/></else><else><exit/></else></if>", "only one <else>"],
  [log("$ot.s"), "ot"],
  [log("$out.t"), '"t"'],
  [`<flow>${links("l")}<empty>${source("l")}</empty></flow>`, '"l"'],
  [`<flow><empty>${target("k")}</empty></flow>`, '"k"'],
  ['<invoke partnerLink="you" operation="tel" inputVariable="in"/>', "tel"],
  ['<if><condition expressionLanguage="urn:java">x</condition><empty/></if>', "urn:java"],
  [`<if><condition>${"(".repeat(200)}1${")".repeat(200)}</condition><empty/></if>`, "brackets"],
])("%s is refused with its line", async (activity, word) => {
  const { error }: any = await check(replying("\n", activity));
  expect(error).toMatchObject({ line: 3, message: expect.stringContaining(word) });
});

test("BPEL4WS 1.1 finds its WSDL beside it, and has terminate, switch and forcedTermination", async () => {
  const append = (text: string) =>
    `<assign><copy><from expression="concat(b:getVariableData('out', 's'), '${text}')"/><to variable="out" part="s"/></copy></assign>`;
  const text = `<process name="Old" targetNamespace="urn:p" xmlns="http://schemas.xmlsoap.org/ws/2003/03/business-process/"
      xmlns:b="http://schemas.xmlsoap.org/ws/2003/03/business-process/" xmlns:t="urn:t">
    <partnerLinks><partnerLink name="me" partnerLinkType="t:Link" myRole="role"/></partnerLinks>
    <variables><variable name="in" messageType="t:Number"/><variable name="out" messageType="t:Text"/></variables>
    <faultHandlers><catchAll>${REPLY}</catchAll></faultHandlers>
    <sequence><receive partnerLink="me" portType="t:Port" operation="start" variable="in" createInstance="yes"/>
      <assign><copy><from>a</from><to variable="out" part="s"/></copy></assign>
      <switch><case condition="b:getVariableData('in', 'n') = 2"><terminate/></case><otherwise>${append("b")}</otherwise></switch>
      <flow><scope><faultHandlers><catch faultName="b:forcedTermination">${append("c")}</catch></faultHandlers><wait for="'PT9S'"/></scope>
        <sequence><wait for="'PT1S'"/><throw faultName="t:x"/></sequence></flow>
    </sequence></process>`;
  const steps = [1, 2].map((input) => ({ send: "start", input }));
  const result: any = await run(`${scratchFolder({ "p.bpel": text, "any.wsdl": WSDL })}/p.bpel`, {
    scenario: { steps },
  });
  expect(result.outcome).toEqual([{ reply: "abc" }, { exit: true }]);
});

test("an abstract process may hide what it likes", async () => {
  const content = `<process name="A" targetNamespace="urn:p" abstractProcessProfile="urn:x" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/abstract">
    <sequence><receive/><if><condition opaque="yes"/><opaqueActivity/></if><invoke partnerLink="##opaque"/></sequence></process>`;
  expect(await check({ name: "a.bpel", content })).toMatchObject({ verdict: "holds" });
});

test("the net has no state that its process has not", async () => {
  const count = async (...activities: string[]) =>
    Number(((await states(processOf(sequence(START, ...activities, REPLY)))) as any).states);
  expect(await count("<empty/>", "<empty/>")).toBe((await count()) + 2);
});

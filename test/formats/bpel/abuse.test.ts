import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { filesInMemory } from "../../../src/formats/files.js";
import { check } from "../../../src/tasks/check/check.js";
import { run } from "../../../src/tasks/run/run.js";
import { SCENARIO, times } from "../../support/bpel-shapes.js";
import { KEY, randomProcess, replying, set } from "../../support/bpel.js";
import { fuzz } from "../../support/fuzz.js";

const WSDL = readFileSync("test/support/bpel.wsdl", "utf8");
const XSD = "http://www.w3.org/2001/XMLSchema";
const folder = mkdtempSync(join(tmpdir(), "whynet-bpel-"));
const errorOf = async (result: Promise<any>) => (await result).error;

const schema = (content: string, namespace = 'targetNamespace="urn:s"') =>
  `<schema xmlns="${XSD}" ${namespace}>${content}</schema>`;
const importing = (location: string, activity = "") => {
  const extra = `<import namespace="urn:s" location="${location}" importType="${XSD}"/>`;
  return { name: join(folder, "p.bpel"), content: replying(activity).content.replace("<import", `${extra}$&`) };
};
const withWsdl = (more: Record<string, string>, wsdl = WSDL) =>
  filesInMemory(
    Object.fromEntries(
      Object.entries({ "bpel.wsdl": wsdl, ...more }).map(([name, text]) => [join(folder, name), text]),
    ),
  );

test("schemas that all include each other are read once each", async () => {
  const includes = times(200, (index) => `<include schemaLocation="./x/../s${index}.xsd"/>`);
  const files = withWsdl(Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`s${at}.xsd`, schema(includes)])));
  let reads = 0;
  const counting = { ...files, read: (path: string) => (reads++, files.read(path)) };
  expect(await check(importing("s0.xsd"), { files: counting })).toMatchObject({ verdict: "holds" });
  expect(reads).toBe(201);
});

test("a schema without a namespace joins each schema that includes it", async () => {
  const files = withWsdl({
    "s.xsd": schema('<import namespace="urn:o" schemaLocation="o.xsd"/><include schemaLocation="a.xsd"/>'),
    "o.xsd": schema('<include schemaLocation="a.xsd"/>', 'targetNamespace="urn:o"'),
    "a.xsd": schema('<include schemaLocation="b.xsd"/>', ""),
    "b.xsd": schema('<element name="e"/>', ""),
  });
  const using = '<scope><variables><variable xmlns:s="urn:s" name="v" element="s:e"/></variables><empty/></scope>';
  expect(await check(importing("s.xsd", using), { files })).toMatchObject({ verdict: "holds" });
});

test.skipIf(process.platform === "win32")("what is no regular file is refused at its import", async () => {
  execFileSync("mkfifo", [join(folder, "fifo")]);
  mkdirSync(join(folder, "folder"));
  for (const location of ["fifo", "folder", "/dev/zero"]) {
    const refused = { line: 1, message: expect.stringContaining(`"${location}": it is not a regular file`) };
    expect(await errorOf(check(importing(location)))).toMatchObject(refused);
    const program = { name: join(folder, "p.orc"), content: `include "${location}" 1` };
    expect(await errorOf(run(program))).toMatchObject(refused);
  }
});

test("an address stands for a file beside the process, and is never opened", async () => {
  const files = withWsdl({});
  const asked: string[] = [];
  const watching = { ...files, read: (path: string) => (asked.push(path), files.read(path)) };
  const result: any = await check(importing("http://example.invalid/s.xsd"), { files: watching });
  expect(result.notes[0]).toContain("is an address and is not fetched");
  expect(asked).toEqual([join(folder, "s.xsd"), join(folder, "bpel.wsdl")]);
});

const nested = (open: string, close: string, inner = "") => open.repeat(200_000) + inner + close.repeat(200_000);

test.each([
  ["elements", () => check(replying(nested("<sequence>", "</sequence>")))],
  ["brackets", () => check(replying(set(nested("(", ")", "1"))))],
  ["signs", () => check(replying(set(nested("-", "", "1"))))],
  ["operators", () => check(replying(set(nested("1+", "", "1"))))],
  [
    "schemas",
    () => check(importing("s.xsd"), { files: withWsdl({ "s.xsd": schema(nested("<choice>", "</choice>")) }) }),
  ],
  [
    "elements of a message",
    () => run(replying(), { scenario: { steps: [{ send: "start", input: nested("<a>", "</a>") }] } }),
  ],
  ["lists of a scenario", () => run(replying(), { scenario: { stubs: JSON.parse(nested("[", "]")) } })],
  ["brackets of Orc", () => run({ name: "p.orc", content: nested("(", ")", "1") })],
  ["signs of Orc", () => run({ name: "p.orc", content: nested("~", "", "true") })],
  ["comments of Orc", () => run({ name: "p.orc", content: nested("{-", "-}") + " (" })],
  ["declarations of Orc", () => run({ name: "p.orc", content: nested("def f()=", " 1", "1") })],
])("200,000 nested %s are refused with their place", async (_, task) => {
  const { line, element } = await errorOf(task());
  expect(line ?? element).toBeDefined();
});

test.each([
  ["<wait><for>'PT1S'</for><until>'2031-01-01'</until></wait>", "both <for> and <until>"],
  ["<wait><for>'PT1S'</for><for>'PT2S'</for></wait>", "only one <for>"],
  ['<sequence><links><link name="l"/></links><empty/></sequence>', "belongs in <flow>"],
  ["<if><condition>1</condition><empty/><else><condition>0</condition><empty/></else></if>", "stands in a <else>"],
  [
    `<pick><onMessage partnerLink="me" operation="tell" variable="got">${KEY}<empty/></onMessage>` +
      "<onAlarm><for>'PT1S'</for><repeatEvery>'PT1S'</repeatEvery><empty/></onAlarm></pick>",
    "has no <repeatEvery>",
  ],
  [
    '<forEach counterName="i" parallel="no"><startCounterValue>1</startCounterValue>' +
      "<finalCounterValue>1</finalCounterValue><scope><empty/></scope><exit/></forEach>",
    "beside the <scope>",
  ],
  [
    '<invoke partnerLink="you" operation="get" inputVariable="in" outputVariable="got">' +
      '<correlations><correlation set="key" pattern="both"/></correlations></invoke>',
    '"pattern" must be',
  ],
  [
    '<assign><copy><from partnerLink="you" endpointReference="yours"/><to partnerLink="you"/></copy></assign>',
    '"endpointReference" must be',
  ],
])("%s breaks BPEL's schema", async (activity, complaint) => {
  expect(await errorOf(check(replying(activity)))).toMatchObject({
    line: 2,
    message: expect.stringContaining(complaint),
  });
});

test("a misspelt attribute gets a note", async () => {
  const { notes }: any = await check(replying('<empty suppressJoinFailures="yes"/>'));
  expect(notes[0]).toContain('Did you mean "suppressJoinFailure"?');
});

test("a scenario's faults are located", async () => {
  const file = join(folder, "s.json");
  writeFileSync(file, '{\n"steps": [\n  {"send": start}]}');
  expect(await errorOf(run(replying(), { scenario: file }))).toMatchObject({ file, line: 3, column: 12 });
  const scenario = { ...SCENARIO, start: "2031-02-31T00:00:00Z" };
  expect(await errorOf(run(replying(), { scenario }))).toMatchObject({ element: "start" });
});

const SLOW = { timeout: 600_000 };
const LIMITS = { timeout: 2, memory: 500 };
const ORDER = { item: ["a", "b"], count: 2, "@id": 1 };
const ORDERING = { steps: [...SCENARIO.steps, { waitMs: 10 }, { send: "order", input: ORDER }], stubs: SCENARIO.stubs };
const DATA = replying(
  '<receive partnerLink="me" operation="order" variable="order"/><validate variables="order in"/>',
  '<assign><copy keepSrcElementName="yes"><from><literal><t:order id="2"><t:item>x</t:item></t:order></literal></from>',
  '<to variable="order" part="body"/></copy><copy><from variable="in" property="t:key"/><to>$order.body/@id</to></copy></assign>',
  '<invoke partnerLink="you" operation="risk" inputVariable="in"><fromParts><fromPart part="n" toVariable="n"/></fromParts></invoke>',
  '<reply partnerLink="me" operation="order" variable="order"/>',
).content.replace("<variables>", '$&<variable name="n" type="xsd:int"><from>1</from></variable>');

async function checkAndRun(content: string, wsdl = WSDL, scenario: any = ORDERING) {
  const [source, files] = [{ name: join(folder, "p.bpel"), content }, withWsdl({}, wsdl)];
  const checked: any = await check(source, { ...LIMITS, files });
  return checked.error ? checked : run(source, { ...LIMITS, files, scenario, all: true });
}

test("mutated processes get an answer or a located error", SLOW, async () => {
  const withItsScenario = (text: string) => checkAndRun(text, WSDL, text.includes("<validate") ? ORDERING : SCENARIO);
  const samples = [DATA, ...fc.sample(randomProcess, { seed: 1, numRuns: 6 }).map(({ content }) => content)];
  expect((await fuzz(samples, withItsScenario, { runs: 100, unlocated: /is empty/ })).answers).toBeGreaterThan(0);
});

test("so do mutated WSDL and schemas", SLOW, async () => {
  const words = ["group", "all", "any", "union", "list", "extension", "ref", "substitutionGroup", "include"];
  expect((await fuzz([WSDL], (wsdl) => checkAndRun(DATA, wsdl), { runs: 60, words })).answers).toBeGreaterThan(0);
});

test("so does mutated XPath", SLOW, async () => {
  const samples = [
    "concat($order.body/t:item[last()], substring('abc', 2, -1 div 0), sum($order.body//@* | $in.n/..))",
    "not($in.n mod 2 >= 1 or $order.body/*[1]/following::text() != b:getVariableProperty('in', 't:key'))",
    "string-join(for $i in 1 to $in.n return replace(string($i), '(\\d)+', '$1'), current-date() cast as xs:string)",
  ];
  let runs = 0;
  const evaluate = (xpath: string) => {
    const language = runs++ % 2 ? "2.0" : "1.0";
    const text = xpath.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const activity = set(text).replace(
      "<from",
      `$& expressionLanguage="urn:oasis:names:tc:wsbpel:2.0:sublang:xpath${language}"`,
    );
    return checkAndRun(DATA.replace("<validate", () => `${activity}<validate`));
  };
  expect((await fuzz(samples, evaluate, { runs: 60 })).answers).toBeGreaterThan(0);
});

test("so do mutated scenarios", SLOW, async () => {
  const file = join(folder, "fuzz.json");
  const xml = { send: "order", input: '<order xmlns="urn:t"><item>a</item></order>' };
  const stubs = [{ operation: "risk", input: 1, fault: "bad", faultData: 2 }];
  const samples = [ORDERING, { start: "2031-01-31T09:00:00Z", steps: [...SCENARIO.steps, xml], stubs }];
  const withScenario = (text: string) => (writeFileSync(file, text), checkAndRun(DATA, WSDL, file));
  const texts = samples.map((sample) => JSON.stringify(sample, null, 1));
  expect((await fuzz(texts, withScenario, { runs: 100 })).answers).toBeGreaterThan(0);
});

test("so does mutated Orc", SLOW, async () => {
  const samples = ["nets/best-offer.orc", "nets/best-offer-locked.orc"].map((file) => readFileSync(file, "utf8"));
  samples.push(
    "type T = L() | N(_, _)\ndef class c(n) = val r = Ref(n) def get() = r? # stop\ndef f([]) = 0 def f(x:y) if (x :> 1.5e1) = x ** 2 + f(y)\n" +
      '# c(2).get() >x> {. a = (x, "b".length()) .}.a | N(1, 2) >N(a, _) as b> Write(b) ; f([20, 30]) % Read("3") <y< Rwait(1)',
  );
  const execute = (content: string) => run({ name: "p.orc", content }, { timeout: 0.5, memory: 500 });
  expect((await fuzz(samples, execute, { runs: 150, unlocated: /is empty/ })).answers).toBeGreaterThan(0);
});

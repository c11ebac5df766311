import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import { readDocuments } from "../../../src/formats/bpel/documents.js";
import { DISK } from "../../../src/tasks/disk.js";
import { checkStaticRules } from "../../../src/formats/bpel/rules/index.js";
import { check } from "../../../src/index.js";
import { catching, links, processOf, REPLY, sequence, source, START, target } from "../../support/bpel.js";
import { scratchFolder } from "../../support/cli.js";

const WSDL = readFileSync("test/support/bpel.wsdl", "utf8");

/** What differs from a good process: an activity after its start, or a replacement in it or in its WSDL. */
type Change = string | { body?: string; process?: [string | RegExp, string]; wsdl?: [string, string] };

/** The numbers of the rules that are named, negated where the process is only given a note. */
async function broken(change: Change) {
  const {
    body = "<empty/>",
    process = ["", ""],
    wsdl = ["", ""],
  } = typeof change === "string" ? { body: change } : change;
  const folder = scratchFolder({ "bpel.wsdl": WSDL.replace(wsdl[0], () => wsdl[1]) });
  const text = processOf(sequence(START, body, REPLY)).content.replace(process[0], () => process[1]);
  const documents = await readDocuments(text, join(folder, "p.bpel"), DISK, new Budget());
  try {
    return checkStaticRules(documents).map((note) => -Number(note.slice(2, 7)));
  } catch (error: any) {
    return error.site.rules.map((rule: string) => Number(rule.slice(2)));
  }
}

const tag = (name: string, attributes = "", ...content: string[]) =>
  `<${name} ${attributes}>${content.join("")}</${name}>`;
const list = (name: string, ...attributes: string[]) =>
  tag(`${name}s`, "", ...attributes.map((each) => tag(name, each)));
const scope = (declarations: string, body = "<empty/>", attributes = "") =>
  tag("scope", attributes, declarations, body);
const inWsdl = (part: string, more = {}): Change => ({ wsdl: ["</definitions>", `${part}</definitions>`], ...more });
const operation = (text: string): Change => ({ wsdl: ["</portType>", `${text}</portType>`] });
const copy = (from: string, to = "<to>$out.s</to>", attributes = "") =>
  tag("assign", "", tag("copy", attributes, from, to));
const value = (expression: string) => copy(`<from>${expression}</from>`);
const invoke = (attributes: string, ...content: string[]) =>
  tag("invoke", `partnerLink="you" ${attributes}`, ...content);
const receive = (attributes: string, ...content: string[]) =>
  tag("receive", `partnerLink="me" ${attributes}`, ...content);
const onMessage = (...content: string[]) =>
  tag("onMessage", 'partnerLink="me" operation="tell" variable="got"', ...content, "<empty/>");
const EVENT = 'variable="e" messageType="t:Number"';
const event = (attributes: string, content = scope(""), body?: string) =>
  scope(tag("eventHandlers", "", tag("onEvent", `partnerLink="me" operation="tell" ${attributes}`, content)), body);
const flow = (...parts: string[]) => tag("flow", "", ...parts);
const step = (...ends: string[]) => tag("empty", "", ...ends);
const joining = (condition: string) =>
  flow(
    links("x"),
    step(source("x")),
    step(`<targets><joinCondition>${condition}</joinCondition><target linkName="x"/></targets>`),
  );
const loop = (first: string, last: string, rest = scope("")) =>
  tag(
    "forEach",
    'counterName="i" parallel="no"',
    tag("startCounterValue", "", first),
    tag("finalCounterValue", "", last),
    rest,
  );
const catches = (...attributes: string[]) =>
  tag("faultHandlers", "", ...attributes.map((each) => tag("catch", each, "<empty/>")));
const variable = (name: string, type = 'type="xsd:int"') => list("variable", `name="${name}" ${type}`);
const FROM_PART = list("fromPart", 'part="n" toVariable="v"');
const UNDO = "<compensationHandler><empty/></compensationHandler>";
const TELL = 'operation="tell" inputVariable="in"';
const MINE = 'name="a" partnerLinkType="t:Link" myRole="role"';
const SET = 'name="s" properties="t:key"';
const TWO_ENDS = (end: string, second: string) => list(end, 'linkName="x"', `linkName="${second}"`);
const STYLE = "b:doXslTransform('s.xsl', $order.body";

const CASES: [number, Change][] = [
  [1, operation('<operation name="push"><output message="t:Text"/></operation>')],
  [2, operation('<operation name="tell"><input message="t:Text"/></operation>')],
  [3, scope("", scope(catches('faultName="b:selectionFailure"')), 'exitOnStandardFault="yes"')],
  [4, copy('<from expressionLanguage="urn:lisp">(car x)</from>')],
  [5, inWsdl('<portType name="Other"/>', { body: invoke(`${TELL} portType="t:Other"`) })],
  [6, "<rethrow/>"],
  [7, '<compensateScope target="s"/>'],
  [8, "<compensate/>"],
  [9, { process: ["<import", `${list("extension", 'namespace="urn:x" mustUnderstand="yes"')}<import`] }],
  [10, scope(variable("v", 'type="xsd:whole"'))],
  [10, invoke('operation="shout" inputVariable="in"')],
  [11, { process: ['<import namespace="urn:t"', '<import namespace="urn:u"'] }],
  [12, { process: ['<import namespace="urn:t"', "<import"] }],
  [13, { process: ["http://schemas.xmlsoap.org/wsdl/", "http://www.w3.org/2001/XMLSchema"] }],
  [14, inWsdl('<message name="Text"><part name="other" type="xsd:int"/></message>')],
  [15, { process: ['createInstance="yes"', ""] }],
  [16, scope(list("partnerLink", 'name="a" partnerLinkType="t:Link"'))],
  [17, scope(list("partnerLink", `${MINE} initializePartnerRole="no"`))],
  [18, scope(list("partnerLink", MINE, MINE))],
  [19, inWsdl('<vprop:property name="bare"/>')],
  [20, inWsdl('<vprop:propertyAlias propertyName="t:key" messageType="t:Text"/>')],
  [21, copy('<from variable="out" property="t:key"/>')],
  [22, inWsdl('<vprop:propertyAlias propertyName="t:key" messageType="t:Number" part="n"/>')],
  [23, scope(list("variable", 'name="v" type="xsd:int"', 'name="v" type="xsd:int"'))],
  [24, scope(variable("a.b"))],
  [25, scope(variable("v", ""))],
  [
    26,
    {
      process: [
        "</variables>",
        '<variable name="v" type="xsd:string"><from>current-time()</from></variable></variables>',
      ],
    },
  ],
  [27, value("count(/order/item)")],
  [-27, value("later")],
  [28, joining("b:getVariableProperty('in', 't:key')")],
  [29, { wsdl: ['part="n"/>', 'part="n"><vprop:query>$in</vprop:query></vprop:propertyAlias>'] }],
  [30, value("b:getVariableProperty($in, 't:key')")],
  [31, value("b:getVariableProperty('in', 'no name')")],
  [32, copy('<from variable="in" part="n">1</from>')],
  [33, copy("<from>1</from>", "<to>string($out.s)</to>")],
  [34, loop("1", "2", scope("", copy('<from variable="i" part="n"/>')))],
  [35, copy('<from partnerLink="you" endpointReference="myRole"/>')],
  [36, copy('<from partnerLink="me" endpointReference="partnerRole"/>')],
  [37, copy("<from>1</from>", '<to partnerLink="me"/>')],
  [38, value("<literal><t:a/><t:b/></literal>")],
  [39, value("b:doXslTransform($out.s, $order.body)")],
  [40, value(`${STYLE}, 'p')`)],
  [41, value(`${STYLE}, $out.s, 1)`)],
  [42, copy('<from variable="in"/>', '<to variable="got"/>', 'keepSrcElementName="yes"')],
  [-43, copy('<from variable="in"/>', '<to variable="out"/>')],
  [44, scope(list("correlationSet", SET, SET))],
  [
    45,
    inWsdl('<vprop:property name="big" element="t:order"/>', {
      body: scope(list("correlationSet", 'name="s" properties="t:big"')),
    }),
  ],
  [46, invoke(TELL, list("correlation", 'set="key" pattern="request"'))],
  [47, invoke('operation="get" inputVariable="in"')],
  [48, invoke('operation="tell" inputVariable="out"')],
  [50, invoke('operation="tell"', "<toParts/>")],
  [51, invoke(TELL, list("toPart", 'part="n" fromVariable="v"'))],
  [52, invoke('operation="get" inputVariable="in" outputVariable="got"', FROM_PART)],
  [53, receive('operation="tell"', list("fromPart", 'part="m" toVariable="v"'))],
  [54, invoke('operation="tell"', list("toPart", 'part="n" fromVariable="v"', 'part="m" fromVariable="v"'))],
  [55, receive('operation="tell" variable="got"', FROM_PART)],
  [56, { process: [START, flow("<empty/>", START)] }],
  [56, catching(START.replace('"yes"/>', '"join"/>'), "<empty/>")],
  [57, { process: [START, flow(START, receive('operation="tell" variable="got" createInstance="yes"'))] }],
  [58, receive('operation="tell" variable="out"')],
  [59, tag("reply", 'partnerLink="me" operation="start" variable="out"', list("toPart", 'part="s" fromVariable="v"'))],
  [-60, receive('operation="start" variable="got"')],
  [61, receive('operation="tell" variable="got" messageExchange="m"')],
  [61, scope(list("messageExchange", 'name="m"'), REPLY.replace("/>", ' messageExchange="m"/>'))],
  [
    62,
    {
      process: [START, tag("pick", 'createInstance="yes"', onMessage(), "<onAlarm><for>'P1D'</for><empty/></onAlarm>")],
    },
  ],
  [63, tag("pick", "", onMessage(FROM_PART))],
  [64, flow(links("x", "x"), step(source("x")), step(target("x")))],
  [65, step(source("x"))],
  [66, flow(links("x"), step(source("x")))],
  [67, flow(links("x", "y"), step(TWO_ENDS("source", "y")), step(TWO_ENDS("target", "y")))],
  [68, flow(links("x"), step(TWO_ENDS("source", "x")), step(target("x")))],
  [69, flow(links("x"), step(source("x")), step(TWO_ENDS("target", "x")))],
  [70, flow(links("x"), step(source("x")), loop("1", "2", scope("", step(target("x")))))],
  [71, flow(links("x"), step(source("x")), catching(step(target("x")), "<empty/>"))],
  [71, flow(links("x"), catching(step(source("x")), step(target("x"))))],
  [72, flow(links("x"), sequence(step(target("x")), step(source("x"))))],
  [73, joining("$in")],
  [-74, loop("-1", "2")],
  [-75, loop("1", "2", `<completionCondition><branches>3</branches></completionCondition>${scope("")}`)],
  [76, loop("1", "2", scope(variable("i")))],
  [77, catching('<compensateScope target="deep"/>', scope("", scope(UNDO, "<empty/>", 'name="deep"')))],
  [78, catching('<compensateScope target="s"/>', scope("", "<empty/>", 'name="s"'))],
  [79, catching(scope(UNDO), "<empty/>")],
  [80, scope(catches())],
  [81, scope(catches('faultVariable="f"'))],
  [
    82,
    flow(
      links("x", "y"),
      scope("", sequence(step(source("x")), step(target("y")))),
      scope("", step(target("x"), source("y"))),
    ),
  ],
  [83, scope("<eventHandlers/>")],
  [84, event(EVENT, scope(list("partnerLink", 'name="me" partnerLinkType="t:Link" partnerRole="role"')))],
  [85, event(EVENT, FROM_PART + scope(""))],
  [86, event(EVENT, scope(variable("e")))],
  [87, event('variable="e" messageType="t:Text"')],
  [88, event(EVENT, list("correlation", 'set="s"') + scope(""))],
  [89, event(`${EVENT} messageExchange="m"`)],
  [90, event('variable="e"')],
  [91, scope("", scope("", "<empty/>", 'isolated="yes"'), 'isolated="yes"')],
  [92, scope("", "<empty/>", 'name="s"').repeat(2)],
  [93, scope(catches('faultName="t:f"', 'xmlns:u="urn:t" faultName="u:f"'))],
  [
    -94,
    {
      wsdl: ["</xsd:schema>", '<xsd:element name="other"/></xsd:schema>'],
      body: scope(
        variable("v", 'element="t:other"'),
        copy('<from variable="v"/>', '<to variable="order" part="body"/>', 'keepSrcElementName="yes"'),
      ),
    },
  ],
  [95, event(EVENT, scope(""), value("$e.n"))],
];

/** What a case cannot help breaking as well. */
const ALSO: Record<number, number[]> = { 28: [73], 56: [57], 89: [61] };

test.each(CASES)("rule %i", async (rule, change) => {
  expect((await broken(change)).filter((other: number) => !ALSO[rule]?.includes(other))).toEqual([rule]);
});

test("every rule has a case; the specification has no 49", () => {
  const covered = new Set(CASES.map(([rule]) => Math.abs(rule)));
  expect(Array.from({ length: 95 }, (_, index) => index + 1).filter((rule) => !covered.has(rule))).toEqual([49]);
});

test.each<[string, Change]>([
  [
    "a declaration that is repeated word for word",
    inWsdl('<message name="Text"><part type="xsd:string" name="s"/></message>'),
  ],
  [
    "an element for a message of one part",
    scope(variable("v", 'element="t:order"'), receive('operation="order" variable="v"')),
  ],
  ["a path inside a predicate", value("$order.body/t:item[../t:rush]")],
  ["a link out of a fault handler", flow(links("x"), catching(step(source("x")), "<empty/>"), step(target("x")))],
  [
    "links out of a scope and back",
    flow(links("x", "y"), scope("", sequence(step(source("x")), step(target("y")))), step(target("x"), source("y"))),
  ],
  [
    "an event's own declarations",
    event(`${EVENT} messageExchange="m"`, scope(list("messageExchange", 'name="m"'), value("$e.n"))),
  ],
  ["BPEL's elements in a literal", value("<literal><rethrow/></literal>")],
  [
    "WSDL that is absent",
    { process: [' location="bpel.wsdl"', ""], wsdl: [WSDL, ""], body: invoke('operation="shout"') },
  ],
  ["an abstract process", { process: ["process/executable", "process/abstract"], body: scope(variable("v", "")) }],
])("allows %s", async (_, change) => {
  expect(await broken(change)).toEqual([]);
});

test("the error has the place of the first breach, and a sentence for each rule", async () => {
  const process = processOf(sequence(START, `\n${scope(variable("a.b"))}\n<rethrow/>\n<rethrow/>`));
  expect(await check(process)).toMatchObject({
    error: {
      message: expect.stringMatching(/^SA00024: .*"a\.b".* SA00006, line 4 \(and 1 more time\): A <rethrow>/),
      line: 3,
      element: "a.b",
      rules: ["SA00006", "SA00024"],
    },
  });
});

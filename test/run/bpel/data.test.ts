import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { filesInMemory } from "../../../src/formats/files.js";
import { run } from "../../../src/tasks/run/run.js";
import { catching, log, outcomesOf, processOf, repliesOf, replying, sequence, set } from "../../support/bpel.js";

const ORDER = `<assign><copy><from><literal><t:order id="4"><t:item>ab</t:item><t:item>c</t:item><t:count>10</t:count></t:order></literal></from>
  <to variable="order" part="body"/></copy></assign>`;

test.each([
  ["'1' = 1", "true"],
  ["'9' &lt; '10'", "true"],
  ["1 div 0", "Infinity"],
  ["7 mod -4 - -1", "4"],
  ["1000000 * 1000000 * 1000000 * 1000", "1000000000000000000000"],
  ["1 div 10000000", "0.0000001"],
  ["number('1e3')", "NaN"],
  ["substring('12345', 1.5, 2.6)", "234"],
  ["translate($in.n + 11, '12', 'ab')", "ab"],
  ["string($order.body/t:item)", "ab"],
  ["$order.body/t:item = 'c'", "true"],
  ["$order.body/t:item[last()]", "c"],
  ["$order.body/t:count/preceding-sibling::*[1]", "c"],
  ["count($order.body//text() | $order.body/t:item | $order.body/t:item[1])", "5"],
  ["sum($order.body/@id | $order.body/t:count)", "14"],
  ["local-name($order.body/*)", "item"],
  ["b:getVariableProperty('in', 't:key') + 1", "2"],
  ["$order.body/t:item", "!selectionFailure"],
  ["$order.body/t:rush", "!selectionFailure"],
  ["$got.n", "!uninitializedVariable"],
  ["false() and $got.n", "false"],
  ["1 div -0", "-Infinity"],
  ["number('&#160;1')", "NaN"],
  ["round(-2.5) + round(0 div 0)", "NaN"],
  ["round(-2.5)", "-2"],
  ["substring('12345', -42, 1 div 0)", "12345"],
  ["substring('12345', -1 div 0, 1 div 0)", ""],
  ["substring('a😀b', 2, string-length('😀'))", "😀"],
  ["translate('--aaa--', 'abca-', 'ABCD')", "AAA"],
  ["concat(substring-before('a/b', '/'), substring-after('a/b', '/'), substring-after('a', '/'))", "ab"],
  ["normalize-space(' a &#160; b ')", "a \u00a0 b"],
  ["concat('a&#13;', 'b')", "a\rb"],
  ["count($order.body/*[number() > 0][string() = '10'])", "1"],
  ["count($order.body/@*) + count($order.body/@xml:lang) + count(id('x'))", "1"],
  ["name($order.body/@id/following::t:*[last()])", "t:count"],
  ["$order.body/t:count/preceding::text()[2]", "ab"],
  ["$order.body/* > $order.body/@id and not($order.body/* &lt; 10)", "true"],
  ["$order.body/t:item != $order.body/t:item and not($order.body/t:count != 10)", "true"],
  ["upper-case($order.body/t:item[1])", "AB"],
])("%s is %s", async (expression, value) => {
  expect(await repliesOf(replying(ORDER, set(expression)))).toEqual([value]);
});

test("XPath 2.0 is evaluated as such, in virtual time", async () => {
  const modern = (text: string) =>
    set(text).replace("<from>", '<from expressionLanguage="urn:oasis:names:tc:wsbpel:2.0:sublang:xpath2.0">');
  const process = replying(
    ORDER,
    "<wait><for>'P1M'</for></wait>",
    modern(
      "concat(string-join(for $i in $order.body/t:item return upper-case($i), '-'), ' ', '9' &lt; '10', ' ', current-date())",
    ),
  );
  const result: any = await run(process, {
    scenario: { start: "2031-01-31T00:00:00Z", steps: [{ send: "start", input: 1 }] },
  });
  expect(result.outcome).toEqual([{ reply: "AB-C false 2031-02-28Z" }]);
});

test("a value that keeps growing ends the run", async () => {
  const doubling = replying(log("a"), `<while><condition>true()</condition>${log("$out.s")}</while>`);
  const result = await run(doubling, { scenario: { steps: [{ send: "start", input: 1 }] }, memory: 20 });
  expect(result).toMatchObject({ verdict: "unknown", stoppedBy: "bound" });
});

test("an assign that fails changes nothing", async () => {
  const failing =
    "<assign><copy><from>'x'</from><to>$out.s</to></copy><copy><from>$got.n</from><to>$out.s</to></copy></assign>";
  expect(await repliesOf(replying(log("a"), catching(log("h"), failing)))).toEqual(["ah"]);
});

test.each(["'PT5D'", "'P1W'", "5"])("%s is no duration", async (duration) => {
  expect(await repliesOf(replying(`<wait><for>${duration}</for></wait>`))).toEqual(["!invalidExpressionValue"]);
});

const ordering = (activity: string) =>
  processOf(
    sequence(
      '<receive partnerLink="me" operation="order" variable="order" createInstance="yes"/>',
      activity,
      '<reply partnerLink="me" operation="order" variable="order"/>',
    ),
  );

test("a message is given as JSON or as XML, and comes back typed by its schema", async () => {
  const process = ordering(
    "<assign><copy><from>$order.body/t:count * 2</from><to>$order.body/t:count</to></copy></assign>",
  );
  const xml = '<order xmlns="urn:t"><item>a</item><item>7</item><count>2</count></order>';
  const envelope = `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>${xml}</s:Body></s:Envelope>`;
  const fields = { count: 2, item: ["a", 7] };
  for (const input of [fields, { body: fields }, xml, envelope, `<message><body>${xml}</body></message>`]) {
    expect(await outcomesOf(process, [{ send: "order", input }])).toEqual([
      [{ reply: { item: ["a", "7"], count: 4 } }],
    ]);
  }
});

test.each([
  [{ item: ["a", "bcd"], rush: true, "@id": 3 }, true],
  [{ item: "abcd" }, false],
  [{ item: "A" }, false],
  [{ item: ["a", "a", "a", "a"] }, false],
  [{ count: 1 }, false],
  [{ item: "a", count: 0 }, false],
  [{ item: "a", count: 1, rush: true }, false],
  [{ item: "a", "@id": "x" }, false],
])("validating %j gives %s", async (input, isValid) => {
  const [[outcome]] = await outcomesOf(ordering('<validate variables="order"/>'), [{ send: "order", input }]);
  expect(outcome.fault).toBe(isValid ? undefined : "invalidVariables");
});

test("what cannot be run is named with its line", async () => {
  const result: any = await run(replying("\n", set("t:guess(1)")), {
    scenario: { steps: [{ send: "start", input: 1 }] },
  });
  expect(result.error).toMatchObject({ line: 3, message: expect.stringContaining("guess") });
});

const copy = (from: string, to: string, more = "") => `<assign><copy ${more}>${from}${to}</copy></assign>`;
const literal = (content: string) => `<from><literal>${content}</literal></from>`;
const [TO_TEXT, TO_ORDER] = ["<to>$out.s</to>", '<to variable="order" part="body"/>'];
const NIL = '<t:order xmlns:i="http://www.w3.org/2001/XMLSchema-instance" i:nil="true"/>';

test.each([
  ["a blank literal is kept", copy(literal(" "), TO_TEXT) + set("concat('a', $out.s, 'b')"), "a b"],
  ["mixed content keeps its order", copy(literal("<p>a<b>b</b>c<b> </b></p>"), TO_TEXT), "abc "],
  ["an extension beside an expression is no literal", copy("<from><t:hint/>1 + 1</from>", TO_TEXT), "2"],
  ["a nil element has no text", copy(literal(NIL), TO_TEXT), "!selectionFailure"],
  [
    "ignoreMissingFromData does not excuse a part without a value",
    copy('<from variable="order" part="body"/>', TO_TEXT, 'ignoreMissingFromData="yes"'),
    "!uninitializedVariable",
  ],
  [
    "a first value that fails is a failure of the scope",
    '<scope><variables><variable name="v" type="xsd:int"><from>$got.n</from></variable></variables><empty/></scope>',
    "!scopeInitializationFailure",
  ],
  ["a minute has no 60th second", "<wait><until>'2031-01-01T00:00:60Z'</until></wait>", "!invalidExpressionValue"],
  ["a zone is within 14 hours", "<wait><until>'2031-01-01T00:00:00+15:00'</until></wait>", "!invalidExpressionValue"],
  ["a year may have five digits", "<wait><until>'10000-01-01'</until></wait>" + log("a"), "a"],
])("%s", async (_, activities, reply) => {
  expect(await repliesOf(replying(activities))).toEqual([reply]);
});

test("a timer works after a wait of a fraction of a millisecond", async () => {
  const steps = [{ waitMs: 0.5 }, { send: "start", input: 1 }];
  expect(await outcomesOf(replying("<wait><for>'PT1S'</for></wait>"), steps)).toEqual([[{}, { reply: "" }]]);
});

test.each([
  ['<xsd:restriction base="xsd:string"><xsd:pattern value="$[^$]+"/></xsd:restriction>', "$1", "1"],
  ['<xsd:restriction base="xsd:token"><xsd:enumeration value="a b"/></xsd:restriction>', " a   b", "ab"],
  ['<xsd:restriction base="xsd:hexBinary"><xsd:length value="2"/></xsd:restriction>', "0a0b", "0a"],
])("%s takes %s and not %s", async (restriction, good, bad) => {
  const wsdl = readFileSync("test/support/bpel.wsdl", "utf8").replace(/<xsd:restriction.*/, () => restriction);
  const files = filesInMemory({ "test/support/bpel.wsdl": wsdl });
  const validating = (item: string) =>
    replying(copy(literal(`<t:order><t:item>${item}</t:item></t:order>`), TO_ORDER), '<validate variables="order"/>');
  expect(await repliesOf(validating(good), 1, { files })).toEqual([""]);
  expect(await repliesOf(validating(bad), 1, { files })).toEqual(["!invalidVariables"]);
});

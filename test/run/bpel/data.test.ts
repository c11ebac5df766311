import { expect, test } from "vitest";
import { run } from "../../../src/tasks/run.js";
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

import fc from "fast-check";
import { expect, test } from "vitest";
import { otlpReader } from "../../../src/formats/logs/otlp.js";
import { casesOf, outline } from "../../support/logs.js";

const span = (traceId: string, name: string, nanos: number, more = {}) => {
  return { traceId, spanId: `f${nanos}`, name, startTimeUnixNano: `171113824697800000${nanos}`, ...more };
};
const resource = { attributes: [{ key: "service.name", value: { stringValue: "shop" } }] };
const document = (...spans: object[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }], resource }] });
const read = (content: string, options = {}) => casesOf({ name: "spans.jsonl", content }, options);
const attributes = [
  { key: "n", value: { intValue: "5" } },
  { key: "text", value: { stringValue: '}"\\' } },
  { key: "list", value: { arrayValue: { values: [{ boolValue: false }, { doubleValue: 1.5 }] } } },
  { key: "map", value: { kvlistValue: { values: [{ key: "big", value: { intValue: "9007199254740993" } }] } } },
];
const SPANS = [
  span("AB", "B", 2, { parentSpanId: "F1", status: { code: 2 }, attributes }),
  span("cd", "A", 3, { status: { code: "STATUS_CODE_ERROR" } }),
  span("ab", "A", 1, { parentSpanId: "" }),
];

test.each([
  ["one document", JSON.stringify(document(...SPANS), null, 2)],
  ["a document a line, one of them twice", [...SPANS, SPANS[0]].map((one) => JSON.stringify(document(one))).join("\n")],
])("%s", async (_name, content) => {
  const cases = await read(content);
  expect(outline(cases)).toEqual(["ab: A B!", "cd: A!"]);
  expect(cases[0].events.map((event) => event.parent)).toEqual([undefined, "f1"]);
  expect(Object.fromEntries(cases[0].events[1].attributes)).toEqual({
    n: 5,
    text: '}"\\',
    list: [false, 1.5],
    map: { big: "9007199254740993" },
    "service.name": "shop",
  });
});

test("it does not matter where the text is cut into pieces", () => {
  const text = SPANS.map((one) => JSON.stringify(document(one))).join("\n");
  const inPieces = (size: number) => {
    const reader = otlpReader({});
    for (let at = 0; at < text.length; at += size) reader.write(text.slice(at, at + size));
    reader.end();
    return [...reader.log.cases()];
  };
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 80 }), (size) => void expect(inPieces(size)).toEqual(inPieces(text.length))),
    { seed: 1, examples: [[1]] },
  );
});

test("a broken line spoils only the traces in it", async () => {
  const line = (trace: string) => JSON.stringify(document(span(trace, "A", 1)));
  const lines = [line("a").slice(0, 70), line("b"), line("c").replace(':"A"', ":A"), line("d"), "oops", line("e")];
  expect(outline(await read(lines.join("\n")))).toEqual([
    expect.stringMatching(/^a: line 1: .*cut off/),
    "b: A",
    expect.stringMatching(/^c: line 3: This is not valid JSON/),
    "d: A",
    expect.stringMatching(/^-: line 5: .*"oops"/),
    "e: A",
  ]);
});

test("the resource can name the activity", async () => {
  const cases = await read(JSON.stringify(document(SPANS[2])), { activityColumn: "service.name" });
  expect(outline(cases)).toEqual(["ab: shop"]);
});

test("defaults, exponents and unknown fields are read as protobuf's JSON has them", async () => {
  const own = [{ value: { stringValue: "no key" } }, { key: "n", value: { intValue: "1.5e3" } }, { key: "none" }];
  const spans = [
    span("a", "B", 1, { startTimeUnixNano: "1.7e18", attributes: own, links: [{ traceId: "b" }], future: [1] }),
    span("a", "C", 2, { startTimeUnixNano: "0", status: null }),
  ];
  const [{ events }] = await read(JSON.stringify({ future: 1, ...document(...spans) }));
  expect(events.map(({ activity, time }) => [activity, time])).toEqual([
    ["B", 1.7e12],
    ["C", undefined],
  ]);
  expect(Object.fromEntries(events[0].attributes)).toEqual({ n: 1500, none: null, "service.name": "shop" });
});

test("a span gets its own resource, after metrics and after many other spans", async () => {
  const metrics = {
    resourceMetrics: [{ resource: { attributes: [{ key: "service.name", value: { stringValue: "db" } }] } }],
  };
  const spans = Array.from({ length: 1500 }, (_, index) => span(`a${index}`, "A", 1));
  const cases = await read(`${JSON.stringify(metrics)}\n${JSON.stringify(document(...spans))}`);
  expect(new Set(cases.map(({ events }) => events[0].attributes.get("service.name")))).toEqual(new Set(["shop"]));
});

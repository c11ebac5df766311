import { expect, test } from "vitest";
import { casesOf, outline } from "../../support/logs.js";

const read = (lines: (object | string)[], options = {}) => {
  const content = lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\n");
  return casesOf({ name: "run.jsonl", content }, options);
};

test("long integers keep their digits beside strings of any length and content", async () => {
  const text = `"\\${"\n".repeat(3e6)}, 12345678901234567890`;
  const content = `{"activity": "A", "s": ${JSON.stringify(text)}, "n": 12345678901234567890}`;
  const [{ events }] = await casesOf({ name: "log.jsonl", content });
  expect([events[0].attributes.get("s") === text, events[0].attributes.get("n")]).toEqual([
    true,
    "12345678901234567890",
  ]);
});

test("an object is no time, whatever its keys", async () => {
  const [{ error }] = await casesOf({ name: "log.jsonl", content: '{"activity": "A", "time": {"toString": 1}}' });
  expect(error?.message).toMatch(/is not a time/);
});

test("a trace without cases is one case with values by position", async () => {
  const [found, ...rest] = await read([
    { id: "t0", activity: "START", in: [], out: ["a"] },
    "",
    '{"activity": "Pay", "in": [157.0, 12345678901234567891], "out": [{"b": 1, "a": 2}], "__proto__": 1}',
  ]);
  expect(rest).toEqual([]);
  expect(found.id).toBeUndefined();
  expect(found.events).toMatchObject([
    { id: "t0", line: 1, in: [], out: ["a"] },
    { id: "e2", line: 3, in: [157, "12345678901234567891"] },
  ]);
  expect(JSON.stringify(found.events[1].out)).toBe('[{"a":2,"b":1}]');
  expect([...found.events[1].attributes]).toEqual([["__proto__", 1]]);
});

test("interleaved cases are ordered by time, and by line at equal times", async () => {
  const cases = await read([
    { case: 1, activity: "C", time: "2024-01-01T12:00:00+01:00" },
    { case: "b", activity: "A", error: "no stock" },
    { case: 1, activity: "A", time: "2024-01-01T12:00:00+02:00", error: false },
    { case: 1, activity: "B", time: "2024-01-01T10:00:00Z", status: "ERROR" },
  ]);
  expect(outline(cases)).toEqual(["1: A B! C", "b: A!"]);
});

test("values by name become attributes", async () => {
  const [found] = await read([{ activity: "A", in: { x: 1 }, attributes: { y: 2 }, z: 3, "case:shop": "north" }]);
  expect(Object.fromEntries(found.events[0].attributes)).toEqual({ x: 1, y: 2, z: 3 });
  expect(found.attributes.get("shop")).toBe("north");
});

test("a broken line spoils its own case, or stands alone", async () => {
  const cases = await read([
    "oops",
    { case: "a", activity: "A" },
    '{"case": "b", "activ',
    { case: "b", activity: "B" },
  ]);
  expect(outline(cases)).toEqual([
    expect.stringMatching(/^-: line 1: This is not valid JSON/),
    "a: A",
    expect.stringMatching(/^b: line 3: This is not valid JSON/),
  ]);
});

test.each([
  ["[", /line 2: This is not JSON Lines/],
  ["{", /line 2: This is not valid JSON/],
  [{ id: "t1", activity: "B" }, /line 2: The id "t1" is also that of the event on line 1/],
  [{ activty: "B" }, /line 2: There is no activity attribute. Found: "activty"/],
  [{ activity: "B", in: 5 }, /line 2: "in" must be a list/],
  [`{"activity": "B", "in": ${"[".repeat(5000)}${"]".repeat(5000)}}`, /line 2: Values are nested deeper/],
])("a bad line spoils the only case (%#)", async (line, message) => {
  expect(outline(await read([{ id: "t1", activity: "A" }, line]))).toEqual([expect.stringMatching(message)]);
});

test("a start and its complete are one execution, unless every event is wanted", async () => {
  const lines = [
    { activity: "A", lifecycle: "schedule" },
    { activity: "A", lifecycle: "start", in: [1], x: 1 },
    { activity: "B", lifecycle: "start" },
    { activity: "B", lifecycle: "ate_abort" },
    { activity: "A", lifecycle: "COMPLETE", out: [2], y: 2 },
    { activity: "C", lifecycle: "start" },
  ];
  const cases = await read(lines);
  expect(outline(cases)).toEqual(["-: B! A C"]);
  expect(cases[0].events[1]).toMatchObject({ in: [1], out: [2], attributes: new Map(Object.entries({ x: 1, y: 2 })) });
  expect(outline(await read(lines, { lifecycle: "events" }))).toEqual(["-: A A B B A C"]);
});

test("an option that names no key is refused", async () => {
  await expect(read([{ activity: "A", order: 1 }], { caseColumn: "ordr" })).rejects.toThrow('Did you mean "order"?');
});

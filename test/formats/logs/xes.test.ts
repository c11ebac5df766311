import { expect, test } from "vitest";
import { casesOf, outline } from "../../support/logs.js";

const name = (value: string) => `<string key="concept:name" value="${value}"/>`;
const event = (activity: string, more = "") => `<event>${name(activity)}${more}</event>`;
const trace = (id: string, body: string) => `<trace>${name(id)}${body}</trace>`;
const read = (content: string, options = {}) => casesOf({ name: "log.xes", content }, options);

test("attributes have their declared types; globals and comments are no events", async () => {
  const values =
    '<int key="n" value="5"><string key="unit" value="kg"/></int><float key="f" value="157.0"/>' +
    '<boolean key="b" value="true"/><string key="s" value="50"/>' +
    '<list key="l"><values><int key="i" value="1"/></values></list><container key="c"><id key="k" value="v"/></container>';
  const cases = await read(`<?xml version="1.0"?>\n<log><global scope="event">${name("x")}</global>
    <!-- <trace> -->${trace("1", `<int key="size" value="2"/>${event("A", values)}`)}<trace/></log>`);
  expect(outline(cases)).toEqual(["1: A", "trace on line 3: "]);
  expect(cases[0].attributes).toEqual(new Map([["size", 2]]));
  expect(Object.fromEntries(cases[0].events[0].attributes)).toEqual({
    n: 5,
    f: 157,
    b: true,
    s: "50",
    l: [1],
    c: { k: "v" },
  });
});

test("broken XML spoils only its trace", async () => {
  const traces = [
    trace("1", event("R&D")),
    trace("2", "<event>"),
    trace("3", event("A", '<int key="n" value="x"/>')),
    trace("4", event("A") + event("B", '<string key="status" value="error"/>')),
    trace("5", event("A")).slice(0, -12),
  ];
  expect(outline(await read(`<log>\n${traces.join("\n")}`))).toEqual([
    expect.stringMatching(/^1: line 2: .*"&"/),
    expect.stringMatching(/^2: line 3: .*<event> of line 3 is not closed/),
    '3: line 4: The <int> "n" cannot have the value "x".',
    "4: A B!",
    expect.stringMatching(/^5: line 6: The file is cut off/),
  ]);
});

test("a stray end tag does not shorten its trace unnoticed", async () => {
  const cases = await read(`<log>${trace("1", `${event("A")}</event>${event("B")}`)}${trace("2", event("A"))}</log>`);
  expect(outline(cases)).toEqual([expect.stringMatching(/^1: line 1: The XML is not well-formed/), "2: A"]);
});

test("an attribute of the events can name the case", async () => {
  const order = (id: string) => `<string key="order" value="${id}"/>`;
  const log = `<log>${trace("1", event("A", order("x")) + event("A", order("y")))}${trace("2", event("B", order("x")))}</log>`;
  expect(outline(await read(log, { caseColumn: "order" }))).toEqual(["x: A B", "y: A"]);
});

test("another kind of XML is refused", async () => {
  await expect(read("<pnml/>")).rejects.toThrow("The root element is <pnml>");
});

const text = (key: string, value: string) => `<string key="${key}" value="${value}"/>`;

test("a classifier gives the activity where no attribute does, or when it is named", async () => {
  const classifiers = `<classifier name="Case" scope="trace" keys="x"/><classifier name="Work" keys="'job kind' who"/>`;
  const parts = text("job kind", "Pay") + text("who", "Ann");
  expect(outline(await read(`<log>${classifiers}${trace("1", `<event>${parts}</event>`)}</log>`))).toEqual([
    "1: Pay+Ann",
  ]);
  const named = `<log>${classifiers}${trace("1", event("A", parts))}</log>`;
  expect(outline(await read(named))).toEqual(["1: A"]);
  expect(outline(await read(named, { activityColumn: "Work" }))).toEqual(["1: Pay+Ann"]);
});

test.each([
  ["lifecycle:transition", "schedule start unknown suspend resume complete", "A"],
  ["lifecycle:transition", "unknown unknown", "A A"],
  [
    "lifecycle:state",
    "Open.NotRunning.Assigned Open.Running.InProgress Open.Running.Suspended Open.Running.InProgress Closed.Completed.Success",
    "A",
  ],
  ["lifecycle:state", "Open.Running Closed.Cancelled.Aborted Open.Running Closed.Completed.Failed", "A! A!"],
])("%s: %s", async (key, steps, executions) => {
  const events = steps.split(" ").map((step) => event("A", text(key, step)));
  expect(outline(await read(`<log>${trace("1", events.join(""))}</log>`))).toEqual([`1: ${executions}`]);
});

test("the first centuries come before the twentieth", async () => {
  const at = (year: string) => event(year, `<date key="time:timestamp" value="${year}-01-01T00:00:00Z"/>`);
  expect(outline(await read(`<log>${trace("1", at("1900") + at("0001"))}</log>`))).toEqual(["1: 0001 1900"]);
});

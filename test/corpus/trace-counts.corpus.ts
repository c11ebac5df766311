import { expect, test } from "vitest";
import { corpusJson, corpusPath } from "../support/corpus.js";
import { casesOf, outline } from "../support/logs.js";

/** The corpus lists these among the attributes; an event has them as fields. */
const FIELDS = ["concept:name", "time:timestamp", "lifecycle:transition"];
const expected = corpusJson("traces", "expected.json");

test.each(Object.keys(expected))("%s has the stated counts", async (name) => {
  const want = expected[name];
  const cases = await casesOf(corpusPath("traces", name), { lifecycle: "events" });
  const events = cases.flatMap((found) => found.events);
  expect(cases.filter((found) => found.error)).toEqual([]);
  expect(cases.length).toBe(want.cases);
  expect(events.length).toBe(want.events);
  expect(new Set(events.map((event) => event.activity)).size).toBe(want.activities);
  if (want.format === "otlp") {
    const orphans = events.filter(({ parent }) => parent && !events.some((event) => event.id === parent));
    expect(orphans.length).toBe(want.spansWithMissingParent);
    return;
  }
  expect(new Set(cases.map((found) => found.events.map((event) => event.activity).join("\n"))).size).toBe(
    want.variants,
  );
  const lifecycle: Record<string, number> = {};
  for (const event of events) if (event.lifecycle) lifecycle[event.lifecycle] = (lifecycle[event.lifecycle] ?? 0) + 1;
  expect(lifecycle).toEqual(want.lifecycle);
  expect([...new Set(events.flatMap((event) => [...event.attributes.keys()]))].sort()).toEqual(
    want.eventAttributes.filter((key: string) => !FIELDS.includes(key)),
  );
});

test.each(["running-example", "roadtraffic100traces"])("%s is the same in CSV and XES", async (name) => {
  const [csv, xes] = await Promise.all(["csv", "xes"].map((type) => casesOf(corpusPath("traces", `${name}.${type}`))));
  expect(outline(csv)).toEqual(outline(xes));
});

test("each start of the repair log is joined with its complete", async () => {
  const events = (await casesOf(corpusPath("traces", "repairExample.xes.gz"))).flatMap((found) => found.events);
  const ended = events.filter((event) => event.lifecycle === "complete");
  expect(ended.length).toBe(expected["repairExample.xes.gz"].lifecycle.complete);
  // A few cases were still running when the log was taken.
  expect(events.length - ended.length).toBeLessThan(5);
});

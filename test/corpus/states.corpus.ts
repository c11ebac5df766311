import { expect, test } from "vitest";
import { whynet } from "../support/cli.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

function statesOf(folder: string, files: string[], ...options: string[]) {
  const { results } = whynet("states", "--json", ...options, ...files.map((file) => corpusPath(folder, file)));
  return Object.fromEntries(files.map((file, index) => [file, results[index]]));
}

const instances = corpusJson("mcc", "index.json")
  .filter(({ instance, tier, states }: any) => instance.includes("-PT-") && (tier !== "large" || states === "+inf"))
  .map(({ instance }: any) => instance);

test.each<string>(instances)("the figures of %s", (instance) => {
  const { status, results } = whynet("states", "--json", corpusPath("mcc", instance, "model.pnml"));
  expect(results).toMatchObject([corpusJson("mcc", instance, "expected.json").StateSpace]);
  expect(status).toBe(0);
});

test("the states of the workflow nets", () => {
  const labels = Object.entries<any>(corpusJson("workflow", "expected.json")).filter(([, { states }]) => states);
  const found = statesOf(
    "workflow",
    labels.map(([file]) => file),
  );
  expect(labels.length).toBeGreaterThan(1000);
  expect(labels.map(([file]) => [file, found[file].states])).toEqual(
    labels.map(([file, { states }]) => [file, String(states)]),
  );
});

test("a transition without inputs makes a workflow net unbounded", () => {
  const found = statesOf("workflow", ["ibm/C.s00000042__s00001018.pnml", "ibm/C.s00000042__s00001033.pnml"]);
  expect(Object.values(found).map(({ states }) => states)).toEqual(["+inf", "+inf"]);
});

const dialects = Object.entries<any>(corpusJson("pnml-dialects", "expected.json"));

test.each([
  ["states", ({ states }: any) => states, ({ states, deadMarkings }: any) => ({ states, deadMarkings }), []],
  ["unboundedness", ({ bounded }: any) => bounded === false, () => ({ states: "+inf" }), []],
  [
    "states from the source",
    ({ statesFromSource }: any) => statesFromSource,
    ({ statesFromSource }: any) => ({ states: statesFromSource }),
    ["--from-source"],
  ],
])("the %s of the dialects", (_, applies, figures, options) => {
  const labels = dialects.filter(([, label]) => label.outcome === "read" && applies(label));
  const found = statesOf(
    "pnml-dialects",
    labels.map(([file]) => file),
    ...options,
  );
  expect(labels).not.toEqual([]);
  for (const [file, label] of labels) {
    const expected = Object.entries(figures(label)).map(([name, figure]) => [name, String(figure)]);
    expect.soft(found[file], file).toMatchObject(Object.fromEntries(expected));
  }
});

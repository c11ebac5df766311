import { expect, test } from "vitest";
import { whynet } from "../support/cli.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

const entries = (corpus: string) => Object.entries<any>(corpusJson(corpus, "expected.json"));

test.each([
  ["soundness", ({ sound }: any) => sound],
  ["bounded", ({ bounded }: any) => bounded],
  [
    "deadlock",
    ({ deadMarkings, workflowNet }: any) => (deadMarkings === null || workflowNet ? null : deadMarkings === 0),
  ],
])("%s of the PNML dialects", (property, label) => {
  const labelled = entries("pnml-dialects").filter(([, entry]) => entry.outcome === "read" && label(entry) !== null);
  const { results } = whynet(
    "check",
    "--json",
    "--property",
    property,
    ...labelled.map(([file]) => corpusPath("pnml-dialects", file)),
  );
  const found = results.map(({ verdict }, index) => `${labelled[index][0]} ${verdict}`);
  expect(found).toEqual(labelled.map(([file, entry]) => `${file} ${label(entry) ? "holds" : "violated"}`));
});

test.each(entries("field").filter(([file]) => file.endsWith(".pnml") && !file.startsWith("bpmn")))(
  "%s",
  (file, { exit, mentions = [] }) => {
    const { status, stdout, stderr } = whynet("check", corpusPath("field", file));
    expect(status).toBe(exit);
    for (const mention of mentions) expect(stdout + stderr).toContain(mention);
  },
);

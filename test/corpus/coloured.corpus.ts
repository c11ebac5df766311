import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { readProperties } from "../../src/formats/mcc/read.js";
import { drawnNodes } from "../../src/net/symmetric/folding.js";
import { loadModel } from "../../src/tasks/input.js";
import { whynet } from "../support/cli.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

const coloured = corpusJson("mcc", "index.json").filter(({ instance }: any) => instance.includes("-COL-"));

test.each<any>(coloured)("$instance unfolds, and its formulas are read", async ({ instance, places, transitions }) => {
  const budget = new Budget({ memory: 200 });
  const { net } = await loadModel(corpusPath("mcc", instance, "model.pnml"), {}, budget);
  expect([drawnNodes(net, "places").length, drawnNodes(net, "transitions").length]).toEqual([places, transitions]);
  for (const file of readdirSync(corpusPath("mcc", instance)).filter((name) => name.endsWith(".xml"))) {
    expect(await readProperties(readFileSync(corpusPath("mcc", instance, file), "utf8"), net, budget)).toHaveLength(16);
  }
});

test.each<any>(coloured.filter(({ tier }: any) => tier !== "large"))("the figures of $instance", ({ instance }) => {
  const { results } = whynet("states", "--json", corpusPath("mcc", instance, "model.pnml"));
  expect(results).toMatchObject([corpusJson("mcc", instance, "expected.json").StateSpace]);
});

test("ePNK's access policy lets owners and higher ranks open a file", async () => {
  const { net } = await loadModel(corpusPath("pnml-dialects", "epnk-sampleSNPrioX.pnml"), {}, new Budget());
  const allowed = {
    "index.apache": ["apache", "chris", "denise", "root"],
    "emacs.chris": ["chris", "root"],
    "article.chris": ["chris", "root"],
    "passwd.root": ["root"],
  };
  const ids = Object.entries(allowed).flatMap(([file, users]) => users.map((user) => `t1.${user}.${file}`));
  expect(net.transitions.map(({ id }) => id).sort()).toEqual(ids.sort());
});

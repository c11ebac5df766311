import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { parseFormula } from "../../src/formats/lola/formula.js";
import { writePnml } from "../../src/formats/pnml/write.js";
import { isPredicate } from "../../src/logic/formula.js";
import { findModels, loadModel } from "../../src/tasks/input.js";
import { corpusJson, corpusPath } from "../support/corpus.js";
import { arcTexts, modelFrom, refusal } from "../support/models.js";

const load = (path: string) => loadModel(path, {}, new Budget());
const labels = (corpus: string) => Object.entries<any>(corpusJson(corpus, "expected.json"));

/** Labelled for readers without colours. coloured.corpus.ts checks its unfolding. */
const SYMMETRIC = "epnk-sampleSNPrioX.pnml";

test.each(labels("pnml-dialects").filter(([file]) => file !== SYMMETRIC))("%s", async (file, label) => {
  const path = corpusPath("pnml-dialects", file);
  if (label.outcome !== "read") {
    const { message, line } = await refusal(() => load(path));
    expect(message.includes("does not support")).toBe(label.outcome === "unsupported");
    expect(line).toBeGreaterThan(0);
    return;
  }
  const model = await load(path);
  const { places, transitions, arcs } = model.net;
  const tokens = places.reduce((sum, place) => sum + place.tokens, 0);
  expect(label).toMatchObject({ places: places.length, transitions: transitions.length, arcs: arcs.length, tokens });
  expect(arcTexts((await modelFrom(file, writePnml(model).content)).net)).toEqual(arcTexts(model.net));
});

test("every workflow net starts with one token", async () => {
  for (const [file] of labels("workflow")) {
    const { net } = await load(corpusPath("workflow", file));
    expect(
      net.places.flatMap(({ tokens }) => tokens || []),
      file,
    ).toEqual([1]);
  }
});

test.each(findModels([corpusPath("workflow", "lola")]))("%s equals its PNML, and its tasks are read", async (path) => {
  const { net } = await load(path);
  const twin = await load(path.replace(/lola(.[^/\\]+)\.lola$/, "ibm$1.pnml"));
  expect(arcTexts(net).sort()).toEqual(arcTexts(twin.net).sort());
  for (const task of [".fin.task", ".safe.task"]) {
    expect(isPredicate(parseFormula(readFileSync(path + task, "utf8"), net))).toBe(true);
  }
});

test.each(labels("field").filter(([file]) => /^(?!bpmn).*\.pnml$/.test(file)))("field/%s", async (file, label) => {
  const path = corpusPath("field", file);
  if (label.exit !== 2) return expect((await load(path)).net.arcs.length).toBeGreaterThan(0);
  const { message } = await refusal(() => load(path));
  for (const id of label.mentions) expect(message).toContain(id);
});

test("every place/transition net of the contest has its size", async () => {
  for (const { instance, places, transitions } of corpusJson("mcc", "index.json")) {
    if (!instance.includes("-PT-")) continue;
    const { net } = await load(corpusPath("mcc", instance, "model.pnml"));
    expect([net.places.length, net.transitions.length], instance).toEqual([places, transitions]);
  }
});

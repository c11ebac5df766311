import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { check } from "../../src/tasks/check/check.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

const PROPERTIES = ["safe", "optionToComplete", "properCompletion", "noDeadActivities"];

function expectOwnIds(result: any, path: string) {
  const own = new Set([...readFileSync(path, "latin1").matchAll(/\sid="([^"]*)"/g)].map(([, id]) => id));
  for (const { elements, witness = [], marking = {}, explanation } of result.findings) {
    const steps = explanation?.steps.map((step: any) => step.transition) ?? [];
    expect([...elements, ...witness, ...Object.keys(marking), ...steps].filter((id) => !own.has(id))).toEqual([]);
  }
}

describe("corpus/bpmn", () => {
  test.each(Object.entries<any>(corpusJson("bpmn", "expected.json")))("%s", async (file, label) => {
    const result: any = await check(corpusPath("bpmn", file));
    if (label.danglingFlows) {
      for (const flow of label.danglingFlows) expect(result.error.message).toContain(flow);
      return expect(result.error.line).toBeGreaterThan(0);
    }
    if (label.malformed) expect(JSON.stringify(result)).toContain(/Line \d+/.exec(label.malformed)![0]);
    expect(result.error).toBeUndefined();
    expect(result.verdict).not.toBe("unknown");
    for (const property of PROPERTIES) {
      for (const value of [label[property], label.modelLabelled?.[property]])
        if (typeof value === "boolean") expect([property, result.properties[property]]).toEqual([property, value]);
    }
    if (label.fbpmn?.messageRelaxedSound) expect(result.messagesInTransit.length === 0).toBe(label.fbpmn.sound);
    const blamed = result.findings.flatMap(({ elements }: any) => elements);
    expect(blamed).toEqual(expect.arrayContaining(label.faultyElements ?? []));
    expectOwnIds(result, corpusPath("bpmn", file));
  });
});

describe("corpus/field", () => {
  const labels = Object.entries<any>(corpusJson("field", "expected.json")).filter(([file]) => file.includes("bpmn"));
  test.each(labels)("%s", async (file, { exit, mentions = [] }) => {
    const result: any = await check(corpusPath("field", file));
    expect(result.verdict).toBe(exit === 0 ? "holds" : "violated");
    expect(result.findings.flatMap(({ elements }: any) => elements)).toEqual(expect.arrayContaining(mentions));
    expectOwnIds(result, corpusPath("field", file));
  });
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { check } from "../../src/tasks/check.js";
import { run } from "../../src/tasks/run.js";
import { scenariosOf } from "../support/bpel-corpus.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

const { cases, unlabelled } = corpusJson("bpel", "expected.json");
const path = (file: string) => corpusPath("bpel", file);
const ofKind = (...kinds: string[]): any[] => cases.filter(({ kind }: any) => kinds.includes(kind));

function meets(outcome: any, step: any): boolean {
  if (step.replyText !== undefined) return String(outcome.reply?.[step.replyPart] ?? outcome.reply) === step.replyText;
  if (step.replyAtLeast !== undefined) return outcome.reply >= step.replyAtLeast;
  return ["reply", "fault", "faultData", "exit"].every((key) => step[key] === undefined || step[key] === outcome[key]);
}

test("each stated outcome is reachable, with under two outcomes a run", async () => {
  const counts: number[] = [];
  for (const entry of ofKind("run", "run-xml")) {
    for (const { scenario, stated } of scenariosOf(entry)) {
      const { outcomes, verdict, error }: any = await run(path(entry.processes[0]), { scenario, all: true });
      const isMet = outcomes?.some((outcome: any[]) => stated.every((step, index) => meets(outcome[index], step)));
      expect.soft({ id: entry.id, isMet, verdict, error }).toEqual({ id: entry.id, isMet: true });
      counts.push(outcomes?.length ?? 0);
    }
  }
  const mean = counts.reduce((sum, count) => sum + count) / counts.length;
  console.log(`${ofKind("run", "run-xml").length} cases, ${counts.length} runs, ${mean.toFixed(3)} outcomes a run`);
  expect(mean).toBeLessThan(2);
});

test("each process that keeps the static rules gets a verdict, the same without reduction", async () => {
  for (const { kind, processes } of [...cases, ...unlabelled]) {
    for (const file of kind === "invalid" ? [] : processes) {
      const [reduced, plain]: any[] = [await check(path(file)), await check(path(file), { reduce: false })];
      expect
        .soft([file, reduced.error?.message ?? reduced.verdict])
        .toEqual([file, expect.stringMatching(/^(holds|violated)$/)]);
      expect.soft([file, reduced.findings?.length]).toEqual([file, plain.findings?.length]);
    }
  }
});

test("the loan approval runs on its SOAP messages, with a stub for its partner", async () => {
  const steps = [{ send: "request", input: readFileSync(path("multi/loan-approval/soap-loanreq1.xml"), "utf8") }];
  const stubs = [{ operation: "check", input: { amount: 100 }, reply: { level: "high" } }];
  const result: any = await run(path("multi/loan-approval/loan_approval.bpel"), { scenario: { steps, stubs } });
  expect(result.error ?? result.outcome).toEqual([{ reply: { accept: "yes" } }]);
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { check } from "../../src/tasks/check/check.js";
import { run } from "../../src/tasks/run/run.js";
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

/** `run` takes one process, so each composition is run by passing what one process sends on to the other. */
const ran = (file: string, steps: any[], stubs: any[] = []): Promise<any> =>
  run(path(`multi/${file}`), { scenario: { steps, stubs } });
const message = (file: string) => readFileSync(path(`multi/${file}`), "utf8");
const sentBy = ({ lines }: any) =>
  JSON.parse(lines.find((line: string) => line.includes(": sends ")).split(": sends ")[1]);

test.each([
  ["soap-loanreq1.xml", { reply: { accept: "yes" } }],
  ["soap-loanreq2.xml", { fault: "unableToHandleRequest", faultData: 1 }],
])("the loan approval answers %s as stated", async (file, stated) => {
  const approve = (answer: object) =>
    ran(
      "loan-approval/loan_approval.bpel",
      [{ send: "request", input: message(`loan-approval/${file}`) }],
      [{ operation: "check", ...answer }],
    );
  const assessed = await ran("loan-approval/risk_assessment.bpel", [
    { send: "check", input: sentBy(await approve({})) },
  ]);
  expect((await approve(assessed.outcome[0])).outcome).toEqual([stated]);
});

test("the concurrent exchange answers as stated", async () => {
  const main = (...more: any[]) =>
    ran(
      "concurrent-sync/Process-Main.bpel",
      [{ send: "NewOperation", input: message("concurrent-sync/request1.xml") }, ...more],
      [{ operation: "NewOperation" }],
    );
  const partner = await ran(
    "concurrent-sync/Process-Partner.bpel",
    [{ send: "NewOperation", input: sentBy(await main()) }],
    [{ operation: "RespOperation" }],
  );
  expect((await main({ send: "RespOperation", input: sentBy(partner) })).outcome[0]).toEqual({
    reply: { out: "Ala like it" },
  });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { mishapKey, possibleMishaps } from "../../../src/check/bpel/find-faults.js";
import { Sampling } from "../../../src/check/bpel/sampling.js";
import { BpelSpace } from "../../../src/check/bpel/space.js";
import { Survey } from "../../../src/check/bpel/survey.js";
import { Budget } from "../../../src/core/budget.js";
import { readBpel } from "../../../src/formats/bpel/read.js";
import { DISK } from "../../../src/tasks/disk.js";
import { check } from "../../../src/tasks/check/check.js";
import { replay } from "../../../src/net/structure.js";
import { controlNet, type ControlNet } from "../../../src/process/bpel/control.js";
import { findingsOf, KEY, links, log, randomProcess, replying, sequence, source, target } from "../../support/bpel.js";
import { shaped, SHAPES } from "../../support/bpel-shapes.js";

const RUNS = Number(process.env.BPEL_RUNS ?? 60);
const SLOW = { timeout: RUNS * 1000 };
const MOST_TOKENS = 500_000;
/** What may stand for an `<empty>`, beyond what a run with one message can do. */
const EXTRAS = [
  "<empty/>",
  `<scope isolated="yes">${log("i")}</scope>`,
  ...["yes", "no"].map(
    (suppress) =>
      `<flow suppressJoinFailure="${suppress}">${links("x", "y")}<empty>${source("x")}</empty><empty>${target("y")}</empty>` +
      `<if><condition>$in.n = 2</condition><empty>${target("x")}${source("y")}</empty></if></flow>`,
  ),
  `<receive partnerLink="me" operation="tell" variable="got">${KEY}</receive>`,
  '<scope><scope><compensationHandler><throw faultName="t:f1"/></compensationHandler><empty/></scope></scope>',
  `<flow>${links("x")}<empty>${source("x")}</empty><empty>${target("x")}</empty></flow>`,
  `<receive partnerLink="me" operation="ask" variable="got">${KEY}</receive>`,
  '<reply partnerLink="me" operation="ask" variable="out"/>',
  "<while><condition>true()</condition><empty/></while>",
  '<while><condition>$in.n = 3</condition><scope><invoke partnerLink="you" operation="risk" inputVariable="in" outputVariable="got"/></scope></while>',
  `<scope><eventHandlers><onEvent partnerLink="me" operation="ask" variable="v" messageType="t:Number">${KEY}<scope><empty/></scope></onEvent></eventHandlers><empty/></scope>`,
];

const processes = fc.tuple(randomProcess, fc.infiniteStream(fc.constantFrom(...EXTRAS))).map(([process, extras]) => {
  const text = process.content.replace(/<empty name="\w+"\/>/g, () => extras.next().value);
  return { ...process, content: text };
});
const read = ({ name, content }: { name: string; content: string }) => readBpel(content, name, DISK, new Budget());
const settings = { seed: Number(process.env.BPEL_SEED ?? 7), numRuns: RUNS, endOnFailure: true };

async function surveyed(control: ControlNet, reduces: boolean) {
  const space = new BpelSpace(control, new Budget(), reduces);
  const survey = new Survey(space);
  fc.pre(await survey.advance(MOST_TOKENS));
  const started = [...control.entries.keys()].filter((origin) => survey.hasStarted(origin));
  return { space, started, faults: survey.faults() };
}

test("the reduced search finds the same faulty steps, dead ends, loops and live activities", SLOW, async () => {
  await fc.assert(
    fc.asyncProperty(processes, fc.boolean(), async (process, unforeseen) => {
      const control = controlNet((await read(process)).bpel, new Budget(), unforeseen);
      const found = async (reduces: boolean) => {
        const { faults, started } = await surveyed(control, reduces);
        return { faults: new Set(faults.map(({ kind, path }) => (kind === "goal" ? path.at(-1) : kind))), started };
      };
      expect(await found(true)).toEqual(await found(false));
    }),
    settings,
  );
});

test("plain search finds no fault that the condensed process rules out, and all that sampling does", SLOW, async () => {
  const counts = { exact: 0 };
  await fc.assert(
    fc.asyncProperty(processes, async (process) => {
      const model = await read(process);
      const { space, faults, started } = await surveyed(model.control, false);
      const keys = faults.map(({ kind, path }) => (kind === "goal" ? mishapKey(space, path.at(-1)!) : kind));
      const possible = await possibleMishaps(model, new Budget());
      if (possible) expect(possible).toEqual(expect.arrayContaining(keys));
      counts.exact += Number(possible?.every((key) => keys.includes(key)) ?? false);

      const sampling = new Sampling(space);
      await sampling.until(() => sampling.runs === 20);
      for (const mishap of sampling.mishaps) {
        expect(keys).toContain(mishapKey(space, mishap));
        expect(replay(space.structure, space.initial, sampling.witnessOf(mishap))).toBeDefined();
      }
      for (const origin of model.control.entries.keys())
        if (sampling.hasStarted(origin)) expect(started).toContain(origin);
    }),
    settings,
  );
  expect(counts.exact).toBeGreaterThan(RUNS / 2);
});

test.each(Object.keys(SHAPES))("%s, 40 times over, is sound within few states", async (shape) => {
  const result: any = await check(shaped(shape as keyof typeof SHAPES, 40));
  expect(result.verdict).toBe("holds");
  expect(result.stats.states).toBeLessThan(100_000);
});

test("among a dozen parallel scopes, a compensation that can fail and a dead activity are found", SLOW, async () => {
  const { name, content } = shaped("scopes with all handlers", 12);
  const risky = content.replace(/(<compensationHandler><invoke partnerLink="you" operation=)"get"/, '$1"risk"');
  const dead = risky.replace("<compensate/>", '$&<if><condition>0</condition><empty name="Never"/></if>');
  const findings = await findingsOf({
    name,
    content: dead.replace(/<compensate\/>.*?<\/if>/, "<sequence>$&</sequence>"),
  });
  expect(findings.map(({ kind }) => kind).sort()).toEqual(["dead-transition", "uncaught-fault"]);
});

test("a deadlock of isolated scopes is found in a large process, though it rests on what their assigns use", async () => {
  const waiting = `<scope isolated="yes">${sequence(log("a"), `<empty>${target("l")}</empty>`)}</scope>`;
  const awaited = `<scope isolated="yes">${sequence(log("b"), `<empty>${source("l")}</empty>`)}</scope>`;
  const findings = await findingsOf(replying(SHAPES.sequence(6000), `<flow>${links("l")}${waiting}${awaited}</flow>`));
  expect(findings.map(({ kind }) => kind)).toEqual(["deadlock"]);
});

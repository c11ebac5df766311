import fc from "fast-check";
import { expect, test } from "vitest";
import { BpelSpace } from "../../../src/check/bpel/space.js";
import { survey } from "../../../src/check/bpel/survey.js";
import { Budget } from "../../../src/core/budget.js";
import { readBpel } from "../../../src/formats/bpel/read.js";
import { DISK } from "../../../src/tasks/disk.js";
import { controlNet } from "../../../src/process/bpel/control.js";
import { KEY, randomProcess } from "../../support/bpel.js";

const RUNS = Number(process.env.BPEL_RUNS ?? 60);
/** What may stand for an `<empty>`, beyond what a run with one message can do. */
const EXTRAS = [
  "<empty/>",
  `<receive partnerLink="me" operation="ask" variable="got">${KEY}</receive>`,
  '<reply partnerLink="me" operation="ask" variable="out"/>',
  "<while><condition>true()</condition><empty/></while>",
  '<while><condition>$in.n = 3</condition><scope><invoke partnerLink="you" operation="risk" inputVariable="in" outputVariable="got"/></scope></while>',
  `<scope><eventHandlers><onEvent partnerLink="me" operation="ask" variable="v" messageType="t:Number">${KEY}<scope><empty/></scope></onEvent></eventHandlers><empty/></scope>`,
];

test(
  "the reduced search finds the same faulty steps, dead ends, loops and live activities",
  { timeout: RUNS * 1000 },
  async () => {
    const picks = fc.infiniteStream(fc.constantFrom(...EXTRAS));
    await fc.assert(
      fc.asyncProperty(randomProcess, picks, fc.boolean(), async ({ name, content }, extras, unforeseen) => {
        const text = content.replace(/<empty name="\w+"\/>/g, () => extras.next().value);
        const control = controlNet((await readBpel(text, name, DISK, new Budget())).bpel, new Budget(), unforeseen);
        const found = async (reduces: boolean) => {
          const { faults, started, stopped } = await survey(new BpelSpace(control, new Budget({ memory: 8 }), reduces));
          fc.pre(stopped === undefined);
          return { faults: new Set(faults.map(({ kind, path }) => (kind === "goal" ? path.at(-1) : kind))), started };
        };
        expect(await found(true)).toEqual(await found(false));
      }),
      { seed: 7, numRuns: RUNS, endOnFailure: true },
    );
  },
);

import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { GLOBAL_EXAMINATIONS } from "../../src/mcc/examinations.js";
import { answerQuickly } from "../../src/mcc/large-process.js";
import { randomNets } from "../support/nets.js";
import { plainSearch } from "../support/plain-search.js";

test("the quick answers agree with plain search", async () => {
  let answered = 0;
  const property = fc.asyncProperty(randomNets(), async (net) => {
    const states = plainSearch(net, 300);
    fc.pre(states !== undefined);
    const fired = new Set(states.flatMap(({ edges }) => edges.map(({ transition }) => transition)));
    const expected = {
      ReachabilityDeadlock: states.some(({ edges }) => edges.length === 0),
      OneSafe: states.every(({ marking }) => marking.every((tokens) => tokens < 2)),
      QuasiLiveness: fired.size === net.transitions.length,
      StableMarking: net.places.some(({ tokens }, place) => states.every(({ marking }) => marking[place] === tokens)),
      Liveness: states.some(({ edges }) => edges.length === 0) ? false : undefined,
    };
    for (const examination of GLOBAL_EXAMINATIONS) {
      const answer = await answerQuickly(net, examination, new Budget());
      if (answer === undefined) continue;
      expect([examination, answer.value]).toEqual([examination, expected[examination]]);
      answered++;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
  expect(answered).toBeGreaterThan(800);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import type { Formula } from "../../../src/logic/formula.js";
import { compile } from "../../../src/net/structure.js";
import { holdsInitially, isLive } from "../../../src/query/symbolic/ctl.js";
import { MarkingSets, MOST_LEVELS, suitsDiagrams, type Pausing } from "../../../src/query/symbolic/marking-sets.js";
import { figures } from "../../../src/query/symbolic/measures.js";
import { ordered } from "../../../src/query/symbolic/ordering.js";
import { unitsOf } from "../../../src/query/symbolic/units.js";
import { byDiagram } from "../../../src/query/temporal/by-diagrams.js";
import type { Net } from "../../../src/net/net.js";
import { boundedCases } from "../../support/conditions.js";
import { plainSearch } from "../../support/plain-search.js";
import { concurrentNets, plainSomeRun, randomFormulas } from "../../support/plain-temporal.js";
import { netOf } from "../../support/nets.js";
import { plainCtl, randomCtl } from "../../support/plain-ctl.js";

function finished<Result>(work: Pausing<Result>): Result {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

function explored(net: Net, variant = 0) {
  const structure = compile(net);
  const sets = new MarkingSets(structure, ordered(structure, unitsOf(structure, new Budget()), variant), new Budget());
  finished(sets.explore());
  return sets;
}

const cases = boundedCases(2000, (net) => randomCtl(net, true), 3).filter(({ net }) => suitsDiagrams(compile(net)));

test("the figures agree with plain search", () => {
  cases.forEach(({ net, states }, index) => {
    expect(finished(figures(explored(net, index % 4)))).toEqual({
      states: BigInt(states.length),
      edges: BigInt(states.flatMap(({ edges }) => edges).length),
      mostInPlace: Math.max(...states.flatMap(({ marking }) => marking)),
      mostPerMarking: Math.max(...states.map(({ marking }) => marking.reduce((sum, tokens) => sum + tokens))),
    });
  });
});

test("CTL and liveness agree with plain search", () => {
  for (const { net, states, question } of cases) {
    const sets = explored(net);
    expect(finished(holdsInitially(sets, question))).toBe(plainCtl(net, states, question)[0]);
    const again: Formula = { op: "E", operand: { op: "F", operand: { op: "fireable", transitions: [0] } } };
    expect(finished(isLive(sets, [[0]]))).toBe(plainCtl(net, states, again).every(Boolean));
  }
});

test("LTL agrees with plain search, and CTL on threads that share levels", () => {
  const threads = fc
    .sample(
      concurrentNets().chain((net) =>
        fc.record({ net: fc.constant(net), question: randomFormulas(net, "ltl", 4), ctl: randomCtl(net, true) }),
      ),
      { seed: 5, numRuns: 400 },
    )
    .map((sample) => ({ ...sample, states: plainSearch(sample.net, 100)! }))
    .filter(({ states }) => states !== undefined);
  const others = boundedCases(500, (net) => randomFormulas(net, "ltl", 4)).filter(({ net }) =>
    suitsDiagrams(compile(net)),
  );
  for (const { net, states, question } of [...threads, ...others]) {
    const { value } = finished(byDiagram(explored(net), { op: "A", operand: question }, "ltl", [], new Budget()));
    expect(value).toBe(!plainSomeRun(states, { op: "not", operand: question }));
  }
  for (const { net, states, ctl } of threads)
    expect(finished(holdsInitially(explored(net), ctl))).toBe(plainCtl(net, states, ctl)[0]);
});

test("the most levels fit the stack", () => {
  const places = Array.from({ length: MOST_LEVELS }, (_, index) => `p${index}`);
  const net = netOf(
    { p0: 1 },
    ...places.slice(1).map((place, index) => `t${index}: p${index} -> ${place}`),
    `back: ${places.at(-1)} -> p0`,
  );
  const sets = new MarkingSets(
    compile(net),
    places.map((_, place) => [place]),
    new Budget(),
  );
  finished(sets.explore());
  expect(finished(figures(sets)).states).toBe(BigInt(MOST_LEVELS));
  expect(finished(isLive(sets, [[0]]))).toBe(true);
});

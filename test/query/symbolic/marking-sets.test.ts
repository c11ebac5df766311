import { expect, test } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import type { Formula } from "../../../src/logic/formula.js";
import { compile } from "../../../src/net/structure.js";
import { holdsInitially, isLive } from "../../../src/query/symbolic/ctl.js";
import { MarkingSets, MOST_LEVELS, suitsDiagrams, type Pausing } from "../../../src/query/symbolic/marking-sets.js";
import { figures } from "../../../src/query/symbolic/measures.js";
import { ordered, unitsOf } from "../../../src/query/symbolic/ordering.js";
import type { Net } from "../../../src/net/net.js";
import { boundedCases } from "../../support/conditions.js";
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

import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { dependencies, placeBounds, positiveInvariants } from "../../src/net/invariants.js";
import { initialMarking } from "../../src/net/net.js";
import { compile } from "../../src/net/structure.js";
import { netOf, randomNets } from "../support/nets.js";
import { plainSearch } from "../support/plain-search.js";

const budget = new Budget();

test("finds the invariants of a mutex", () => {
  const net = netOf(
    { idle: 3, lock: 1, away: 2 },
    "enter: idle lock -> busy",
    "leave: busy -> idle lock",
    "split: away -> half*2",
  );
  const structure = compile(net);
  const invariants = positiveInvariants(structure, budget);
  const named = invariants.map((weights) =>
    [...weights].map(([place, weight]) => `${weight} ${net.places[place].id}`).sort(),
  );
  expect(named.sort()).toEqual([
    ["1 busy", "1 idle"],
    ["1 busy", "1 lock"],
    ["1 half", "2 away"],
  ]);
  expect(placeBounds(structure, initialMarking(net), invariants)).toEqual([3, 1, 2, 1, 4]);
  expect(dependencies(structure, net.places.keys(), budget).map(({ place }) => place)).toEqual([1, 3, 4]);
});

test("every invariant and bound holds in every reachable marking, however early the effort ends", () => {
  const property = fc.property(randomNets(), fc.constantFrom(10, 40, 100, undefined), (net, effort) => {
    const states = plainSearch(net, 100);
    fc.pre(states !== undefined);
    const structure = compile(net);
    const positive = positiveInvariants(structure, budget, effort);
    const determined = dependencies(structure, net.places.keys(), budget, effort);
    for (const weights of [...positive, ...determined.map(({ weights }) => weights)]) {
      const sums = states.map(({ marking }) => [...weights].reduce((sum, [at, by]) => sum + by * marking[at], 0));
      expect(new Set(sums).size).toBe(1);
    }
    for (const { place, weights } of determined) {
      expect(determined.filter((other) => other.weights.has(place))).toHaveLength(1);
      expect(weights.get(place)).toBeGreaterThan(0);
    }
    const bounds = placeBounds(structure, initialMarking(net), positive);
    expect(states.every(({ marking }) => marking.every((tokens, place) => tokens <= bounds[place]))).toBe(true);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

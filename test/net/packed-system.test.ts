import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { initialMarking } from "../../src/net/net.js";
import { MOST_IN_PLACE } from "../../src/net/packed-step.js";
import { PackedSystem } from "../../src/net/packed-system.js";
import { planPacking } from "../../src/net/packing-plan.js";
import { compile } from "../../src/net/structure.js";
import { Exploration } from "../../src/search/exploration.js";
import { packableNets } from "../support/packable-nets.js";
import { plainSearch } from "../support/plain-search.js";

test.each([false, true])("finds the markings and distances of plain search (states only: %s)", async (statesOnly) => {
  const property = fc.asyncProperty(packableNets, async (net) => {
    const expected = plainSearch(net, 300);
    fc.pre(expected !== undefined);
    const [structure, initial, budget] = [compile(net), initialMarking(net), new Budget()];
    const system = new PackedSystem(structure.rules, initial, planPacking(structure, initial, initial, budget));
    const search = new Exploration(system, { budget, keep: "paths", statesOnly });
    expect(await search.run()).toBe("exhausted");
    const found = Array.from({ length: search.size }, (_, state) => {
      search.enter(state);
      const marking = net.places.map((_, place) => system.tokens(place));
      return [marking, search.pathTo(state).length, system.enabledCount, system.total].join(" ");
    });
    const plain = expected.map(({ marking, depth, edges }) => {
      const total = marking.reduce((sum, tokens) => sum + tokens);
      return [marking, depth, edges.length, total].join(" ");
    });
    expect(found.sort()).toEqual(plain.sort());
    expect(system.totals[MOST_IN_PLACE]).toBe(Math.max(...expected.flatMap(({ marking }) => [...marking])));
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

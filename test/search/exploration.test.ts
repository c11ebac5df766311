import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { MarkingSystem } from "../../src/net/marking-system.js";
import { initialMarking } from "../../src/net/net.js";
import { compile } from "../../src/net/structure.js";
import { Exploration } from "../../src/search/exploration.js";
import { randomNets } from "../support/nets.js";
import { plainSearch } from "../support/plain-search.js";

test("finds the states, edges and shortest paths of plain search", async () => {
  const property = fc.asyncProperty(randomNets(), async (net) => {
    const expected = plainSearch(net);
    fc.pre(expected !== undefined);
    const system = new MarkingSystem(compile(net), initialMarking(net));
    const search = new Exploration(system, { budget: new Budget(), keep: "paths" });
    expect(await search.run()).toBe("exhausted");
    const found = Array.from({ length: search.size }, (_, state) => {
      search.enter(state);
      return `${system.marking.join()} in ${search.pathTo(state).length}`;
    });
    expect(found.sort()).toEqual(expected.map(({ marking, depth }) => `${marking.join()} in ${depth}`).sort());
    expect(search.edges).toBe(expected.flatMap((state) => state.edges).length);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { initialMarking, type Net } from "../../src/net/net.js";
import { PackedSystem } from "../../src/net/packed-system.js";
import { planPacking } from "../../src/net/packing-plan.js";
import { compile } from "../../src/net/structure.js";
import { Exploration } from "../../src/search/exploration.js";
import { netOf, randomNets } from "../support/nets.js";
import { plainSearch } from "../support/plain-search.js";

/** The nets side by side, each with its counts scaled, which gives several words, wide fields and concurrency. */
function sideBySide(parts: [Net, number][]): Net {
  const whole = { places: [] as any[], transitions: [] as any[], arcs: [] as any[], finalMarkings: [] };
  for (const [{ places, transitions, arcs }, scale] of parts) {
    for (const { kind, place, transition, weight } of arcs) {
      const at = { place: place + whole.places.length, transition: transition + whole.transitions.length };
      whole.arcs.push({ kind, weight: weight * scale, ...at });
    }
    for (const place of places) {
      whole.places.push({ ...place, tokens: place.tokens * scale, capacity: place.capacity && place.capacity * scale });
    }
    whole.transitions.push(...transitions);
  }
  return whole;
}

/** One token on a ring, whose places can share a field, with steps that also read and write other places. */
const rings = fc
  .array(fc.constantFrom(["", ""], ["", ""], ["a", "b"], ["b", "a"], ["a", "a"], ["!b", ""], ["~c", "c*3"]), {
    minLength: 4,
    maxLength: 12,
  })
  .map((steps) =>
    netOf({ r0: 1, a: 1 }, ...steps.map(([from, to], at) => `t: r${at} ${from} -> r${(at + 1) % steps.length} ${to}`)),
  );

const parts = fc.tuple(
  fc.oneof(
    rings,
    randomNets().filter((net) => plainSearch(net, 40) !== undefined),
  ),
  fc.constantFrom(1, 1, 3, 200, 70_001),
);

test.each([false, true])("finds the markings and distances of plain search (states only: %s)", async (statesOnly) => {
  const nets = fc.array(parts, { minLength: 1, maxLength: 7, size: "max" }).map(sideBySide);
  const property = fc.asyncProperty(nets, async (net) => {
    const expected = plainSearch(net, 300);
    fc.pre(expected !== undefined);
    const [structure, initial, budget] = [compile(net), initialMarking(net), new Budget()];
    const system = new PackedSystem(structure.rules, initial, planPacking(structure, initial, initial, budget));
    const search = new Exploration(system, { budget, keep: "paths", statesOnly });
    expect(await search.run()).toBe("exhausted");
    const found = Array.from({ length: search.size }, (_, state) => {
      search.enter(state);
      const marking = net.places.map((_, place) => system.tokens(place));
      const enabled = system.enabled(new Int32Array(system.groups));
      return [marking, search.pathTo(state).length, enabled, system.total, system.mostTokens(1)].join(" ");
    });
    const plain = expected.map(({ marking, depth, edges }) => {
      const total = marking.reduce((sum, tokens) => sum + tokens);
      return [marking, depth, edges.length, total, Math.max(1, ...marking)].join(" ");
    });
    expect(found).toEqual(plain);
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { MarkingSystem } from "../../src/net/marking-system.js";
import { initialMarking, type Net } from "../../src/net/net.js";
import { compile } from "../../src/net/structure.js";
import { Exploration } from "../../src/search/exploration.js";
import { asIfLarge } from "../support/as-if-large.js";
import { randomNets } from "../support/nets.js";
import { plainSearch } from "../support/plain-search.js";

/** The net with empty places between its own, so that its trees have several levels. */
function spread(net: Net, gap: number): Net {
  const places = net.places.flatMap((place) => [place, ...Array(gap - 1).fill({ ...place, tokens: 0 })]);
  return { ...net, places, arcs: net.arcs.map((arc) => ({ ...arc, place: arc.place * gap })) };
}

describe("markings as trees", () => {
  asIfLarge();

  test("are the markings of a plain search, each once and with its steps", () => {
    const property = fc.asyncProperty(randomNets(), fc.constantFrom(1, 3, 20), async (small, gap) => {
      const net = spread(small, gap);
      const states = plainSearch(net, 200);
      fc.pre(states !== undefined);
      const system = new MarkingSystem(compile(net), initialMarking(net));
      const seen: string[] = [];
      const visit = (_: number, enabledCount: number) => {
        const marking = [...system.marking];
        expect([system.tokens, system.markedCount, system.crowded.size]).toEqual([
          marking.reduce((sum, tokens) => sum + tokens),
          marking.filter((tokens) => tokens > 0).length,
          marking.filter((tokens) => tokens > 1).length,
        ]);
        seen.push(`${marking} ${enabledCount}`);
        return "expand" as const;
      };
      await new Exploration(system, { budget: new Budget(), visit }).run();
      expect(seen.sort()).toEqual(states.map(({ marking, edges }) => `${marking} ${edges.length}`).sort());
    });
    return fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

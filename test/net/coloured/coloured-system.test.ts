import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import type { ColouredNet, Semantics } from "../../../src/net/coloured/coloured-net.js";
import { colouredRunOf } from "../../../src/net/coloured/coloured-run.js";
import { ColouredSystem } from "../../../src/net/coloured/coloured-system.js";
import { ColouredDependencies } from "../../../src/net/coloured/dependencies.js";
import { Exploration } from "../../../src/search/exploration.js";
import { StubbornSets } from "../../../src/search/stubborn-sets.js";
import { netOf } from "../../support/nets.js";

const threads = netOf(
  { a0: 1, b0: 1, c0: 1 },
  "a: a0 -> a1",
  "b: a1 -> a2",
  "c: b0 -> b1",
  "d: b0 -> b2",
  "e: b1 -> b2",
  "f: c0 -> c1",
  "g: c1 -> c2",
);
const variables = ["x", "y", "z"].map((name) => ({ name, origin: { id: name } }));

/** A transition's action is a number that decides, with the values read, whether it has no, one or two bindings. */
function systemOf(inscriptions: ColouredNet<number>["inscriptions"]) {
  const bindings: Semantics["bindings"] = (transition, values) => {
    const { action, reads, writes } = inscriptions[transition];
    const mixed = reads.reduce((sum, variable) => sum * 3 + values[variable], action);
    return Array.from({ length: [1, 1, 2, 1, 0][mixed % 5] }, (_, index) => writes.map(() => (mixed + index) % 3));
  };
  return new ColouredSystem({ skeleton: threads, variables, inscriptions }, { initial: [0, 0, 0], bindings });
}

async function deadStates(system: ColouredSystem, reduce: boolean) {
  const stubborn = new StubbornSets(new ColouredDependencies(system), []);
  const dead = new Map<string, number>();
  const search = new Exploration(system, {
    budget: new Budget(),
    keep: "paths",
    select: reduce ? (enabled, count) => stubborn.smallest(enabled, count) : undefined,
    visit: (state, count) => (count === 0 && dead.set(`${system.values}/${system.control.marking}`, state), "expand"),
  });
  await search.run();
  for (const [key, state] of dead) {
    const { values, marking } = colouredRunOf(system, search.pathTo(state));
    expect(`${values}/${marking}`).toBe(key);
  }
  return { dead: [...dead.keys()].sort(), size: search.size };
}

test("stubborn sets keep every dead state, and every path replays", async () => {
  const some = fc.subarray([0, 1, 2], { maxLength: 1 });
  const inscriptions = fc.array(fc.record({ action: fc.nat(20), reads: some, writes: some }), {
    minLength: 7,
    maxLength: 7,
  });
  let saved = 0;
  const property = fc.asyncProperty(inscriptions, async (drawn) => {
    const [plain, reduced] = [await deadStates(systemOf(drawn), false), await deadStates(systemOf(drawn), true)];
    expect(reduced.dead).toEqual(plain.dead);
    saved += plain.size - reduced.size;
  });
  await fc.assert(property, { seed: 5, numRuns: 400 });
  expect(saved).toBeGreaterThan(1000);
});

test("a read is caused by its writer, and the next write comes weakly after both", () => {
  const idle = { action: 0, reads: [], writes: [] };
  const system = systemOf([
    { ...idle, action: 1, writes: [0] },
    idle,
    { ...idle, reads: [0] },
    idle,
    idle,
    { ...idle, writes: [0] },
    idle,
  ]);
  expect(colouredRunOf(system, [0, 2, 5]).events).toMatchObject([
    { causes: [], written: [1] },
    { causes: [0], read: [1], writers: [0], alternatives: [3] },
    { causes: [], weakCauses: [0, 1] },
  ]);
});

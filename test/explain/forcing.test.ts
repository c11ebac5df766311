import { asIfLarge } from "../support/as-if-large.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Finding } from "../../src/check/finding.js";
import type { Net } from "../../src/net/net.js";
import { alwaysReaches, checkNet } from "../support/checking.js";
import { plainFire, plainSearch } from "../support/plain-search.js";
import { randomProcesses } from "../support/processes.js";

const runs = Number(process.env.WHYNET_RUNS ?? 200);

const inputsOf = (net: Net, transition: number) =>
  net.arcs.filter((arc) => arc.kind === "input" && arc.transition === transition).map(({ place }) => place);
const indexOf = (nodes: readonly { id: string }[], id: string) => nodes.findIndex((node) => node.id === id);

/** The net in which the rivals of the decisions can never fire. */
function deciding(net: Net, decisions: string[]): Net {
  const taken = decisions.map((id) => indexOf(net.transitions, id));
  const isRival = (other: number) =>
    !taken.includes(other) &&
    taken.some((own) => inputsOf(net, own).some((place) => inputsOf(net, other).includes(place)));
  const blocks = net.transitions.flatMap((_, transition) =>
    isRival(transition) ? [{ kind: "inhibitor", place: 0, transition, weight: 0 } as const] : [],
  );
  return { ...net, arcs: [...net.arcs, ...blocks] };
}

function forcesDeadlock(net: Net, { elements }: Finding): boolean {
  const waiting = inputsOf(net, indexOf(net.transitions, elements[0]));
  return alwaysReaches(
    plainSearch(net, 2000)!,
    ({ edges, marking }) => edges.length === 0 && waiting.some((place) => marking[place] > 0),
  );
}

/** In a net without cycles, a run is how often each transition fires; some order of it must overfill the place. */
function forcesOverfill(net: Net, { elements }: Finding): boolean {
  const place = indexOf(net.places, elements[0]);
  let layer = new Map([["", { fired: [] as number[], marking: net.places.map(({ tokens }) => tokens), shown: false }]]);
  while (layer.size > 0) {
    const next: typeof layer = new Map();
    for (const run of layer.values()) {
      const steps = net.transitions.map((_, transition) => plainFire(net, run.marking, transition));
      if (!run.shown && !steps.some(Boolean)) return false;
      steps.forEach((marking, transition) => {
        if (marking === undefined) return;
        const fired = [...run.fired, transition].sort();
        next.set(fired.join(), {
          fired,
          marking,
          shown: run.shown || marking[place] > 1 || !!next.get(fired.join())?.shown,
        });
      });
    }
    layer = next;
  }
  return true;
}

describe.each([false, true])("as if large: %s", (isLarge) => {
  if (isLarge) asIfLarge();

  test.each([
    ["deadlock", true, forcesDeadlock],
    ["lack-of-synchronization", false, forcesOverfill],
  ] as const)("the forced causes of a %s force it, and none can be dropped", async (kind, loops, forces) => {
    let withCauses = 0;
    const property = fc.asyncProperty(randomProcesses({ loops }), async (net) => {
      fc.pre(plainSearch(net, 200) !== undefined);
      const { findings } = await checkNet(net);
      for (const finding of findings.filter((found) => found.kind === kind)) {
        const { steps, forced } = finding.explanation!;
        expect(steps.length).toBeGreaterThan(0);
        if (!forced) continue;
        const causes = steps.filter(({ role }) => role === "cause").map(({ transition }) => transition);
        expect(forces(deciding(net, causes), finding)).toBe(true);
        for (const spared of causes)
          expect(
            forces(
              deciding(
                net,
                causes.filter((cause) => cause !== spared),
              ),
              finding,
            ),
          ).toBe(false);
        withCauses += Math.min(causes.length, 1);
      }
    });
    await fc.assert(property, { seed: 4, numRuns: runs });
    expect(withCauses).toBeGreaterThan(10);
  });
});

test("steps are witness steps in an order that can fire, after exactly their direct causes", async () => {
  const property = fc.asyncProperty(randomProcesses({ loops: true }), async (net) => {
    for (const { explanation, witness } of (await checkNet(net, "soundness", { full: true })).findings) {
      if (explanation === undefined) continue;
      const past: Set<number>[] = [];
      for (const { after } of explanation.run!) past.push(new Set(after.flatMap((event) => [event, ...past[event]])));
      explanation.steps.forEach(({ event, transition, after }, index) => {
        expect(witness![event]).toBe(transition);
        const before = explanation.steps.filter((other) => past[event].has(other.event));
        const direct = before.filter((other) => !before.some((between) => past[between.event].has(other.event)));
        expect(after).toEqual(direct.map((step) => explanation.steps.indexOf(step)));
        expect(Math.max(...after)).toBeLessThan(index);
      });
    }
  });
  await fc.assert(property, { seed: 5, numRuns: runs });
});

import type { Budget } from "../core/budget.js";
import { dependencies, placeBounds, positiveInvariants } from "./invariants.js";
import type { Marking } from "./net.js";
import type { PackingPlan } from "./packed-system.js";
import { bitsFor } from "./packing.js";
import type { Structure } from "./structure.js";

/** A bound that needs this many more bits than the counts seen so far is taken for a loose one. */
const LOOSE_BITS = 4;
/** A missing bound costs little, since fields widen, so bounds get a few milliseconds only. */
const BOUNDS_EFFORT = 150_000;

/** @param peaks Per place, the most tokens seen so far, the initial ones among them. */
export function planPacking(structure: Structure, initial: Marking, peaks: Marking, budget: Budget): PackingPlan {
  const bounds = placeBounds(structure, initial, positiveInvariants(structure, budget, BOUNDS_EFFORT));
  const bits = bounds.map((bound, place) => {
    const seen = bitsFor(peaks[place]);
    return bitsFor(bound) < seen + LOOSE_BITS ? bitsFor(bound) : seen;
  });
  const narrowFirst = [...bits.keys()].sort((left, right) => bits[left] - bits[right]);
  const determined = dependencies(structure, narrowFirst, budget).filter(
    ({ place, weights }) => weights.get(place) === 1,
  );
  return { bits, bounds, determined };
}

import type { Budget } from "../core/budget.js";
import { dependencies, placeBounds, positiveInvariants, weightedTokens, type Invariant } from "./invariants.js";
import type { Marking } from "./net.js";
import { WINDOW_BITS } from "./packed-code.js";
import { bitsFor, canPack, FEWEST_SHARING, type PackingPlan } from "./packing.js";
import type { Structure } from "./structure.js";

/** A bound that needs this many more bits than the counts seen so far is taken for a loose one. */
const LOOSE_BITS = 4;
/** A missing bound costs little, since fields widen, so bounds get about a hundredth of a second. */
const BOUNDS_EFFORT = 300_000;
/** An overflow adds this many bits to its place. */
const STEP_BITS = 4;
/** If only this few places can overflow, and all are narrow, all get a byte more: a new packing is slow to compile. */
const FEW_PLACES = 16;
const FIRST_STEP_BITS = 8;
/** Else the other places without a bound share these bits, and more with each overflow, so that overflows are few. */
const SHARED_BITS = 64;
const SHARED_BITS_AN_OVERFLOW = 16;

/** @param peaks Per place, the most tokens seen so far, the initial ones among them. */
export function planPacking(structure: Structure, initial: Marking, peaks: Marking, budget: Budget): PackingPlan {
  const invariants = positiveInvariants(structure, budget, BOUNDS_EFFORT);
  const bounds = placeBounds(structure, initial, invariants);
  const bits = bounds.map((bound, place) => {
    const seen = bitsFor(peaks[place]);
    return bitsFor(bound) < seen + LOOSE_BITS ? bitsFor(bound) : seen;
  });
  const exclusive = exclusiveSets(invariants, initial);
  const cheapFirst = new Set([
    ...exclusive.flat(),
    ...[...bits.keys()].sort((left, right) => bits[left] - bits[right]),
  ]);
  const determined = dependencies(structure, cheapFirst, budget).filter(
    ({ place, weights }) => weights.get(place) === 1,
  );
  const plan = { bits, bounds, determined, exclusive };
  // A place without a bound that has been seen to count is likely to count on.
  const counter = bounds.findIndex((bound, place) => bound === Infinity && peaks[place] > 1);
  if (counter < 0 || !isGenerous(plan)) return plan;
  const roomy = widened(plan, counter, peaks[counter], 0);
  return canPack(roomy) ? roomy : plan;
}

/** The plan with room for `tokens` on `place`, after `overflows` earlier changes. */
export function widened(plan: PackingPlan, place: number, tokens: number, overflows: number): PackingPlan {
  const most = plan.bounds.map(bitsFor);
  const step = isGenerous(plan) ? FIRST_STEP_BITS : STEP_BITS;
  const wanted = Math.max(bitsFor(tokens), Math.min(plan.bits[place] + step, most[place]));
  const share = isGenerous(plan)
    ? step
    : Math.floor((SHARED_BITS + overflows * SHARED_BITS_AN_OVERFLOW) / shortBits(plan).length);
  const bits = plan.bits.map((old, other) =>
    other === place ? wanted : Math.max(old, Math.min(old + share, wanted, most[other])),
  );
  return { ...plan, bits };
}

/** The bits of each place that may overflow. */
function shortBits({ bits, bounds }: PackingPlan): number[] {
  return bits.filter((count, place) => count < bitsFor(bounds[place]));
}

function isGenerous(plan: PackingPlan): boolean {
  const short = shortBits(plan);
  return short.length <= FEW_PLACES && short.every((bits) => bits <= FIRST_STEP_BITS);
}

/** Disjoint sets of places, large ones first, of which each holds more than half the weight of one invariant. */
export function exclusiveSets(invariants: readonly Invariant[], initial: Marking): number[][] {
  let candidates = invariants.map((weights) => {
    const sum = weightedTokens(weights, initial);
    return [...weights.keys()].filter((place) => weights.get(place)! * 2 > sum);
  });
  const sets: number[][] = [];
  while ((candidates = candidates.filter((places) => places.length >= FEWEST_SHARING)).length > 0) {
    const largest = candidates.reduce((best, places) => (places.length > best.length ? places : best));
    const taken = new Set(largest.slice(0, 2 ** WINDOW_BITS - 1));
    sets.push([...taken]);
    candidates = candidates.map((places) => places.filter((place) => !taken.has(place)));
  }
  return sets;
}

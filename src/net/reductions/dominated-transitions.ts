import { cached } from "../../core/arrays.js";
import { EVERYTHING, gain, type DraftPlace, type DraftTransition, type ReductionRule } from "./draft.js";

/** A transition is compared with at most this many others of its effect. */
const MOST_COMPARED = 32;

/**
 * A transition adds no step if another one has the same effect and needs no more. Witnesses use the other one.
 * Transitions with inhibitor or reset arcs are left alone.
 */
export const dominatedTransitions: ReductionRule = {
  keeps: EVERYTHING,
  apply(draft) {
    const before = draft.transitions.size;
    const byEffect = new Map<number, DraftTransition[]>();
    const ordinary = [...draft.transitions].filter(({ limits, resets }) => limits.size === 0 && resets.length === 0);
    for (const transition of ordinary.sort((left, right) => left.inputs.size - right.inputs.size)) {
      const same = cached(byEffect, effectHash(transition), () => []);
      if (same.some((other) => dominates(other, transition))) draft.remove(transition);
      else if (same.length < MOST_COMPARED) same.push(transition);
    }
    return draft.transitions.size < before;
  },
};

/** Equal for equal effects. */
function effectHash({ inputs, outputs }: DraftTransition): number {
  let hash = 0;
  for (const [place, weight] of outputs) hash += Math.imul(scattered(place), weight);
  for (const [place, weight] of inputs) hash -= Math.imul(scattered(place), weight);
  return hash & 0x3fffffff;
}

function scattered({ index }: DraftPlace): number {
  const product = Math.imul(index + 1, 0x9e3779b1);
  return Math.imul(product ^ (product >>> 15), 0x85ebca6b);
}

function dominates(modest: DraftTransition, other: DraftTransition): boolean {
  for (const [place, weight] of modest.inputs) if (weight > (other.inputs.get(place) ?? 0)) return false;
  const places = [...other.inputs.keys(), ...other.outputs.keys(), ...modest.outputs.keys()];
  return places.every((place) => gain(modest, place) === gain(other, place));
}

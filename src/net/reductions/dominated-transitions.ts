import { cached } from "../../core/arrays.js";
import { EVERYTHING, type DraftTransition, type ReductionRule } from "./draft.js";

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
    const byEffect = new Map<string, DraftTransition[]>();
    const ordinary = [...draft.transitions].filter(({ limits, resets }) => limits.size === 0 && resets.length === 0);
    for (const transition of ordinary.sort((left, right) => left.inputs.size - right.inputs.size)) {
      const same = cached(byEffect, effectOf(transition), () => []);
      if (same.some((other) => needsNoMore(other, transition))) draft.remove(transition);
      else if (same.length < MOST_COMPARED) same.push(transition);
    }
    return draft.transitions.size < before;
  },
};

function effectOf({ inputs, outputs }: DraftTransition): string {
  const changes: string[] = [];
  inputs.forEach((weight, place) => outputs.has(place) || changes.push(`${place.index}:${-weight}`));
  outputs.forEach((weight, place) => {
    const change = weight - (inputs.get(place) ?? 0);
    if (change !== 0) changes.push(`${place.index}:${change}`);
  });
  return changes.sort().join();
}

function needsNoMore(modest: DraftTransition, other: DraftTransition): boolean {
  for (const [place, weight] of modest.inputs) if (weight > (other.inputs.get(place) ?? 0)) return false;
  return true;
}

import { EVERYTHING, gain, type DraftPlace, type DraftTransition, type ReductionRule } from "./draft.js";

/**
 * A transition is dead if it needs more than the initial tokens of a place that only dead transitions could raise.
 * No witness has it.
 */
export const unfedTransitions: ReductionRule = {
  keeps: EVERYTHING,
  apply(draft) {
    const isShort = (transition: DraftTransition, place: DraftPlace): boolean =>
      transition.inputs.get(place)! > place.tokens;
    const missing = new Map<DraftTransition, number>();
    const ready: DraftTransition[] = [];
    for (const transition of draft.transitions) {
      let count = 0;
      for (const place of transition.inputs.keys()) if (isShort(transition, place)) count++;
      if (count === 0) ready.push(transition);
      else missing.set(transition, count);
    }
    const raised = new Set<DraftPlace>();
    for (const transition of ready) {
      for (const place of transition.outputs.keys()) {
        if (raised.has(place) || gain(transition, place) <= 0) continue;
        raised.add(place);
        for (const consumer of place.consumers) {
          if (!isShort(consumer, place)) continue;
          const count = missing.get(consumer)! - 1;
          missing.set(consumer, count);
          if (count === 0) ready.push(consumer);
        }
      }
    }
    for (const [transition, count] of missing) if (count > 0) draft.remove(transition);
    return [...missing.values()].some((count) => count > 0);
  },
};

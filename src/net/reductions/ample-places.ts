import { EVERYTHING, gain, isPlain, type ReductionRule } from "./draft.js";

/**
 * A plain place that nothing lowers, and that starts with as much as any transition needs, never disables one.
 * That covers places that nothing takes from. Witnesses stay as they are, but a cycle may now add tokens here.
 */
export const amplePlaces: ReductionRule = {
  keeps: EVERYTHING,
  apply(draft) {
    const before = draft.places.size;
    for (const place of draft.places) {
      let isAmple = isPlain(place);
      for (const consumer of place.consumers) {
        isAmple &&= gain(consumer, place) >= 0 && consumer.inputs.get(place)! <= place.tokens;
        if (!isAmple) break;
      }
      if (isAmple) draft.removePlace(place);
    }
    return draft.places.size < before;
  },
};

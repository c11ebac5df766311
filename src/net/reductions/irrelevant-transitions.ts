import { gain, type DraftPlace, type DraftTransition, type ReductionRule } from "./draft.js";

/**
 * A transition matters if it changes an observed place, or may enable one that matters. A run without the others
 * shows the same on the observed places, and is a witness as it stands.
 */
export const irrelevantTransitions: ReductionRule = {
  keeps: ["reachability"],
  apply(draft) {
    const relevant = new Set<DraftTransition>();
    const needed = new Set<DraftPlace>();
    const watched = new Set<DraftPlace>();
    const watch = (place: DraftPlace): void => {
      if (watched.has(place)) return;
      watched.add(place);
      for (const transition of [...place.consumers, ...place.producers])
        if (gain(transition, place) !== 0) relevant.add(transition);
      for (const transition of place.specials) if (transition.resets.includes(place)) relevant.add(transition);
    };
    for (const place of draft.places) if (place.isObserved) watch(place);
    for (const { inputs, limits } of relevant) {
      for (const place of limits.keys()) watch(place);
      for (const place of inputs.keys()) {
        if (needed.has(place)) continue;
        needed.add(place);
        for (const producer of place.producers) if (gain(producer, place) > 0) relevant.add(producer);
      }
    }
    const before = draft.transitions.size;
    for (const transition of draft.transitions) if (!relevant.has(transition)) draft.remove(transition);
    return draft.transitions.size < before;
  },
};

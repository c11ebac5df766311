import { cached, lists } from "../../core/arrays.js";
import { EVERYTHING, isPlain, type DraftPlace, type ReductionRule } from "./draft.js";

/**
 * Of places with the same arcs, the one with the fewest tokens disables whatever the others do, so those go if they are
 * plain. Witnesses stay as they are.
 */
export const parallelPlaces: ReductionRule = {
  keeps: EVERYTHING,
  apply(draft) {
    const before = draft.places.size;
    const places = [...draft.places].filter(({ specials }) => specials.size === 0);
    const arcs = new Map<DraftPlace, number[]>(lists(places.length).map((list, index) => [places[index], list]));
    [...draft.transitions].forEach(({ inputs, outputs }, transition) => {
      inputs.forEach((weight, place) => arcs.get(place)?.push(transition, -weight));
      outputs.forEach((weight, place) => arcs.get(place)?.push(transition, weight));
    });
    places.sort((left, right) => left.tokens - right.tokens || Number(right.isObserved) - Number(left.isObserved));
    const scarcest = new Map<string, DraftPlace>();
    for (const place of places) {
      if (cached(scarcest, arcs.get(place)!.join(), () => place) !== place && isPlain(place)) draft.removePlace(place);
    }
    return draft.places.size < before;
  },
};

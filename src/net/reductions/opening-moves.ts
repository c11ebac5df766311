import { exact } from "../../logic/condition.js";
import { isSilent, type ReductionRule } from "./draft.js";

/** More firings than this would make witnesses long for little gain. */
const MOST_FIRINGS = 1000;

/**
 * A silent transition that alone takes from a place which nothing refills may as well fire at the start, as often as it
 * can. Each witness begins with these firings.
 */
export const openingMoves: ReductionRule = {
  keeps: ["reachability", "deadlock", "ltl", "ctl"],
  apply(draft) {
    const before = draft.opening.length;
    for (const place of draft.places) {
      if (place.tokens === 0 || place.consumers.size !== 1 || place.producers.size > 0) continue;
      const [transition] = place.consumers;
      const weight = transition.inputs.get(place)!;
      const firings = Math.floor(place.tokens / weight);
      if (transition.inputs.size > 1 || firings > MOST_FIRINGS || !isSilent(transition)) continue;
      place.tokens -= firings * weight;
      transition.outputs.forEach((tokens, output) => (output.tokens = exact(output.tokens + tokens * firings)));
      for (let firing = 0; firing < firings; firing++) draft.opening.push(transition.steps);
    }
    return draft.opening.length > before;
  },
};

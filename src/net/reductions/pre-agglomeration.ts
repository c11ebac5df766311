import { isPlain, isSilent, type DraftTransition, type ReductionRule } from "./draft.js";
import { fuseAround, isPassage } from "./fusion.js";

/**
 * Where all producers of a place are silent and mark nothing else, each may as well wait until its token is needed
 * (Berthelot; Thierry-Mieg for reachability). To keep more than reachability, waiting must put off no choice and no
 * endless run: a producer needs inputs, and must share none. A fused transition stands for its two steps, and a run
 * that ends dead is completed by the producers that still wait.
 */
export const preAgglomeration: ReductionRule = {
  keeps: ["reachability", "deadlock", "ltl", "ctl"],
  apply(draft) {
    const before = draft.places.size;
    const mayWait = (producer: DraftTransition): boolean =>
      producer.outputs.size === 1 && isSilent(producer) && (draft.keeps === "reachability" || hasNoRival(producer));
    for (const place of draft.places) {
      if (isPlain(place) && isPassage(place) && [...place.producers].every(mayWait)) fuseAround(draft, place);
    }
    return draft.places.size < before;
  },
};

function hasNoRival({ inputs }: DraftTransition): boolean {
  return inputs.size > 0 && [...inputs.keys()].every(({ consumers }) => consumers.size === 1);
}

import { isPlain, isSilent, takesOneToken, type ReductionRule } from "./draft.js";
import { fuseAround, isPassage } from "./fusion.js";

/**
 * Where all consumers of a place are silent and need nothing but its token, one of them may as well fire as soon as
 * the token arrives (Berthelot). A fused transition stands for its two steps. With several consumers the choice
 * between them is made earlier, which CTL can tell.
 */
export const postAgglomeration: ReductionRule = {
  keeps: ["reachability", "deadlock", "ltl", "ctl"],
  apply(draft) {
    const before = draft.places.size;
    for (const place of draft.places) {
      if (!isPlain(place) || !isPassage(place) || (draft.keeps === "ctl" && place.consumers.size > 1)) continue;
      if ([...place.consumers].every((consumer) => takesOneToken(consumer) && isSilent(consumer)))
        fuseAround(draft, place);
    }
    return draft.places.size < before;
  },
};

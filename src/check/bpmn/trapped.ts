import { indicesWhere } from "../../core/arrays.js";
import { isControl } from "../../formats/bpmn/net/draft.js";
import type { Inquiry } from "./inquiry.js";

/**
 * Whether the inquiry saw a token enter a trap: flows that every step which takes from them marks again.
 * That rules completion out even where tokens pile up, and no search comes to an end.
 */
export function entersTrap({ space, translation, fired }: Inquiry): boolean {
  if (translation.tooWide.size + translation.doubts.length > 0) return false;
  const { rules, producers } = space.structure;
  const inTrap = translation.spots.map(isControl);
  const pending = new Set(rules.keys());
  for (const transition of pending) {
    pending.delete(transition);
    const { outputs, changes } = rules[transition];
    if (outputs.some(({ place }) => inTrap[place])) continue;
    for (const { place } of changes) {
      if (!inTrap[place]) continue;
      inTrap[place] = false;
      for (const producer of producers[place]) pending.add(producer);
    }
  }
  return indicesWhere(fired, Boolean).some((step) => rules[step].outputs.some(({ place }) => inTrap[place]));
}

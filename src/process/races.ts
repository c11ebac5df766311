import type { Inscription } from "../net/coloured/coloured-net.js";
import { E } from "./action.js";

/**
 * The transitions of parallel branches that use a variable which another branch uses too, one of the two writing.
 * Branch `i` has the transitions from `starts[i]` up to the next start. Failing is final, so `E` is no race.
 */
export function racesBetween(inscriptions: readonly Inscription<unknown>[], starts: readonly number[]): number[] {
  const uses = new Map<number, { transitions: number[]; branch: number; shared: boolean; written: boolean }>();
  for (let branch = 0; branch + 1 < starts.length; branch++) {
    for (let transition = starts[branch]; transition < starts[branch + 1]; transition++) {
      const { reads, writes } = inscriptions[transition];
      for (const variable of [...reads, ...writes]) {
        let use = uses.get(variable);
        if (use === undefined) uses.set(variable, (use = { transitions: [], branch, shared: false, written: false }));
        use.transitions.push(transition);
        use.shared ||= use.branch !== branch;
        use.written ||= writes.includes(variable);
      }
    }
  }
  uses.delete(E);
  return [...uses.values()].flatMap(({ transitions, shared, written }) => (shared && written ? transitions : []));
}

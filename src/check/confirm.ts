import type { Fault } from "../explain/fault.js";
import { strictlyCovering } from "../logic/formula.js";
import type { Marking } from "../net/net.js";
import { satisfies } from "../net/predicate.js";
import { isDead, replay } from "../net/structure.js";
import type { NetSpace } from "../query/net-space.js";

/** Throws unless the marking that the witness reaches on the unreduced net shows what the fault claims. */
export function confirm(space: NetSpace, fault: Fault, reached: Marking): void {
  if (!shows(space, fault, reached)) throw new Error(`The witness of a finding (${fault.kind}) does not show it.`);
}

function shows({ structure, initial }: NetSpace, fault: Fault, reached: Marking): boolean {
  switch (fault.kind) {
    case "deadlock":
      return isDead(structure, reached) && !fault.isFinal(reached);
    case "lack-of-synchronization":
      return reached[fault.place] > 1;
    case "improper-completion":
      return satisfies(structure, reached, strictlyCovering(fault.final));
    case "behaviour":
      return true;
    case "goal":
      return satisfies(structure, reached, fault.predicate);
    case "livelock":
    case "unbounded": {
      const before = replay(structure, initial, fault.path.slice(0, fault.loop))!;
      const growing = new Set(fault.kind === "unbounded" ? fault.places : []);
      return reached.every((tokens, place) => (growing.has(place) ? tokens > before[place] : tokens === before[place]));
    }
  }
}

import type { History } from "../../core/history.js";
import { Precedence } from "./precedence.js";

/** Of so many weak causes or fewer, those that cause another are left out too. */
const MOST_COMPARED = 40;

/** Gives a function for the weak causes of an event that are no causes of it, not even indirect ones. */
export function preemptionsIn({ events }: History): (event: number) => readonly number[] {
  let causality: Precedence | undefined;
  return (event) => {
    const { weakCauses } = events[event];
    if (weakCauses.length === 0) return weakCauses;
    const order = (causality ??= new Precedence(events.length, (each) => events[each].causes));
    const unneeded = weakCauses.filter((earlier) => !order.precedes(earlier, event));
    if (unneeded.length > MOST_COMPARED) return unneeded;
    return unneeded.filter((earlier) => !unneeded.some((other) => other !== earlier && order.precedes(earlier, other)));
  };
}

import type { History } from "../../core/history.js";
import { Precedence } from "./precedence.js";

/** Gives a function for the weak causes of an event that are no causes of it, not even indirect ones. */
export function preemptionsIn({ events }: History): (event: number) => readonly number[] {
  let causality: Precedence | undefined;
  return (event) => {
    const { weakCauses } = events[event];
    if (weakCauses.length === 0) return weakCauses;
    const order = (causality ??= new Precedence(events.length, (each) => events[each].causes));
    return weakCauses.filter((earlier) => !order.precedes(earlier, event));
  };
}

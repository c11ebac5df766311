import { unique } from "../../core/arrays.js";
import type { History, TrackedEvent } from "../../core/history.js";
import { projected } from "../projection.js";

export interface Outline extends History {
  /** Per event, its index in the whole run. */
  readonly kept: readonly number[];
}

/** The history with only some of its events. Those beyond `length` are not looked at. */
export function outlineOf({ events }: History, keeps: (event: number) => boolean, length = events.length): Outline {
  const { run, kept, nearest } = projected({ events: events.slice(0, length) }, keeps);
  const moved = (earlier: readonly number[]): readonly number[] =>
    earlier.length === 0 ? earlier : unique(earlier.flatMap((event) => nearest[event]));
  // Fields may be getters, which a spread would lose.
  const copy = (event: TrackedEvent, index: number): TrackedEvent => ({
    action: event.action,
    origin: event.origin,
    causes: run.events[index].causes,
    weakCauses: run.events[index].weakCauses,
    alternatives: event.alternatives,
    label: event.label,
    time: event.time,
    step: event.step,
    slot: event.slot,
    accesses: event.accesses,
    sources: moved(event.sources),
    follows: moved(event.follows),
    says: event.says,
    isMinor: event.isMinor,
    instead: event.instead,
    instance: event.instance,
  });
  return { kept, events: kept.map((event, index) => copy(events[event], index)) };
}

import type { History, TrackedEvent } from "../../core/history.js";
import { unique } from "../../core/arrays.js";
import { projected } from "../projection.js";

export interface Outline extends History {
  /** Per event, its index in the whole run. */
  readonly kept: readonly number[];
}

/** The history with only some of its events. Those beyond `length` are not looked at. */
export function outlineOf({ events }: History, keeps: (event: number) => boolean, length = events.length): Outline {
  const plain = events
    .slice(0, length)
    .map(({ action, origin, causes, weakCauses }) => ({ action, origin, causes, weakCauses, alternatives: [] }));
  const { run, kept, nearest } = projected({ events: plain }, keeps);
  const moved = (earlier: readonly number[]): number[] => unique(earlier.flatMap((event) => nearest[event]));
  return {
    kept,
    events: run.events.map((event, index): TrackedEvent => {
      const { alternatives, label, time, step, slot, accesses, sources, follows, says, isMinor, instead, instance } =
        events[kept[index]];
      const own = { alternatives, label, time, step, slot, accesses, says, isMinor, instead, instance };
      return { ...event, ...own, sources: moved(sources), follows: moved(follows) };
    }),
  };
}

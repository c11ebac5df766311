import type { History, TrackedEvent } from "../../core/history.js";
import { unique } from "../../core/arrays.js";
import { projected } from "../projection.js";

export interface Outline extends History {
  /** Per event, its index in the whole run. */
  readonly kept: readonly number[];
}

/** The history with only some of its events. Those beyond `length` are not looked at. */
export function outlineOf({ events }: History, keeps: (event: number) => boolean, length = events.length): Outline {
  const { run, kept, nearest } = projected({ events: events.slice(0, length) }, keeps);
  const moved = (earlier: readonly number[]): number[] => unique(earlier.flatMap((event) => nearest[event]));
  return {
    kept,
    events: run.events.map(({ causes, weakCauses }, index): TrackedEvent => {
      const {
        action,
        origin,
        alternatives,
        label,
        time,
        step,
        slot,
        accesses,
        sources,
        follows,
        says,
        isMinor,
        instead,
        instance,
      } = events[kept[index]];
      const own = { action, origin, alternatives, label, time, step, slot, accesses, says, isMinor, instead, instance };
      return { ...own, causes, weakCauses, sources: moved(sources), follows: moved(follows) };
    }),
  };
}

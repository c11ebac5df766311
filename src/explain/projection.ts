import { unique } from "../core/arrays.js";
import type { Run, RunEvent } from "../core/run.js";

export interface Projection {
  readonly run: Run;
  /** Per event of `run`, its index in the whole run. */
  readonly kept: readonly number[];
  /** Per event of the whole run, itself or else its nearest kept causes, by their indices in `run`. */
  readonly nearest: readonly (readonly number[])[];
}

/** The run with only some of its events. What a hidden event caused gets that event's causes. */
export function projected({ events }: Run, keeps: (event: number) => boolean): Projection {
  const kept: number[] = [];
  const shown: RunEvent[] = [];
  const nearest: (readonly number[])[] = [];
  const nearestWeak: (readonly number[])[] = [];
  events.forEach((event, index) => {
    const causes = unique(event.causes.flatMap((cause) => nearest[cause]));
    const weak = [
      ...event.weakCauses.flatMap((cause) => nearest[cause]),
      ...event.causes.flatMap((cause) => nearestWeak[cause]),
    ];
    const strong = new Set(causes);
    const weakCauses = unique(weak).filter((cause) => !strong.has(cause));
    const isKept = keeps(index);
    nearest.push(isKept ? [kept.length] : causes);
    nearestWeak.push(isKept ? [] : weakCauses);
    if (!isKept) return;
    kept.push(index);
    shown.push({ ...event, causes, weakCauses });
  });
  return { run: { events: shown }, kept, nearest };
}

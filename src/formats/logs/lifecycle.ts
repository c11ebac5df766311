import { cached } from "../../core/arrays.js";
import type { LoggedEvent } from "./logged-event.js";

/** Transitions of XES's standard lifecycle model at which no work begins or ends. */
const NO_WORK = /^(schedule|assign|reassign|suspend|resume|withdraw|autoskip|manualskip)$/;
const BEGINS = /^(start(ed)?|begin)$/;
const ABORTS = /^((ate_|pi_)?abort(ed)?|fail(ed)?|error)$/;

/**
 * One event for each execution. An end takes in the oldest open start of its activity and `concept:instance`, and
 * keeps its own place in the order. A start that never ends stays as it is.
 */
export function executions(events: LoggedEvent[]): LoggedEvent[] {
  if (events.every((event) => event.lifecycle === undefined)) return events;
  const starts = new Map<string, { readonly events: LoggedEvent[]; ended: number }>();
  const dropped = new Set<LoggedEvent>();
  for (const event of events) {
    const transition = event.lifecycle ?? "complete";
    const key = `${event.activity}\0${event.values[event.names.indexOf("concept:instance")] ?? ""}`;
    if (NO_WORK.test(transition)) dropped.add(event);
    else if (BEGINS.test(transition)) cached(starts, key, () => ({ events: [], ended: 0 })).events.push(event);
    else {
      event.failed ||= ABORTS.test(transition);
      const open = starts.get(key);
      if (!open || open.ended === open.events.length) continue;
      const start = open.events[open.ended++];
      dropped.add(start);
      event.names = [...start.names, ...event.names];
      event.values = [...start.values, ...event.values];
      event.id ??= start.id;
      event.in = start.in ?? event.in;
      event.out ??= start.out;
      event.failed ||= start.failed;
    }
  }
  return events.filter((event) => !dropped.has(event));
}

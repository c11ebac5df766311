import { cached } from "../../core/arrays.js";
import { textOf } from "./lines.js";
import type { LoggedEvent } from "./logged-event.js";

// The transitions of XES's standard lifecycle model, and the states of its BPAF model, which have dots.
const NO_WORK =
  /^(schedule|assign|reassign|suspend|resume|withdraw|autoskip|manualskip|open(\.notrunning.*|\.running\.suspended)?)$/;
const BEGINS = /^(start(ed)?|begin)$/;
/** These begin an execution, or tell that it goes on. */
const RUNS = /^open\.running/;
const ABORTS = /^((ate_|pi_)?abort(ed)?|fail(ed)?|error|closed\.(cancelled.*|completed\.failed))$/;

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
    const key = `${event.activity}\0${textOf(event.values[event.names.indexOf("concept:instance")] ?? "")}`;
    const open = cached(starts, key, () => ({ events: [], ended: 0 }));
    const isRunning = open.ended < open.events.length;
    if (NO_WORK.test(transition) || (isRunning && (transition === "unknown" || RUNS.test(transition))))
      dropped.add(event);
    else if (BEGINS.test(transition) || RUNS.test(transition)) open.events.push(event);
    else {
      event.failed ||= ABORTS.test(transition);
      if (!isRunning) continue;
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

import { lists, unique } from "../../core/arrays.js";
import type { Run, RunEvent } from "../../core/run.js";
import type { Term } from "../../logic/term.js";
import { runOf } from "../net-run.js";
import type { Marking } from "../net.js";
import type { Binding } from "./coloured-net.js";
import type { ColouredSystem } from "./coloured-system.js";

export interface ColouredEvent extends RunEvent {
  /** The values of its `reads`, and those that it gave to its `writes`. */
  readonly read: readonly Term[];
  readonly written: Binding;
  /** Per variable read, the event that wrote the value, or -1 for a first value. These are among its causes. */
  readonly writers: readonly number[];
}

export interface ColouredRun extends Run {
  readonly events: readonly ColouredEvent[];
  /** The same run by its control tokens alone. */
  readonly control: Run;
  /** The state at the end. */
  readonly marking: Marking;
  readonly values: Int32Array;
}

/** The bindings of a transition at the moment of an event, for a caller that has recorded them. */
type BindingsAt = (transition: number, values: Int32Array, event: number) => readonly Binding[];

/**
 * Replays a search's labels on the unreduced net. Each write makes a new version of its variable, so the run is in
 * single-assignment form; it comes weakly after the write and the reads of the version before.
 */
export function colouredRunOf(
  system: ColouredSystem,
  path: readonly number[],
  bindingsAt: BindingsAt = (transition, values) => system.semantics.bindings(transition, values),
): ColouredRun {
  const { semantics, net } = system;
  const transitions = path.map((label) => system.transitionOf(label));
  const control = runOf(system.control.structure, transitions);
  const values = Int32Array.from(semantics.initial);
  const lastWriter = new Int32Array(values.length).fill(-1);
  const readers = lists(values.length);
  const events = control.events.map(({ action, origin, causes, weakCauses, alternatives }, event): ColouredEvent => {
    const { reads, writes } = net.inscriptions[action];
    const written = bindingsAt(action, values, event)[system.bindingOf(path[event])];
    if (written === undefined) throw new Error(`The witness does not replay at step ${event + 1}.`);
    const writers = reads.map((variable) => lastWriter[variable]);
    const overwritten = writes.flatMap((variable) => [lastWriter[variable], ...readers[variable]]);
    const allCauses = unique([...causes, ...writers]).filter((cause) => cause >= 0);
    const result = {
      action,
      origin,
      causes: allCauses,
      weakCauses: unique([...weakCauses, ...overwritten]).filter((cause) => cause >= 0 && !allCauses.includes(cause)),
      alternatives: alternatives.filter((rival) => bindingsAt(rival, values, event).length > 0),
      read: reads.map((variable) => values[variable]),
      written,
      writers,
    };
    for (const variable of reads) if (!net.variables[variable].unordered) readers[variable].push(event);
    writes.forEach((variable, index) => {
      values[variable] = written[index];
      if (net.variables[variable].unordered) return;
      lastWriter[variable] = event;
      readers[variable] = [];
    });
    return result;
  });
  return { events, control, marking: control.marking, values };
}

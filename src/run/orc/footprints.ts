import { Resource, Site } from "../../orc/site.js";
import type { Group, Thread } from "../../orc/threads.js";

/** What a step does that another can be affected by. */
export interface Footprint {
  /** A resource, or the virtual clock that it waits for. */
  readonly resource?: object;
  readonly changes: boolean;
  /** The pruning that it ends. */
  readonly ends?: Group;
  /** The innermost pruning that can end it. */
  readonly within: Group;
}

/**
 * Undefined if no outcome depends on when the thread's next step happens, nor on whether a pruning forestalls it,
 * unless one is wanted `always`. What prints matters only where it can be pruned, and any call may print an error.
 */
export function footprintOf(
  { action, subject, group, clock }: Thread,
  always: boolean,
  mayFail: boolean,
): Footprint | undefined {
  const within = group.pruning;
  if (action === "bind") return { changes: false, ends: within, within };
  const site = action === "call" && subject instanceof Site ? subject : undefined;
  const effect = site?.behaviour.effect;
  if (effect && site.self instanceof Resource) return { resource: site.self, changes: effect === "changes", within };
  if (site?.title === "Vawait" && clock) return { resource: clock, changes: true, within };
  return always || (within.node && (effect || mayFail)) ? { changes: false, within } : undefined;
}

export function areDependent(a: Footprint, b: Footprint): boolean {
  if (a.resource !== undefined && a.resource === b.resource && (a.changes || b.changes)) return true;
  return isWithin(a.within, b.ends) || isWithin(b.within, a.ends);
}

function isWithin(inner: Group, outer: Group | undefined): boolean {
  for (let group = inner; outer && group.node; group = group.group.pruning) if (group === outer) return true;
  return false;
}

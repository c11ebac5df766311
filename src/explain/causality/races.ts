import { cached } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import type { Access, History, Shared } from "../../core/history.js";
import { predecessors } from "../../core/run.js";
import { Precedence } from "./precedence.js";

/** Two concurrent accesses, of which one at least is a write, in the order in which they happened. */
export interface Race {
  readonly resource: string;
  readonly events: readonly [number, number];
}

interface Visit {
  readonly event: number;
  readonly access: Access;
}

/** The earlier accesses to a resource that a new one is held against. */
interface Recent {
  /** The last of each place in the source. */
  writes: Visit[];
  /** Those since the last write, and before it the last of each place. */
  reads: Visit[];
}

/**
 * One race for each resource name and pair of places in the source, added to `races` as they are found. That a read
 * has seen a write does not order those two, but it does order all that follows the read.
 */
export async function findRaces(
  { events }: History,
  races: Race[],
  budget: Budget,
  concerns: (first: number, second: number) => boolean = () => true,
): Promise<undefined> {
  const recent = new Map<Shared, Recent>();
  const reported = new Set<string>();
  let order: Precedence | undefined;

  const examine = (first: Visit, second: Visit): void => {
    const [a, b] = [first.access, second.access];
    if (first.event === second.event || (a.isHandover && b.isHandover && a.writes !== b.writes)) return;
    if (!concerns(first.event, second.event)) return;
    const key = raceKey(
      (a.resource.whole ?? a.resource).name,
      events[first.event].origin.id,
      events[second.event].origin.id,
    );
    if (reported.has(key)) return;
    order ??= new Precedence(events.length, (event) => predecessors(events[event]));
    const { sources } = events[second.event];
    const precedes = (earlier: number): boolean => !sources.includes(earlier) && order!.precedes(first.event, earlier);
    if (predecessors(events[second.event]).some(precedes)) return;
    reported.add(key);
    races.push({ resource: a.resource.name, events: [first.event, second.event] });
  };
  const lastOfEachPlace = (visits: Visit[]): Visit[] =>
    visits.length < 2 ? visits : [...new Map(visits.map((visit) => [events[visit.event].origin.id, visit])).values()];

  for (let event = 0, work = 0; event < events.length; event++) {
    for (const access of events[event].accesses) {
      const visit = { event, access };
      const earlier = cached(recent, access.resource, () => ({ writes: [], reads: [] }));
      for (const other of access.writes ? earlier.writes.concat(earlier.reads) : earlier.writes) {
        examine(other, visit);
        if (++work % 64 === 0 && budget.check()) await budget.breathe(event);
      }
      if (!access.writes) earlier.reads.push(visit);
      else
        [earlier.writes, earlier.reads] = [
          lastOfEachPlace(earlier.writes.concat(visit)),
          lastOfEachPlace(earlier.reads),
        ];
    }
  }
}

/** The same for a race in either order. */
export function raceKey(resource: string, place: string, other: string): string {
  return place < other ? `${resource}\n${place}\n${other}` : `${resource}\n${other}\n${place}`;
}

import type { Budget } from "../../core/budget.js";
import type { Access, History, Shared } from "../../core/history.js";
import { predecessors } from "../../core/run.js";
import { Precedence } from "./precedence.js";

/** A shorter list is copied to grow, since pushing would leave room for 16 more in each. */
const FEW = 8;
/** An access is held against the latest writes, and the latest reads before them, of so many places. */
const MOST_PLACES = 50;
export const MOST_RACES = 1_000;

/** Two concurrent accesses, of which one at least is a write, in the order in which they happened. */
export interface Race {
  readonly resource: string;
  readonly events: readonly [number, number];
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
  // Per resource, the accesses that a new one is held against: the last of each place, and the reads since the last write.
  const recent = new Map<Shared, number[]>();
  const reported = new Set<string>();
  let order: Precedence | undefined;
  const accessOf = (event: number, resource: Shared): Access =>
    events[event].accesses.find((each) => each.resource === resource)!;

  const examine = (first: number, second: number, later: Access): void => {
    const { resource, writes, isHandover } = later;
    const earlier = accessOf(first, resource);
    if ((isHandover && earlier.isHandover && writes !== earlier.writes) || !concerns(first, second)) return;
    const key = (): string =>
      raceKey((resource.whole ?? resource).name, events[first].origin.id, events[second].origin.id);
    if (reported.size > 0 && reported.has(key())) return;
    order ??= new Precedence(events.length, (event) => predecessors(events[event]));
    const { sources } = events[second];
    if (predecessors(events[second]).some((each) => !sources.includes(each) && order!.precedes(first, each))) return;
    reported.add(key());
    races.push({ resource: resource.name, events: [first, second] });
  };

  for (let event = 0, work = 0; event < events.length; event++) {
    for (const access of events[event].accesses) {
      // The writes stand first, the latest first, as their complements.
      const visits = recent.get(access.resource) ?? [];
      for (const visit of visits) {
        if (visit >= 0 && !access.writes) break;
        examine(visit < 0 ? ~visit : visit, event, access);
        if (races.length >= MOST_RACES) return;
        if (++work % 64 === 0 && budget.check()) await budget.breathe(event);
      }
      if (access.writes) recent.set(access.resource, lastOfEachPlace(events, visits, event));
      else if (visits.length < FEW) recent.set(access.resource, visits.concat(event));
      else visits.push(event);
    }
  }
}

/** The visits that still count after a write. One that is dropped came before that write, or races with it. */
function lastOfEachPlace(events: History["events"], visits: readonly number[], write: number): number[] {
  const writes = new Map([[events[write].origin.id, ~write]]);
  const reads = new Map<string, number>();
  for (const visit of visits) {
    if (visit >= 0 || writes.size === MOST_PLACES) break;
    const { id } = events[~visit].origin;
    if (!writes.has(id)) writes.set(id, visit);
  }
  for (let at = visits.length - 1; at >= 0 && visits[at] >= 0 && reads.size < MOST_PLACES; at--) {
    const { id } = events[visits[at]].origin;
    if (!reads.has(id)) reads.set(id, visits[at]);
  }
  return [...writes.values()].concat([...reads.values()].reverse());
}

/** The same for a race in either order. */
export function raceKey(resource: string, place: string, other: string): string {
  return place < other ? `${resource}\n${place}\n${other}` : `${resource}\n${other}\n${place}`;
}

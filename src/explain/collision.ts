import { cached, indicesWhere } from "../core/arrays.js";
import { pastOf, predecessors } from "../core/run.js";
import type { NetRun } from "../net/net-run.js";

/** Two tokens that some order of a run puts on a place together, by the events that bring them (-1: initial). */
export interface Collision {
  readonly place: number;
  readonly first: number;
  readonly second: number;
}

/** The earliest collision among the flagged events, which is where later ones come from. */
export function firstCollision(run: NetRun, within: Uint8Array): Collision | undefined {
  const pairs: (Collision & { taker?: number })[] = [];
  run.deliveries.forEach((deliveries, place) => {
    if (deliveries.length === 0 || run.net.places[place].room !== undefined) return;
    deliveries.forEach(({ producer: second, tokens }, index) => {
      if (second >= 0 && !within[second]) return;
      const earlier = index === 0 ? undefined : deliveries[index - 1];
      if (tokens > 1) pairs.push({ place, first: second, second });
      else if (earlier !== undefined) pairs.push({ place, first: earlier.producer, second, taker: earlier.consumer });
    });
  });
  const bySecond = new Map<number, typeof pairs>();
  for (const pair of pairs.sort((left, right) => left.second - right.second))
    cached(bySecond, pair.second, () => []).push(pair);
  for (const [second, arriving] of bySecond) {
    const past = pastSince(
      run,
      second,
      arriving.reduce((least, { taker }) => Math.min(least, taker ?? least), second),
    );
    const collision = arriving.find(({ taker }) => taker === undefined || !past.has(taker));
    if (collision !== undefined) return collision;
  }
  return undefined;
}

/** The event `last` and those that must come before it, as far back as `first`. */
function pastSince({ events }: NetRun, last: number, first: number): Set<number> {
  const past = new Set([last]);
  for (const event of past) {
    if (event > first) for (const earlier of predecessors(events[event])) if (earlier >= first) past.add(earlier);
  }
  return past;
}

/** The steps that lead to the collision and no others, each as early as it can be, so the longer branch ends last. */
export function pathToCollision(run: NetRun, { first, second }: Collision): number[] {
  const past = pastOf(
    run,
    [first, second].filter((event) => event >= 0),
  );
  const depths: number[] = [];
  for (const event of run.events)
    depths.push(predecessors(event).reduce((deepest, earlier) => Math.max(deepest, depths[earlier] + 1), 0));
  const events = indicesWhere(past, Boolean).sort((left, right) => depths[left] - depths[right]);
  return events.map((event) => run.events[event].action);
}

/** The last event on which both depend: the fork of their branches. */
export function commonFork(run: NetRun, first: number, second: number): number | undefined {
  if (first < 0 || second < 0) return undefined;
  const other = pastOf(run, [second]);
  const fork = pastOf(run, [first]).findLastIndex((flag, event) => flag && other[event]);
  return fork < 0 ? undefined : fork;
}

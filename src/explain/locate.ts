import { indicesWhere, unique } from "../core/arrays.js";
import { pastOf } from "../core/run.js";
import { region } from "../net/flow.js";
import { holders, type NetRun } from "../net/net-run.js";
import type { Marking } from "../net/net.js";
import { placesRead, satisfies } from "../net/predicate.js";
import { replay, type Structure } from "../net/structure.js";
import type { NetSpace } from "../query/net-space.js";
import { commonFork, firstCollision } from "./collision.js";
import type { Fault } from "./fault.js";

/** Where in its run a fault is made and where it shows. */
export interface Site {
  /** The events that the fault needs directly; it depends on nothing outside their past. */
  readonly anchors: readonly number[];
  readonly origin?: number;
  /** The step at which two tokens first meet. */
  readonly meeting?: number;
  /** Reference points beside the forks and joins that order the other steps. */
  readonly milestones?: readonly number[];
}

/** Why a transition is disabled. */
export interface Wait {
  /** Input places that hold tokens for it. */
  readonly ready: number[];
  /** Input places with too few. */
  readonly missing: number[];
  /** Places with too many, for an inhibitor arc or a capacity. */
  readonly blocking: number[];
}

export function waitOf({ rules }: Structure, transition: number, marking: Marking): Wait {
  const { inputs, limits } = rules[transition];
  return {
    ready: inputs.filter(({ place }) => marking[place] > 0).map(({ place }) => place),
    missing: inputs.filter(({ place, tokens }) => marking[place] < tokens).map(({ place }) => place),
    blocking: limits.filter(({ place, tokens }) => marking[place] >= tokens).map(({ place }) => place),
  };
}

export function sparePlaces(final: Marking, marking: Marking): number[] {
  return indicesWhere(marking, (tokens, place) => tokens > final[place]);
}

export function locate(space: NetSpace, fault: Fault, run: NetRun): Site {
  const last = run.events.length === 0 ? [] : [run.events.length - 1];
  switch (fault.kind) {
    case "deadlock":
      return fault.join === undefined ? { anchors: last } : locateStarvation(space, fault.join, run);
    case "lack-of-synchronization": {
      const anchors = holders(run, [fault.place]);
      const collision = firstCollision(run, pastOf(run, anchors));
      if (collision === undefined || collision.second < 0) return { anchors };
      const meeting = collision.second;
      const origin = commonFork(run, collision.first, meeting);
      return { anchors, origin, meeting, milestones: [meeting, ...lastForkBetween(space, run, origin, meeting)] };
    }
    case "improper-completion": {
      const ended = holders(
        run,
        indicesWhere(fault.final, (tokens) => tokens > 0),
      );
      const anchors = unique([...ended, ...holders(run, sparePlaces(fault.final, run.marking))]);
      return { anchors, origin: anchors.length === 0 ? undefined : commonFork(run, anchors[0], anchors.at(-1)!) };
    }
    case "livelock":
      return { anchors: eventsFrom(run, fault.loop), origin: lastWayOut(space, run, fault.loop) };
    case "unbounded": {
      const anchors = eventsFrom(run, fault.loop);
      const feeds = (event: number): boolean =>
        space.structure.rules[run.events[event].action].changes.some(
          ({ place, tokens }) => tokens > 0 && place === fault.places[0],
        );
      return { anchors, origin: anchors.find(feeds) };
    }
    case "behaviour":
      return { anchors: fault.anchors, origin: fault.origin, milestones: fault.milestones };
    case "goal": {
      const read = new Set(placesRead(space.structure, fault.predicate));
      const anchors = indicesWhere(run.events, ({ action }) =>
        space.structure.rules[action].changes.some(({ place }) => read.has(place)),
      );
      // The tokens that the goal wants may need fewer steps than all those that touched its places.
      const holding = holders(run, [...read]);
      const past = pastOf(run, holding);
      const reached = replay(
        space.structure,
        space.initial,
        fault.path.filter((_, event) => past[event]),
      )!;
      return { anchors: satisfies(space.structure, reached, fault.predicate) ? holding : anchors };
    }
  }
}

/** Where the branch that ends in `last` splits off, if that is not at `first`: the reader's way from one to the other. */
function lastForkBetween(
  { structure, clusters }: NetSpace,
  run: NetRun,
  first: number | undefined,
  last: number,
): number[] {
  if (first === undefined) return [];
  const past = pastOf(run, [last]);
  const following = new Set([first]);
  let fork: number[] = [];
  for (let event = first + 1; event < last; event++) {
    const { action, causes } = run.events[event];
    if (!past[event] || !causes.some((cause) => following.has(cause))) continue;
    following.add(event);
    const branches = structure.rules[action].outputs.map(({ place }) => clusters[structure.consumers[place][0]]);
    if (new Set(branches).size > 1) fork = [event];
  }
  return fork;
}

function eventsFrom(run: NetRun, first: number): number[] {
  return indicesWhere(run.events, (_, event) => event >= first);
}

/** The origin is the choice that turned away from the places that the join lacks, or the step that blocks it. */
function locateStarvation(space: NetSpace, join: number, run: NetRun): Site {
  const { ready, missing, blocking } = waitOf(space.structure, join, run.marking);
  const anchors = holders(run, ready);
  if (missing.length === 0) return { anchors, origin: holders(run, blocking).at(-1) };
  const feeding = region(space.structure, missing, "upstream", (transition) => transition !== join).transitions;
  feeding[join] = 1;
  const couldFeed = (event: number): boolean => {
    const { action } = run.events[event];
    return space.clusters[action].some((rival) => rival !== action && feeding[rival]);
  };
  const choices = indicesWhere(run.events, (_, event) => couldFeed(event));
  const real = choices.filter((event) => run.events[event].alternatives.length > 0);
  const turnsAway = (event: number): boolean => !feeding[run.events[event].action];
  return { anchors, origin: real.findLast(turnsAway) ?? choices.findLast(turnsAway) ?? real.at(-1) };
}

/** The last decision on the way into a loop without exit. */
function lastWayOut(space: NetSpace, run: NetRun, loop: number): number | undefined {
  const past = pastOf(run, eventsFrom(run, loop));
  const inLoop = new Set(run.events.slice(loop).map(({ action }) => space.clusters[action]));
  const event = run.events.findLastIndex(
    ({ action, alternatives }, index) => past[index] && alternatives.length > 0 && !inLoop.has(space.clusters[action]),
  );
  return event < 0 ? undefined : event;
}

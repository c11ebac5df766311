import { indicesWhere } from "../core/arrays.js";
import { pastOf } from "../core/run.js";
import type { Predicate } from "../logic/formula.js";
import { runOf } from "../net/net-run.js";
import type { Marking } from "../net/net.js";
import { holdsNow, placesRead } from "../net/predicate.js";
import { DepthFirst } from "../search/depth-first.js";
import type { Frontier } from "../search/exploration.js";
import { withoutCycles } from "./cycles.js";
import type { NetSearch, NetSpace, Reduction } from "./net-space.js";

/** Markings to look for, with a reduction that keeps a shortest path to one. */
export interface Goal {
  /** Judges the space's current marking. */
  holds(enabledCount: number): boolean;
  readonly reduction: Reduction;
}

export function predicateGoal(space: NetSpace, predicate: Predicate): Goal {
  return { holds: () => holdsNow(space.system, predicate), reduction: space.towards(predicate) };
}

export function deadMarkingGoal(space: NetSpace, accepts: (marking: Marking, marked: Int32Array) => boolean): Goal {
  const holds = (enabledCount: number): boolean =>
    enabledCount === 0 && accepts(space.marking, space.system.markedPlaces);
  return { holds, reduction: space.keepingEnds() };
}

/** A firing sequence that reaches the goal, or why there is none. */
export type Reached = number[] | "unreachable" | "undecided";

/** A reduced search of a well-nested process takes fewer states than this, however large it is. */
export function statesOfAProcess({ net }: NetSpace): number {
  return STATES_A_TRANSITION * net.transitions.length;
}

const STATES_A_TRANSITION = 4;
const QUICK_STATES = 20_000;
/** A search with a limit may spend this much extra work for each state of it, up to `QUICK_STATES`. */
const EXTRA_WORK_A_STATE = 300;

/** A question that this many states do not settle goes to the portfolio. */
export function quickStates(space: NetSpace): number {
  return Math.max(QUICK_STATES, statesOfAProcess(space));
}

/** What keeps a search of so many states short where states are dear. */
export function extraWorkFor(states: number): number {
  return states === Infinity ? Infinity : EXTRA_WORK_A_STATE * Math.min(states, QUICK_STATES);
}

/** Up to this many states the search is breadth-first alone, so that the witness is a shortest one. */
export const SHORTEST_WITHIN = 250_000;
/** Past that, a depth-first search gets this share of the states, since it meets deep goals far sooner. */
const DEPTH_FIRST_SHARE = 1 / 8;

/** Searches for the goal. It is undecided after `limit` states, or sooner if they are dear. */
export async function reach(space: NetSpace, goal: Goal, limit = Infinity, from = space.initial): Promise<Reached> {
  const start = (frontier?: Frontier): NetSearch =>
    space.search({
      reduction: goal.reduction,
      visit: (_, enabledCount) => (goal.holds(enabledCount) ? "stop" : "expand"),
      keep: "paths",
      frontier,
      from,
      extraWork: extraWorkFor(limit),
    });
  const advance = async ({ exploration, run }: NetSearch, states: number): Promise<Reached> => {
    const outcome = await run(states);
    if (outcome === "stopped") return exploration.pathTo(exploration.stoppedAt);
    return outcome === "exhausted" ? "unreachable" : "undecided";
  };
  const broad = start();
  let deep: NetSearch | undefined;
  for (let quota = Math.max(SHORTEST_WITHIN, statesOfAProcess(space)); ; quota *= 2) {
    const states = Math.min(quota, limit);
    const shortest = await advance(broad, states);
    if (shortest !== "undecided") return shortest;
    const any = await advance((deep ??= start(new DepthFirst())), states * DEPTH_FIRST_SHARE);
    if (Array.isArray(any)) return withoutCycles(space.structure, any, from);
    if (any === "unreachable" || states === limit) return any;
  }
}

/**
 * Searches a large process from its start to its ends. That is cheap where heading for the predicate is not, which
 * walks back from it in every state. The path has no step that the predicate does not depend on.
 */
export async function reachBySweeping(space: NetSpace, predicate: Predicate): Promise<Reached> {
  const { structure } = space;
  const limit = quickStates(space);
  const { exploration, run } = space.search({
    reduction: space.observing(predicate),
    visit: () => (holdsNow(space.system, predicate) ? "stop" : "expand"),
    keep: "graph",
    extraWork: extraWorkFor(limit),
  });
  const outcome = await run(limit);
  if (outcome !== "stopped") return outcome === "exhausted" ? "unreachable" : "undecided";
  const path = exploration.pathTo(exploration.stoppedAt);
  const read = new Set(placesRead(structure, predicate));
  const visible = indicesWhere(path, (step) => structure.rules[step].changes.some(({ place }) => read.has(place)));
  const past = pastOf(runOf(structure, path), visible);
  return path.filter((_, event) => past[event]);
}

import type { Predicate } from "../logic/formula.js";
import type { Marking } from "../net/net.js";
import { satisfies } from "../net/predicate.js";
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
  return { holds: () => satisfies(space.structure, space.marking, predicate), reduction: space.towards(predicate) };
}

export function deadMarkingGoal(space: NetSpace, accepts: (marking: Marking) => boolean): Goal {
  return { holds: (enabledCount) => enabledCount === 0 && accepts(space.marking), reduction: space.keepingEnds() };
}

/** A firing sequence that reaches the goal, or why there is none. */
export type Reached = number[] | "unreachable" | "undecided";

/** A question that this many states do not settle goes to the portfolio. */
export const QUICK_STATES = 20_000;

/** Fewer on a net with many arcs, where a state costs more. */
export function quickStates({ net }: NetSpace): number {
  return Math.max(2_000, Math.min(QUICK_STATES, Math.floor(10_000_000 / net.arcs.length)));
}

/** Up to this many states the search is breadth-first alone, so that the witness is a shortest one. */
export const SHORTEST_WITHIN = 250_000;
/** Past that, a depth-first search gets this share of the states, since it meets deep goals far sooner. */
const DEPTH_FIRST_SHARE = 1 / 8;

/** Searches for the goal. It is undecided only after `limit` states. */
export async function reach(space: NetSpace, goal: Goal, limit = Infinity, from = space.initial): Promise<Reached> {
  const start = (frontier?: Frontier): NetSearch =>
    space.search({
      reduction: goal.reduction,
      visit: (_, enabledCount) => (goal.holds(enabledCount) ? "stop" : "expand"),
      keep: "paths",
      frontier,
      from,
    });
  const advance = async ({ exploration, run }: NetSearch, states: number): Promise<Reached> => {
    const outcome = await run(states);
    if (outcome === "stopped") return exploration.pathTo(exploration.stoppedAt);
    return outcome === "exhausted" ? "unreachable" : "undecided";
  };
  const broad = start();
  let deep: NetSearch | undefined;
  for (let quota = SHORTEST_WITHIN; ; quota *= 2) {
    const states = Math.min(quota, limit);
    const shortest = await advance(broad, states);
    if (shortest !== "undecided") return shortest;
    const any = await advance((deep ??= start(new DepthFirst())), states * DEPTH_FIRST_SHARE);
    if (Array.isArray(any)) return withoutCycles(space.structure, any, from);
    if (any === "unreachable" || states === limit) return any;
  }
}

import { indicesWhere } from "../core/arrays.js";
import { OutOfBudget, withinBudget } from "../core/budget.js";
import { raisable } from "../net/raisable.js";
import type { NetSpace } from "../query/net-space.js";
import { extraWorkFor, predicateGoal, reach, statesOfAProcess, type Reached } from "../query/reach.js";
import { DepthFirst } from "../search/depth-first.js";

/** The state equation is no longer asked once it has left this many transitions to the search. */
const MOST_EQUATION_MISSES = 50;

export interface DeadTransitions {
  readonly dead: number[];
  /** Every other transition was seen to fire. */
  readonly isComplete: boolean;
  readonly stopped?: OutOfBudget;
}

/** Flags what one reduced search fires, which may stop once `isDone`, and tells whether that is all that can fire. */
async function fireAll(space: NetSpace, fired: Uint8Array, isDone: () => boolean, limit: number): Promise<boolean> {
  const { exploration, run } = space.search({
    reduction: space.keepingEnds(),
    keep: "graph",
    frontier: new DepthFirst(),
    extraWork: extraWorkFor(limit),
  });
  for (let states = 256; ; states *= 2) {
    const outcome = await run(Math.min(states, limit));
    exploration.graph.flagLabels(fired);
    if (outcome === "exhausted" || states >= limit || isDone()) return outcome === "exhausted";
  }
}

/**
 * Decides each transition not flagged in `fired`, by the state equation or a search, and flags those that it sees fire.
 * @param limit States for one transition; all together get twice as many.
 */
export async function findDeadTransitions(
  space: NetSpace,
  fired: Uint8Array,
  limit = Infinity,
): Promise<DeadTransitions> {
  const dead = new Uint8Array(fired.length);
  const lastState = space.effort + limit + Math.max(limit, statesOfAProcess(space));
  const possiblyFireable = (): Uint8Array => raisable(space.structure, (transition) => !dead[transition]).mayFire;
  let possible = possiblyFireable();
  const isDone = (): boolean => possible.every((isPossible, transition) => !isPossible || fired[transition]);
  const stopped = await withinBudget(async () => {
    if (isDone()) return;
    if (await fireAll(space, fired, isDone, Math.max(limit, statesOfAProcess(space)))) {
      possible = fired;
      return;
    }
    const { StateEquation } = await import("../query/portfolio/state-equation.js");
    const equation = new StateEquation(space.structure, space.budget);
    for (let transition = 0, misses = 0; transition < fired.length; transition++) {
      if (fired[transition] || !possible[transition]) continue;
      if (misses >= MOST_EQUATION_MISSES && space.effort >= lastState) return;
      const enabled = { op: "fireable", transitions: [transition] } as const;
      let path: Reached = "undecided";
      if (misses < MOST_EQUATION_MISSES && equation.excludes(enabled)) path = "unreachable";
      else {
        misses++;
        if (space.effort < lastState) path = await reach(space, predicateGoal(space, enabled), limit);
      }
      if (Array.isArray(path)) for (const step of [...path, transition]) fired[step] = 1;
      else if (path === "unreachable") {
        dead[transition] = 1;
        possible = possiblyFireable();
      }
    }
  });
  return {
    dead: indicesWhere(possible, (isPossible) => !isPossible),
    isComplete: isDone(),
    ...(stopped instanceof OutOfBudget && { stopped }),
  };
}

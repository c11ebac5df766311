import { atLeast, needsDeadlock, strictlyCovering, type Predicate } from "../logic/formula.js";
import { placesRead } from "../net/predicate.js";
import type { Structure } from "../net/structure.js";
import { NO_REDUCTION, type NetSpace, type Reduction } from "../query/net-space.js";
import { deadMarkingGoal, predicateGoal, type Goal } from "../query/reach.js";
import type { Fault } from "./fault.js";

/** What it takes for a run to show a fault. */
export interface Showing {
  /** A marking that shows it, or leads to it. */
  readonly goal: Goal;
  /** Keeps one order of every run, and an order that shows the fault if the run does. */
  readonly reduction: Reduction;
  /** A run shows it by passing the goal, by staying in a loop with this transition, or not for certain. */
  readonly by: "goal" | { readonly looping: number } | "nothing";
  /** Transitions whose place in the order of a run matters to whether it shows it. */
  readonly timed?: ReadonlySet<number>;
}

export function showingOf(space: NetSpace, fault: Exclude<Fault, { kind: "behaviour" }>): Showing {
  const { structure } = space;
  const visiting = (predicate: Predicate): Showing => ({
    goal: predicateGoal(space, predicate),
    reduction: space.observing(predicate),
    by: "goal",
    timed: new Set(needsDeadlock(predicate) ? [] : changersOf(structure, placesRead(structure, predicate))),
  });
  switch (fault.kind) {
    case "deadlock": {
      const { join, isFinal } = fault;
      const awaited = new Set(join === undefined ? [] : structure.rules[join].inputs.map(({ place }) => place));
      const goal = deadMarkingGoal(
        space,
        (marking, marked) =>
          (join === undefined || marked.some((place) => awaited.has(place))) &&
          !isFinal(marking, marked) &&
          space.system.isDead,
      );
      return { goal, reduction: space.keepingEnds(), by: "goal" };
    }
    case "lack-of-synchronization": {
      // Any order of a run counts, so the first token is left lying for as long as possible.
      const takers = new Uint8Array(structure.rules.length);
      for (const transition of structure.consumers[fault.place]) takers[transition] = 1;
      const goal = predicateGoal(space, atLeast(fault.place, 2));
      return {
        goal,
        reduction: space.keepingEnds(takers),
        by: "goal",
        timed: new Set(structure.consumers[fault.place]),
      };
    }
    case "improper-completion":
      return visiting(strictlyCovering(fault.final));
    case "goal":
      return visiting(fault.predicate);
    case "livelock":
    case "unbounded": {
      const looping = fault.path[fault.loop];
      const goal = predicateGoal(space, { op: "fireable", transitions: [looping] });
      return fault.kind === "livelock"
        ? { goal, reduction: space.keepingEnds(), by: { looping } }
        : { goal, reduction: NO_REDUCTION, by: "nothing" };
    }
  }
}

function changersOf({ consumers, producers }: Structure, places: readonly number[]): number[] {
  return places.flatMap((place) => [...consumers[place], ...producers[place]]);
}

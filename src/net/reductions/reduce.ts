import type { Budget } from "../../core/budget.js";
import { atMost, mapComparisons } from "../../logic/condition.js";
import type { Formula } from "../../logic/formula.js";
import { mapPredicates, toCondition } from "../conditions.js";
import { initialMarking, type Net } from "../net.js";
import { placesRead } from "../predicate.js";
import { compile, fire, isDead, isEnabled, replay, type Structure } from "../structure.js";
import { amplePlaces } from "./ample-places.js";
import { dominatedTransitions } from "./dominated-transitions.js";
import { Draft, type Keeps, type ReductionRule, type Steps } from "./draft.js";
import { freeCycles } from "./free-cycles.js";
import { irrelevantTransitions } from "./irrelevant-transitions.js";
import { openingMoves } from "./opening-moves.js";
import { parallelPlaces } from "./parallel-places.js";
import { postAgglomeration } from "./post-agglomeration.js";
import { preAgglomeration } from "./pre-agglomeration.js";
import { unfedTransitions } from "./unfed-transitions.js";

export type { Keeps } from "./draft.js";

/** In the order in which they are tried. */
export const RULES = {
  irrelevantTransitions,
  unfedTransitions,
  amplePlaces,
  postAgglomeration,
  preAgglomeration,
  openingMoves,
  freeCycles,
  parallelPlaces,
  dominatedTransitions,
} satisfies Record<string, ReductionRule>;

/** Later rounds over the whole net seldom remove much. */
const MOST_ROUNDS = 30;

export interface Reduced {
  readonly net: Net;
  /** Over the reduced net. Each of its largest predicates is a `Condition`. */
  readonly formula: Formula;
  /** The firing sequence of the original net that one of the reduced net stands for. If that ends dead, so does this. */
  restore(path: readonly number[]): number[];
  /** The same for a sequence whose end, from `loop` on, repeats. The restored end repeats too, but may add tokens. */
  restoreLasso(path: readonly number[], loop: number): { path: number[]; loop: number };
}

/**
 * A smaller net on which the formula has the same value, provided that `keeps` covers it.
 * For `deadlock`, give a constant formula.
 */
export function reduceNet(
  structure: Structure,
  formula: Formula,
  keeps: Keeps,
  budget: Budget,
  rules: readonly ReductionRule[] = Object.values(RULES),
): Reduced {
  const observed = new Set<number>();
  const expanded = mapPredicates(formula, (predicate) => {
    const condition = toCondition(structure, predicate);
    for (const place of placesRead(structure, condition)) observed.add(place);
    return condition;
  });
  const draft = new Draft(structure, observed, keeps, budget);
  const usable = rules.filter((rule) => rule.keeps.includes(keeps));
  for (let turn = 0, idle = 0; idle < usable.length && turn < MOST_ROUNDS * usable.length; turn++) {
    budget.check();
    idle = usable[turn % usable.length].apply(draft) ? 0 : idle + 1;
  }

  const net = draft.toNet();
  const numbers = new Map([...draft.places].map(({ index }, number) => [index, number]));
  const renumbered = mapPredicates(expanded, (condition) =>
    mapComparisons(toCondition(structure, condition), ({ sum, bound }) =>
      atMost(
        sum.map(({ place, factor }) => ({ place: numbers.get(place)!, factor })),
        bound,
      ),
    ),
  );
  const { opening } = draft;
  const meanings = [...draft.transitions].map(({ steps }) => steps);
  const spelt = (path: readonly number[]): number[] => flattened([opening, path.map((step) => meanings[step])]);
  return {
    net,
    formula: renumbered,
    restore(path) {
      const reduced = keeps === "reachability" ? undefined : compile(net);
      const endsDead = reduced !== undefined && isDead(reduced, replay(reduced, initialMarking(net), path)!);
      return endsDead ? runOut(structure, spelt(path), budget) : spelt(path);
    },
    restoreLasso: (path, loop) => ({ path: spelt(path), loop: spelt(path.slice(0, loop)).length }),
  };
}

function flattened(steps: Steps): number[] {
  const path: number[] = [];
  for (const stack = [steps]; stack.length > 0;) {
    const top = stack.pop()!;
    if (typeof top === "number") path.push(top);
    else for (let index = top.length - 1; index >= 0; index--) stack.push(top[index]);
  }
  return path;
}

/** Extends the path by the silent steps that a reduction has put off, of which there are finitely many. */
function runOut(structure: Structure, path: number[], budget: Budget): number[] {
  const marking = replay(structure, initialMarking(structure.net), path)!;
  for (let length = -1; length < path.length;) {
    budget.check();
    length = path.length;
    structure.rules.forEach((rule, transition) => {
      if (!isEnabled(rule, marking)) return;
      fire(structure, transition, marking);
      path.push(transition);
    });
  }
  return path;
}

import { lists } from "../../core/arrays.js";
import { negated, type Condition } from "../../logic/condition.js";
import type { AtMost } from "../../logic/formula.js";
import type { MarkingSystem } from "../../net/marking-system.js";
import { holdsNow } from "../../net/predicate.js";

/** A narrower disjunction is tested operand by operand. */
const WIDE = 12;

/**
 * A test of the system's current marking. Unfolded nets ask whether any of hundreds of bindings is enabled, so a wide
 * disjunction looks only at the operands that a marked place may have made true, and a wide conjunction likewise.
 */
export function sparseTest(system: MarkingSystem, condition: Condition): () => boolean {
  const { structure, marking, marked } = system;
  if (!("operands" in condition)) return () => holdsNow(system, condition);
  const isAnd = condition.op === "and";
  const tests = (operands: readonly Condition[]): (() => boolean)[] => operands.map((one) => sparseTest(system, one));
  const disjuncts = isAnd ? condition.operands.map(negated) : condition.operands;
  const needed = disjuncts.map(placeNeeded);
  if (needed.filter((place) => place >= 0).length < WIDE) {
    const all = tests(disjuncts);
    return () => anyPasses(all) !== isAnd;
  }
  const always = tests(disjuncts.filter((_, index) => needed[index] < 0));
  const byPlace = lists<() => boolean>(marking.length);
  disjuncts.forEach((one, index) => byPlace[needed[index]]?.push(sparseTest(system, one)));
  return () => {
    for (let index = 0; index < system.markedCount; index++) if (anyPasses(byPlace[marked[index]])) return !isAnd;
    return anyPasses(always) !== isAnd;
  };

  /** A place without whose tokens the condition is false, or -1. Few transitions take from it, so it is seldom marked. */
  function placeNeeded(one: Condition): number {
    const places = (one.op === "and" ? one.operands : [one]).filter(asksForTokens).map(({ sum }) => sum[0].place);
    const takers = (place: number): number => structure.consumers[place].length;
    return places.reduce((best, place) => (takers(place) < takers(best) ? place : best), places[0] ?? -1);
  }
}

function asksForTokens(condition: Condition): condition is AtMost {
  return condition.op === "atMost" && condition.sum.length === 1 && condition.bound < 0;
}

function anyPasses(tests: readonly (() => boolean)[]): boolean {
  for (let index = 0; index < tests.length; index++) if (tests[index]()) return true;
  return false;
}

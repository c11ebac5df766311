import { indicesWhere } from "../../core/arrays.js";
import { constant, holdAtMost, joined, mapComparisons, type Condition } from "../../logic/condition.js";
import { concurrencyOf } from "../../net/concurrency.js";
import type { Structure } from "../../net/structure.js";

/** Sums of fractions that pass 1 by less than this are taken for rounding. */
const TOLERANCE = 1e-6;

/** A condition that all reachable markings meet and these token counts do not: some of the tokens never meet. */
export function brokenExclusion(structure: Structure, tokens: Float64Array): Condition | undefined {
  const concurrency = concurrencyOf(structure);
  if (concurrency === undefined) return undefined;
  const { places } = structure.net;
  const marked = indicesWhere(places, (_, place) => tokens[place] > 0);
  const barren = marked.filter((place) => !concurrency.mayBeMarked(place));
  if (barren.length > 0) return holdAtMost(barren, 0);
  const extend = (clique: number[], candidates: Iterable<number>): number[] => {
    for (const place of candidates) {
      if (concurrency.mayMeet(place, place)) continue;
      if (clique.every((member) => member !== place && !concurrency.mayMeet(member, place))) clique.push(place);
    }
    return clique;
  };
  for (const place of marked) {
    if (concurrency.mayMeet(place, place)) {
      const rival = marked.find((other) => !concurrency.mayMeet(place, other));
      if (rival !== undefined) return joined("or", [holdAtMost([place], 0), holdAtMost([rival], 0)]);
      continue;
    }
    const clique = extend([place], marked);
    if (clique.reduce((sum, member) => sum + tokens[member], 0) > 1 + TOLERANCE)
      return holdAtMost(extend(clique, places.keys()), 1);
  }
  return undefined;
}

/** The condition without the comparisons that cannot change, since their places hold one token at most, or none. */
export function withinSafeBounds(structure: Structure, condition: Condition): Condition {
  const concurrency = concurrencyOf(structure);
  if (concurrency === undefined) return condition;
  return mapComparisons(condition, (comparison) => {
    let least = 0;
    let most = 0;
    for (const { place, factor } of comparison.sum) {
      const tokens = concurrency.mayMeet(place, place) ? Infinity : Number(concurrency.mayBeMarked(place));
      if (factor > 0) most += factor * tokens;
      else least += factor * tokens;
    }
    // Sums of one sign round monotonically, so beside a bound that is exact these tests are too.
    return most <= comparison.bound || least > comparison.bound ? constant(most <= comparison.bound) : comparison;
  });
}

import type { Budget } from "../../core/budget.js";
import { concurrencyOf } from "../../net/concurrency.js";
import { positiveInvariants } from "../../net/invariants.js";
import { initialMarking } from "../../net/net.js";
import { exclusiveSets } from "../../net/packing-plan.js";
import type { Structure } from "../../net/structure.js";

/** A transition with more pairs of an input and an output than this says little of where a token goes. */
const MOST_PAIRS = 400;

/**
 * The places in units, each either one place or several that never hold two tokens together, such as the states of
 * one thread. A unit grows along the way that its token takes, by the plainest transitions first.
 */
export function unitsOf(structure: Structure, budget: Budget): number[][] {
  const { net, rules, monotone } = structure;
  const concurrency = concurrencyOf(structure);
  const unitOf = net.places.map((_, place) => [place]);
  const merge = (kept: number[], added: number[]): void => {
    for (const place of added) (unitOf[place] = kept).push(place);
  };
  const isSafe = (place: number): boolean => monotone[place] && concurrency?.mayMeet(place, place) === false;
  const byBreadth = rules
    .map(({ changes }) => ({
      taken: changes.filter(({ place, tokens }) => tokens < 0 && isSafe(place)),
      put: changes.filter(({ place, tokens }) => tokens > 0 && isSafe(place)),
    }))
    .filter(({ taken, put }) => taken.length * put.length <= MOST_PAIRS)
    .sort((left, right) => left.taken.length + left.put.length - right.taken.length - right.put.length);
  for (const { taken, put } of byBreadth) {
    budget.check();
    for (const { place: from } of taken) {
      for (const { place: to } of put) {
        const [source, target] = [unitOf[from], unitOf[to]];
        if (source === target || source.some((place) => target.some((other) => concurrency!.mayMeet(place, other))))
          continue;
        if (source.length < target.length) merge(target, source);
        else merge(source, target);
      }
    }
  }
  for (const places of exclusiveSets(positiveInvariants(structure, budget), initialMarking(net))) {
    const single = places.filter((place) => monotone[place] && unitOf[place].length === 1);
    if (single.length > 1) merge(unitOf[single[0]], single.slice(1));
  }
  return [...new Set(unitOf)];
}

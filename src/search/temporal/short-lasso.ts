import { cached } from "../../core/arrays.js";
import { acceptsEverything } from "../../logic/buchi.js";
import { FairCycles, labelsOf, shortestPath, type Fairness, type Knot, type Lasso, type Link } from "./fair-cycle.js";
import type { LazyGraph } from "./lazy-graph.js";
import type { Steps } from "./observed-system.js";
import { Product, type Reader } from "./product.js";

/** The first look for a cycle is taken at this many pairs, and the next at four times as many. */
const FIRST_LOOK = 256;

/** A run from node 0 to the nearest fair cycle that has all marks. */
export function* nearestLasso(knots: readonly Knot[], fairness: readonly Fairness[] = []): Steps<Lasso | undefined> {
  const cycles = new FairCycles(knots, fairness);
  const coreOf = new Map<number, Set<number>>();
  for (const core of yield* cycles.cores()) for (const node of core) coreOf.set(node, core);
  if (coreOf.size === 0) return undefined;
  const linksOf = (node: number): readonly Link[] => knots[node]?.links ?? [];
  const stem = coreOf.has(0) ? [] : shortestPath(linksOf, 0, ({ target }) => coreOf.has(target))!;
  const entry = stem.at(-1)?.target ?? 0;
  return { path: labelsOf([...stem, ...cycles.cycle(coreOf.get(entry)!, entry)]), loop: labelsOf(stem).length };
}

/**
 * An accepted run by breadth-first search, which is slower than `LtlSearch` but finds one that people can follow.
 * It is undecided only after `limit` pairs of a state and a mode.
 */
export function* shortLasso(
  reader: Reader,
  graph: LazyGraph,
  limit: number,
  fairness: readonly Fairness[] = [],
  mode = 0,
): Steps<Lasso | "none" | "undecided"> {
  const { automaton } = reader;
  if (automaton.states.length === 0) return "none";
  const product = new Product(reader, graph);
  const pairs = [[0, mode]];
  const numbers = new Map([[mode, 0]]);
  const numberOf = (state: number, at: number): number =>
    cached(numbers, state * automaton.states.length + at, () => pairs.push([state, at]) - 1);
  const knots: Knot[] = [];
  for (let look = FIRST_LOOK; ;) {
    const node = knots.length;
    const [state, at] = pairs[node];
    const moves = product.moves(state, at);
    if (moves.some(({ target }) => acceptsEverything(automaton, target))) {
      const linksOf = (source: number): readonly Link[] => knots[source]?.links ?? [];
      return { path: node === 0 ? [] : labelsOf(shortestPath(linksOf, 0, ({ target }) => target === node)!) };
    }
    const steps = moves.length > 0 ? product.steps(state) : [];
    knots.push({
      links: moves.flatMap(({ target, marks }) =>
        steps.map(([label, next]) => ({ label, target: numberOf(next, target), marks })),
      ),
      possible: steps.map(([label]) => label),
    });
    if (node % 64 === 63) yield;
    const isLast = knots.length === pairs.length || pairs.length >= limit;
    if (!isLast && knots.length < look) continue;
    const lasso = yield* nearestLasso(knots, fairness);
    if (lasso !== undefined || isLast) return lasso ?? (knots.length === pairs.length ? "none" : "undecided");
    look *= 4;
  }
}

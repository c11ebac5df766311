import { acceptsEverything } from "../../logic/buchi.js";
import { FairCycles, type Fairness, type Lasso } from "./fair-cycle.js";
import type { LazyGraph } from "./lazy-graph.js";
import { MarkedGraph } from "./marked-graph.js";
import type { Steps } from "./observed-system.js";
import { Product, type Reader } from "./product.js";

/** The first look for a cycle is taken at this many pairs, and the next at four times as many. */
const FIRST_LOOK = 256;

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
  const pairs: [state: number, mode: number][] = [];
  const numberOf = (state: number, at: number): number => {
    if (product.noteAt(state, at) === 0) product.note(state, at, pairs.push([state, at]));
    return product.noteAt(state, at) - 1;
  };
  numberOf(0, mode);
  const part = new MarkedGraph(graph.memory.budget);
  for (let look = FIRST_LOOK; ;) {
    const [state, at] = pairs[part.size];
    if (product.moves(state, at).some(({ target }) => acceptsEverything(automaton, target))) {
      return { path: part.labelsOf(part.stem((node) => node === part.size)) };
    }
    product.writeOut(state, at, part, numberOf);
    if (part.size % 64 === 0) yield;
    const isLast = part.size === pairs.length || pairs.length >= limit;
    if (!isLast && part.size < look) continue;
    const lasso = yield* new FairCycles(part, fairness).nearest();
    if (lasso !== undefined || isLast) return lasso ?? (part.size === pairs.length ? "none" : "undecided");
    look *= 4;
  }
}

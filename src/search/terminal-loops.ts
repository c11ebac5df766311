import { lists } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import { strongComponents } from "../core/components.js";
import type { Exploration, Outcome, Selector } from "./exploration.js";
import type { StateGraph } from "./state-graph.js";

/** How far a path is followed back to tell which of the ignored groups was enabled last. */
const STEPS_BACK = 16;

/** The components that have a cycle and no way out, each as its states in rising order. */
export function terminalLoops(graph: StateGraph): number[][] {
  if (!hasBackwardEdge(graph)) return [];
  const { of, count } = strongComponents(graph, [0]);
  const hasExit = new Uint8Array(count);
  for (let state = 0; state < graph.size; state++) {
    if (graph.degree(state) === 0) hasExit[of[state]] = 1;
    for (let index = 0; index < graph.degree(state); index++) {
      if (of[graph.successor(state, index)] !== of[state]) hasExit[of[state]] = 1;
    }
  }
  const numbers = new Map<number, number>();
  for (let component = 0; component < count; component++) if (!hasExit[component]) numbers.set(component, numbers.size);
  const loops = lists(numbers.size);
  for (let state = 0; state < graph.size; state++) if (!hasExit[of[state]]) loops[numbers.get(of[state])!].push(state);
  return loops.sort((left, right) => left[0] - right[0]);
}

function hasBackwardEdge(graph: StateGraph): boolean {
  for (let state = 0; state < graph.size; state++) {
    for (let index = 0; index < graph.degree(state); index++) if (graph.successor(state, index) <= state) return true;
  }
  return false;
}

export function labelsFrom(graph: StateGraph, states: readonly number[]): Set<number> {
  const labels = new Set<number>();
  for (const state of states)
    for (let index = 0; index < graph.degree(state); index++) labels.add(graph.label(state, index));
  return labels;
}

/**
 * Runs a reduced search that keeps its graph, and makes up for ignoring: a loop must not put off an enabled group
 * for ever. When it is exhausted, every group that can fire has fired, and each terminal loop lies in a real one.
 * Labels must be groups.
 *
 * @param containing Gives a selector whose sets hold the given groups.
 * @param mayGoOn Is asked after each round, which has walked the whole graph. If not, the search pauses.
 */
export async function runFairly(
  search: Exploration,
  containing: (groups: readonly number[]) => Selector | undefined,
  budget: Budget,
  limit = Infinity,
  mayGoOn = (): boolean => true,
): Promise<Outcome> {
  let enabled: Int32Array | undefined;
  const enabledIn = (state: number): Int32Array => {
    search.enter(state);
    enabled ??= new Int32Array(search.system.groups);
    return enabled.subarray(0, search.system.enabled(enabled));
  };
  /** Closes one cycle before the next is begun. Else n independent cycles take 2^n rounds. */
  const newestOf = (groups: Int32Array, state: number): number => {
    let earlier = groups.length > 1 ? search.parent(state) : -1;
    for (let steps = 0; earlier >= 0 && steps < STEPS_BACK; steps++, earlier = search.parent(earlier)) {
      const older = new Set(enabledIn(earlier));
      const newest = groups.find((group) => !older.has(group));
      if (newest !== undefined) return newest;
    }
    return groups[0];
  };
  for (;;) {
    const outcome = await search.run(limit);
    if (outcome !== "exhausted") return outcome;
    let isFair = true;
    for (const loop of terminalLoops(search.graph)) {
      // An ignored group stays enabled throughout the loop, so one state tells.
      const fired = labelsFrom(search.graph, loop);
      const ignored = enabledIn(loop[0]).filter((group) => !fired.has(group));
      if (ignored.length === 0) continue;
      search.expandAgain(loop[0], containing([newestOf(ignored, loop[0])]));
      isFair = false;
    }
    if (isFair) return outcome;
    if (!mayGoOn()) return "paused";
    if (budget.check()) await budget.breathe(search.size);
  }
}

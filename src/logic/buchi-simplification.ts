import { cached, lists } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import { graphOf, strongComponents } from "../core/components.js";
import { ALL_MARKS, type Buchi, type BuchiEdge, type BuchiState } from "./buchi.js";

/** Simulation compares every edge with every other, so larger automata go without. */
const MOST_SIMULATED_EDGES = 600;
const MOST_SIMULATED_STATES = 100;

/** An automaton for the same runs, without the states and edges that lead to no acceptance or that others outdo. */
export function simplified(states: readonly BuchiState[], budget: Budget): Buchi {
  const useful = trimmed(states, 0);
  if (useful.length === 0) return { states: useful, outdoes: () => false };
  const { outdoes, representative } = simulation(useful, budget);
  const merged = useful.map((state) => {
    const redirected = state.edges.map((edge) => ({ ...edge, target: representative(edge.target) }));
    const covers = (better: BuchiEdge, edge: BuchiEdge): boolean => implies(edge, better) && outdoes(better, edge);
    return {
      ...state,
      edges: redirected.length > MOST_SIMULATED_EDGES ? redirected : withoutOutdone(redirected, covers, budget),
    };
  });
  const smaller = trimmed(merged, representative(0));
  return { states: smaller, outdoes: simulation(smaller, budget).outdoes };
}

/** The edges that no other outdoes. Of equal ones the first stays. */
export function withoutOutdone(edges: readonly BuchiEdge[], outdoes: Buchi["outdoes"], budget: Budget): BuchiEdge[] {
  let kept: BuchiEdge[] = [];
  for (const edge of edges) {
    if (kept.length > MOST_SIMULATED_EDGES) budget.check();
    if (!kept.some((other) => outdoes(other, edge))) kept = [...kept.filter((other) => !outdoes(edge, other)), edge];
  }
  return kept;
}

function implies(edge: BuchiEdge, other: BuchiEdge): boolean {
  return other.guard.every((literal) => edge.guard.includes(literal));
}

function componentsOf(states: readonly BuchiState[]): Int32Array {
  return strongComponents(graphOf(states.map(({ edges }) => edges.map(({ target }) => target))), states.keys()).of;
}

/** The states between `start` and an accepted cycle, numbered anew, with marks on such cycles only. */
function trimmed(states: readonly BuchiState[], start: number): BuchiState[] {
  const component = componentsOf(states);
  const met = new Int32Array(states.length);
  const sources = lists(states.length);
  states.forEach(({ edges }, state) => {
    for (const { target, marks } of edges) {
      sources[target].push(state);
      if (component[target] === component[state]) met[component[state]] |= marks;
    }
  });
  const accepts = (state: number, { target }: BuchiEdge): boolean =>
    component[target] === component[state] && met[component[state]] === ALL_MARKS;
  const distances = new Map<number, number>();
  states.forEach(({ edges }, state) => {
    if (edges.some((edge) => accepts(state, edge) && edge.marks !== 0)) distances.set(state, 0);
  });
  for (const [state, distance] of distances) {
    for (const source of sources[state]) cached(distances, source, () => distance + 1);
  }
  if (!distances.has(start)) return [];
  const order = [start];
  const numbers = new Map([[start, 0]]);
  const kept: BuchiState[] = [];
  for (const state of order) {
    const edges = states[state].edges
      .filter(({ target }) => distances.has(target))
      .map((edge) => ({ ...edge, marks: accepts(state, edge) ? edge.marks : 0 }))
      .sort((a, b) => distances.get(a.target)! - distances.get(b.target)! || (b.marks >>> 0) - (a.marks >>> 0))
      .map((edge) => ({ ...edge, target: cached(numbers, edge.target, () => order.push(edge.target) - 1) }));
    kept.push({ ...states[state], edges });
  }
  return kept;
}

interface Simulation extends Pick<Buchi, "outdoes"> {
  /** Of the states that simulate each other, the one furthest downstream, so that merging makes no new cycle. */
  representative(state: number): number;
}

/** Direct simulation: one state answers each edge of the other by one that asks no more and marks no less. */
function simulation(states: readonly BuchiState[], budget: Budget): Simulation {
  const marksNoLess = (better: BuchiEdge, edge: BuchiEdge): boolean => (edge.marks & ~better.marks) === 0;
  if (
    states.length > MOST_SIMULATED_STATES ||
    states.reduce((sum, { edges }) => sum + edges.length, 0) > MOST_SIMULATED_EDGES
  ) {
    return {
      outdoes: (better, edge) => better.target === edge.target && marksNoLess(better, edge),
      representative: (state) => state,
    };
  }
  const simulates = states.map(() => new Uint8Array(states.length).fill(1));
  const outdoes: Buchi["outdoes"] = (better, edge) =>
    simulates[better.target][edge.target] === 1 && marksNoLess(better, edge);
  for (let hasChanged = true; hasChanged;) {
    budget.check();
    hasChanged = false;
    states.forEach((strong, one) =>
      states.forEach((weak, other) => {
        const isAnswered = (edge: BuchiEdge): boolean =>
          strong.edges.some((answer) => outdoes(answer, edge) && implies(edge, answer));
        if (simulates[one][other] === 0 || weak.edges.every(isAnswered)) return;
        simulates[one][other] = 0;
        hasChanged = true;
      }),
    );
  }
  const component = componentsOf(states);
  const downstreamFirst = [...states.keys()].sort((left, right) => component[left] - component[right]);
  return {
    outdoes,
    representative: (state) => downstreamFirst.find((other) => simulates[state][other] && simulates[other][state])!,
  };
}

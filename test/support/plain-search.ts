import type { Net } from "../../src/net/net.js";

/** The firing rule straight from the arcs. It shares no code with the engine, so that it can judge it. */
export function plainFire(net: Net, marking: readonly number[], transition: number): number[] | undefined {
  const arcs = net.arcs.filter((arc) => arc.transition === transition);
  const next = [...marking];
  for (const { kind, place, weight } of arcs) {
    if (kind === "inhibitor" && marking[place] >= weight) return undefined;
    if (kind === "input" && (next[place] -= weight) < 0) return undefined;
  }
  for (const { kind, place } of arcs) if (kind === "reset") next[place] = 0;
  for (const { kind, place, weight } of arcs) if (kind === "output") next[place] += weight;
  return next.some((tokens, place) => tokens > (net.places[place].capacity ?? Infinity)) ? undefined : next;
}

export interface PlainState {
  marking: number[];
  depth: number;
  edges: { transition: number; target: number }[];
}

/** The whole reachability graph in breadth-first order, or nothing if it has more than `limit` states. */
export function plainSearch(net: Net, limit = 400): PlainState[] | undefined {
  const states: PlainState[] = [{ marking: net.places.map((place) => place.tokens), depth: 0, edges: [] }];
  const numbers = new Map([[states[0].marking.join(), 0]]);
  for (const state of states) {
    if (states.length > limit) return undefined;
    net.transitions.forEach((_, transition) => {
      const marking = plainFire(net, state.marking, transition);
      if (marking === undefined) return;
      if (!numbers.has(marking.join())) {
        numbers.set(marking.join(), states.push({ marking, depth: state.depth + 1, edges: [] }) - 1);
      }
      state.edges.push({ transition, target: numbers.get(marking.join())! });
    });
  }
  return states;
}

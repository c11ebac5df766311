import { listsOf } from "../core/lists-of.js";
import { isFreeCluster } from "../net/clusters.js";
import type { NetSpace } from "../query/net-space.js";
import type { Exploration } from "../search/exploration.js";
import type { StateGraph } from "../search/state-graph.js";

/** A state that follows when a rival is taken in place of a decision. */
export interface Deviation {
  readonly decision: number;
  readonly state: number;
}

/**
 * Where a finished search first took each decision, adds the steps of its rivals. The search can then go on from
 * them under all the decisions. So one search tests thousands of decisions, and shares what follows their deviations.
 */
export function takeDeviations(space: NetSpace, exploration: Exploration, decisions: readonly number[]): Deviation[] {
  const { graph, size } = exploration;
  const open = new Set(decisions.filter((decision) => isFreeCluster(space.structure, space.clusters[decision])));
  const deviations: Deviation[] = [];
  for (let source = 0; source < size; source++) {
    for (let index = 0, degree = graph.degree(source); index < degree; index++) {
      const decision = graph.label(source, index);
      if (!open.delete(decision)) continue;
      const rivals = space.clusters[decision].filter((rival) => rival !== decision);
      exploration.expandAgain(source, (enabled) => (enabled.set(rivals), rivals.length));
      for (let added = graph.degree(source) - rivals.length; added < graph.degree(source); added++)
        deviations.push({ decision, state: graph.successor(source, added) });
      space.budget.check();
    }
  }
  return deviations;
}

/** Flags the states from which one of the targets is reached without a forbidden step. */
export function leadingTo(graph: StateGraph, targets: readonly number[], forbidden: Uint8Array): Uint8Array {
  const sources = listsOf(graph.size, (add) => {
    for (let state = 0; state < graph.size; state++) {
      for (let index = 0; index < graph.degree(state); index++)
        if (!forbidden[graph.label(state, index)]) add(graph.successor(state, index), state);
    }
  });
  const flags = new Uint8Array(graph.size);
  const queue = [...targets];
  for (const state of queue) {
    if (flags[state]) continue;
    flags[state] = 1;
    for (const source of sources[state]) queue.push(source);
  }
  return flags;
}

import { indicesWhere } from "../core/arrays.js";
import { waitOf } from "../explain/locate.js";
import { region } from "../net/flow.js";
import type { Marking } from "../net/net.js";
import type { NetSpace } from "../query/net-space.js";

/**
 * The transitions for which tokens wait in the dead marking that `path` reaches, one a conflict cluster,
 * without those that wait only because one before them does.
 */
export function waitingJoins(space: NetSpace, marking: Marking, path: readonly number[]): number[] {
  const { structure } = space;
  const nearest = new Map<readonly number[], { join: number; missing: number[] }>();
  const waiting = new Set(indicesWhere(marking, (tokens) => tokens > 0).flatMap((place) => structure.consumers[place]));
  for (const join of waiting) {
    const { missing } = waitOf(structure, join, marking);
    const cluster = space.clusters[join];
    if (missing.length < (nearest.get(cluster)?.missing.length ?? Infinity)) nearest.set(cluster, { join, missing });
  }
  const joins = [...nearest.values()];
  if (joins.length < 2) return joins.map(({ join }) => join);
  const fired = new Set(path);
  const outputs = [...waiting].flatMap((join) => structure.rules[join].outputs.map(({ place }) => place));
  const heldUp = region(structure, outputs, "downstream", (transition) => !fired.has(transition)).places;
  const first = joins.filter(({ missing }) => missing.length === 0 || missing.some((place) => !heldUp[place]));
  return (first.length > 0 ? first : joins.slice(0, 1)).map(({ join }) => join);
}

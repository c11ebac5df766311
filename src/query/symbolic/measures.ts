import { lists } from "../../core/arrays.js";
import { exact } from "../../logic/condition.js";
import type { Summand } from "../../logic/formula.js";
import type { Effect } from "./encoding.js";
import { UNIT } from "./forest.js";
import type { MarkingSets, Pausing } from "./marking-sets.js";

export interface Figures {
  readonly states: bigint;
  readonly edges: bigint;
  readonly mostInPlace: number;
  readonly mostPerMarking: number;
}

/** The nodes of the reachable set by level. */
function* layers({ forest, reachable, encoding }: MarkingSets): Pausing<number[][]> {
  const nodes = lists(encoding.levels.length + 1);
  nodes[encoding.levels.length].push(reachable);
  for (let level = encoding.levels.length; level > 0; level--) {
    const below = new Set<number>();
    for (const node of nodes[level]) forest.forEachEdge(node, (_, child) => below.add(child));
    nodes[level - 1] = [...below];
    yield;
  }
  return nodes;
}

/** The largest value of the sum in a reachable marking. */
export function* maximum(sets: MarkingSets, sum: readonly Summand[]): Pausing<number> {
  const added = sets.contributions(sum);
  const most = new Map([[UNIT, 0]]);
  for (const [level, nodes] of (yield* layers(sets)).entries()) {
    for (const node of nodes) {
      sets.forest.forEachEdge(node, (value, child) =>
        most.set(node, Math.max(most.get(node) ?? -Infinity, exact(most.get(child)! + added(level, value)))),
      );
    }
    yield;
  }
  return most.get(sets.reachable)!;
}

/** Counts the reachable markings and their firings. */
export function* figures(sets: MarkingSets): Pausing<Figures> {
  const { forest, encoding, reachable, structure } = sets;
  const nodes = yield* layers(sets);
  /** Per node, the paths from it to the bottom, and from the top to it. */
  const below = new Map([[UNIT, 1n]]);
  const above = new Map([[reachable, 1n]]);
  let mostInPlace = 0;
  for (let level = 1; level < nodes.length; level++) {
    const isShared = encoding.levels[level - 1].length > 1;
    for (const node of nodes[level]) {
      forest.forEachEdge(node, (value, child) => {
        below.set(node, (below.get(node) ?? 0n) + below.get(child)!);
        mostInPlace = Math.max(mostInPlace, isShared ? Math.min(value, 1) : value);
      });
    }
    for (const node of nodes[nodes.length - level]) {
      forest.forEachEdge(node, (_, child) => above.set(child, (above.get(child) ?? 0n) + above.get(node)!));
    }
    yield;
  }

  let edges = 0n;
  for (const effects of sets.effects) {
    const byLevel = new Map<number, Effect>(effects.map((effect) => [effect.level, effect]));
    const [lowest, top] = [effects[0].level, effects.at(-1)!.level];
    // Per node of a level, the paths from the top that reach it and have met the guard so far.
    let paths = new Map(nodes[top].map((node) => [node, above.get(node)!]));
    for (let level = top; level >= lowest; level--) {
      const { least = 0, limit = Infinity } = byLevel.get(level) ?? {};
      const next = new Map<number, bigint>();
      for (const [node, count] of paths) {
        forest.forEachEdge(
          node,
          (value, child) => value >= least && value < limit && next.set(child, (next.get(child) ?? 0n) + count),
        );
      }
      paths = next;
    }
    for (const [node, count] of paths) edges += count * below.get(node)!;
    yield;
  }
  const mostPerMarking = yield* maximum(
    sets,
    structure.net.places.map((_, place) => ({ place, factor: 1 })),
  );
  return { states: below.get(reachable)!, edges, mostInPlace, mostPerMarking };
}

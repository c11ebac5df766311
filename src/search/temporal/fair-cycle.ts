import { cached } from "../../core/arrays.js";
import { strongComponents } from "../../core/components.js";
import { ALL_MARKS } from "../../logic/buchi.js";
import type { MarkedGraph } from "./marked-graph.js";
import type { Steps } from "./observed-system.js";

/**
 * A run is unfair if, from some point on, it takes no step with these labels although one is possible
 * in every state (weak) or again and again (strong).
 */
export interface Fairness {
  readonly kind: "weak" | "strong";
  readonly labels: readonly number[];
}

/**
 * The labels of a run's steps. Those from index `loop` on repeat for ever; if there are none, the run ends dead.
 * Without a `loop`, it does not matter how the run goes on.
 */
export interface Lasso {
  readonly path: readonly number[];
  readonly loop?: number;
}

const NONE: readonly number[] = [];
/** The zone of a node that lies on no cycle that would do. */
const OUT = -1;

/** Finds the cycles of a graph that have all marks and are fair. */
export class FairCycles {
  /** Per label, the constraints that name it. */
  private readonly named = new Map<number, number[]>();
  /** Per node, a number that it shares with those with which it may still lie on such a cycle. */
  private readonly zones: Int32Array;

  constructor(
    private readonly graph: MarkedGraph,
    private readonly fairness: readonly Fairness[] = [],
  ) {
    this.zones = graph.memory.allocate(graph.size);
    fairness.forEach(({ labels }, constraint) => {
      for (const label of labels) cached(this.named, label, () => []).push(constraint);
    });
  }

  /** Whether there is one. Each zone is then strongly connected, and a cycle through all its links would do. */
  *exist(): Steps<boolean> {
    const { graph, zones } = this;
    let isFound = false;
    for (let open = Int32Array.from(zones.keys()), lastZone = 0; open.length > 0; yield) {
      const unsettled = new Set<number>();
      for (const nodes of this.components(open)) {
        lastZone++;
        for (const node of nodes) zones[node] = lastZone;
        const { marks, starved } = this.survey(nodes, (link) => zones[graph.targets.get(link)] === lastZone);
        if (marks !== ALL_MARKS) for (const node of nodes) zones[node] = OUT;
        else if (starved.size === 0) isFound = true;
        else {
          // A cycle can still be strongly fair by avoiding the states in which the starved steps are possible.
          for (const node of nodes) if (this.offers(node, starved)) zones[node] = OUT;
          unsettled.add(lastZone);
        }
        if (lastZone % 1024 === 0) yield;
      }
      open = open.filter((node) => unsettled.has(zones[node]));
    }
    return isFound;
  }

  /** A run from node 0 to the nearest such cycle, and a short way round it. */
  *nearest(): Steps<Lasso | undefined> {
    if (!(yield* this.exist())) return undefined;
    const { graph, zones, fairness } = this;
    const stem = graph.stem((node) => zones[node] > OUT);
    const start = stem.length === 0 ? 0 : graph.targets.get(stem.at(-1)!);
    const cycle: number[] = [];
    const visited = [start];
    const extend = (passes: (link: number) => boolean): void => {
      const isInside = (link: number): boolean => zones[graph.targets.get(link)] === zones[start];
      for (const link of graph.shortestPath(visited.at(-1)!, passes, isInside)) {
        cycle.push(link);
        visited.push(graph.targets.get(link));
      }
    };
    for (; ; yield) {
      const taken = new Set(cycle);
      const { marks, starved } = this.survey(visited, (link) => taken.has(link));
      const mends = (link: number): boolean =>
        this.constraintsOf(link).some((one) => starved.has(one)) ||
        [...starved].some(
          (one) => fairness[one].kind === "weak" && !this.offers(graph.targets.get(link), new Set([one])),
        );
      if (marks !== ALL_MARKS) extend((link) => (graph.marks.get(link) & ~marks) !== 0);
      else if (starved.size > 0) extend(mends);
      else if (visited.at(-1) !== start) extend((link) => graph.targets.get(link) === start);
      else return { path: graph.labelsOf([...stem, ...cycle]), loop: graph.labelsOf(stem).length };
    }
  }

  private constraintsOf(link: number): readonly number[] {
    return this.named.get(this.graph.labels.get(link)) ?? NONE;
  }

  private offers(node: number, constraints: ReadonlySet<number>): boolean {
    for (let link = this.graph.first(node); link < this.graph.first(node + 1); link++) {
      if (this.constraintsOf(link).some((one) => constraints.has(one))) return true;
    }
    return false;
  }

  /** The marks of a run that passes just these nodes and links for ever, and the constraints that it breaks. */
  private survey(
    nodes: ArrayLike<number>,
    isTaken: (link: number) => boolean,
  ): { marks: number; starved: Set<number> } {
    const { graph, fairness } = this;
    const tallies = new Map<number, { offers: number; lastAt: number; isTaken: boolean }>();
    let marks = 0;
    for (let at = 0; at < nodes.length; at++) {
      for (let link = graph.first(nodes[at]), end = graph.first(nodes[at] + 1); link < end; link++) {
        const isOnRun = isTaken(link);
        if (isOnRun) marks |= graph.marks.get(link);
        for (const one of this.constraintsOf(link)) {
          const tally = tallies.get(one) ?? cached(tallies, one, () => ({ offers: 0, lastAt: -1, isTaken: false }));
          if (tally.lastAt < at) tally.offers++;
          tally.lastAt = at;
          tally.isTaken ||= isOnRun;
        }
      }
    }
    const starved = new Set<number>();
    for (const [one, tally] of tallies) {
      if (!tally.isTaken && (fairness[one].kind === "strong" || tally.offers === nodes.length)) starved.add(one);
    }
    return { marks, starved };
  }

  /** The strongly connected components of the nodes, by the links that stay in a zone. */
  private *components(nodes: Int32Array): Generator<Int32Array> {
    const { graph, zones } = this;
    const successor = (node: number, index: number): number => {
      const target = graph.targets.get(graph.first(node) + index);
      return zones[target] === zones[node] ? target : node;
    };
    const degree = (node: number): number => graph.first(node + 1) - graph.first(node);
    const { of, count } = strongComponents({ size: graph.size, degree, successor }, nodes);
    const ends = new Int32Array(count + 1);
    for (const node of nodes) ends[of[node] + 1]++;
    for (let component = 1; component < count; component++) ends[component] += ends[component - 1];
    const sorted = new Int32Array(nodes.length);
    for (const node of nodes) sorted[ends[of[node]]++] = node;
    for (let component = 0; component < count; component++)
      yield sorted.subarray(ends[component - 1] ?? 0, ends[component]);
  }
}

import { cached, lists } from "../../core/arrays.js";
import { graphOf, strongComponents } from "../../core/components.js";
import { ALL_MARKS } from "../../logic/buchi.js";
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

/** The label of the step by which a dead state repeats. */
export const STUTTER = -1;

export interface Link {
  readonly label: number;
  readonly target: number;
  readonly marks: number;
}

/** A node of a part of the product. */
export interface Knot {
  /** Edges to nodes outside the part lie on no cycle. */
  readonly links: readonly Link[];
  /** The labels of all its steps. */
  readonly possible: readonly number[];
}

export function labelsOf(links: readonly Link[]): number[] {
  return links.map(({ label }) => label).filter((label) => label !== STUTTER);
}

/** A shortest path from a node whose last link passes. */
export function shortestPath(
  linksOf: (node: number) => readonly Link[],
  from: number,
  passes: (link: Link) => boolean,
): Link[] | undefined {
  const reachedBy = new Map<number, [source: number, link: Link] | undefined>([[from, undefined]]);
  for (const node of reachedBy.keys()) {
    for (const link of linksOf(node)) {
      if (passes(link)) {
        const path = [link];
        for (let step = reachedBy.get(node); step !== undefined; step = reachedBy.get(step[0])) path.push(step[1]);
        return path.reverse();
      }
      if (!reachedBy.has(link.target)) reachedBy.set(link.target, [node, link]);
    }
  }
  return undefined;
}

/** Finds the cycles that have all marks and are fair. */
export class FairCycles {
  /** Per label, the constraints that name it. */
  private readonly named = new Map<number, number[]>();

  constructor(
    private readonly knots: readonly Knot[],
    private readonly fairness: readonly Fairness[],
  ) {
    fairness.forEach(({ labels }, constraint) => {
      for (const label of labels) cached(this.named, label, () => []).push(constraint);
    });
  }

  /** The strongly connected sets of nodes in which a cycle through every link would do. */
  *cores(): Steps<Set<number>[]> {
    const cores: Set<number>[] = [];
    for (const candidates = [[...this.knots.keys()]]; candidates.length > 0;) {
      for (const nodes of this.components(candidates.pop()!)) {
        const core = new Set(nodes);
        const links = nodes.flatMap((node) => this.linksIn(core, node));
        if (links.reduce((marks, link) => marks | link.marks, 0) !== ALL_MARKS) continue;
        const starved = this.starved(nodes, links);
        if (starved.length === 0) {
          cores.push(core);
          continue;
        }
        // A cycle can still be strongly fair by avoiding the states in which the starved steps are possible.
        const isStarved = new Set(starved);
        const rest = nodes.filter((node) => ![...this.offered(node)].some((constraint) => isStarved.has(constraint)));
        if (rest.length > 0) candidates.push(rest);
      }
      yield;
    }
    return cores;
  }

  /** A short fair cycle with all marks, from a node of the core. */
  cycle(core: Set<number>, start: number): Link[] {
    const cycle: Link[] = [];
    const end = (): number => cycle.at(-1)?.target ?? start;
    const extend = (passes: (link: Link) => boolean): void => {
      for (const link of shortestPath((node) => this.linksIn(core, node), end(), passes)!) cycle.push(link);
    };
    for (;;) {
      const marks = cycle.reduce((all, link) => all | link.marks, 0);
      const [constraint] = this.starved([start, ...cycle.map(({ target }) => target)], cycle);
      if (marks !== ALL_MARKS) extend((link) => (link.marks & ~marks) !== 0);
      else if (constraint !== undefined) {
        const isWeak = this.fairness[constraint].kind === "weak";
        extend(
          ({ label, target }) =>
            this.named.get(label)?.includes(constraint) || (isWeak && !this.offered(target).has(constraint)),
        );
      } else if (end() !== start) extend(({ target }) => target === start);
      else return cycle;
    }
  }

  private linksIn(core: Set<number>, node: number): Link[] {
    return this.knots[node].links.filter(({ target }) => core.has(target));
  }

  private offered(node: number): Set<number> {
    return this.constraintsOf(this.knots[node].possible);
  }

  private constraintsOf(labels: readonly number[]): Set<number> {
    return new Set(labels.flatMap((label) => this.named.get(label) ?? []));
  }

  /** The constraints that a run breaks if it passes just these nodes and links for ever. */
  private starved(nodes: readonly number[], links: readonly Link[]): number[] {
    if (this.fairness.length === 0) return [];
    const taken = this.constraintsOf(links.map(({ label }) => label));
    const offers = new Map<number, number>();
    for (const node of nodes) for (const one of this.offered(node)) offers.set(one, (offers.get(one) ?? 0) + 1);
    return [...offers.keys()].filter(
      (one) => !taken.has(one) && (this.fairness[one].kind === "strong" || offers.get(one) === nodes.length),
    );
  }

  private components(nodes: readonly number[]): number[][] {
    const numbers = new Map(nodes.map((node, index) => [node, index]));
    const graph = graphOf(
      nodes.map((node) => this.knots[node].links.flatMap(({ target }) => numbers.get(target) ?? [])),
    );
    const { of, count } = strongComponents(graph, nodes.keys());
    const components = lists(count);
    nodes.forEach((node, index) => components[of[index]].push(node));
    return components;
  }
}

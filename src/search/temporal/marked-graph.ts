import type { Budget } from "../../core/budget.js";
import { SearchMemory } from "../search-memory.js";
import { IntStack } from "./int-stack.js";

/** The label of the step by which a dead state repeats. */
export const STUTTER = -1;

/**
 * A part of a product, written out for finding paths in it. Its links are numbered, and those of node `n` lie from
 * `first(n)` to `first(n + 1)`. A link to a number that is no node stands for a step that leaves the part.
 */
export class MarkedGraph {
  readonly memory: SearchMemory;
  readonly labels: IntStack;
  readonly targets: IntStack;
  readonly marks: IntStack;
  private readonly firsts: IntStack;

  constructor(budget: Budget) {
    this.memory = new SearchMemory(budget);
    [this.labels, this.targets, this.marks, this.firsts] = [0, 1, 2, 3].map(() => new IntStack(this.memory));
    this.firsts.push(0);
  }

  get size(): number {
    return this.firsts.length - 1;
  }

  first(node: number): number {
    return this.firsts.get(node);
  }

  /** Adds a link to the node that `close` will add next. */
  link(label: number, target: number, marks: number): void {
    this.labels.push(label);
    this.targets.push(target);
    this.marks.push(marks);
  }

  close(): void {
    this.firsts.push(this.labels.length);
  }

  /** The links of a shortest path whose last link passes. There must be one. All its links are usable ones. */
  shortestPath(from: number, passes: (link: number) => boolean, isUsable?: (link: number) => boolean): number[] {
    const memory = new SearchMemory(this.memory.budget);
    // Per node in the queue, the link that led to it and the place of that link's source.
    const [nodes, links, sources] = [0, 1, 2].map(() => new IntStack(memory));
    const seen = new Uint8Array(this.size);
    seen[from] = 1;
    [nodes, links, sources].forEach((stack) => stack.push(from));
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes.get(at);
      for (let link = this.first(node), end = this.first(node + 1); link < end; link++) {
        if (isUsable?.(link) === false) continue;
        if (passes(link)) {
          const path = [link];
          for (let back = at; back > 0; back = sources.get(back)) path.push(links.get(back));
          return path.reverse();
        }
        const target = this.targets.get(link);
        if (seen[target] !== 0) continue;
        seen[target] = 1;
        nodes.push(target);
        links.push(link);
        sources.push(at);
      }
    }
    throw new Error("A path that a search has followed is not in its graph.");
  }

  /** The links of a shortest path from node 0 to a node that passes. */
  stem(arrives: (node: number) => boolean): number[] {
    return arrives(0) ? [] : this.shortestPath(0, (link) => arrives(this.targets.get(link)));
  }

  labelsOf(links: readonly number[]): number[] {
    return links.map((link) => this.labels.get(link)).filter((label) => label !== STUTTER);
  }
}

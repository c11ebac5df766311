import type { Graph } from "../core/components.js";
import { PagedInts, type SearchMemory } from "./search-memory.js";

/** The labelled edges that a search has followed. A state that was not expanded has none. */
export class StateGraph implements Graph {
  size = 0;
  /** Per state, its first edge and its number of edges. */
  private readonly firsts: PagedInts;
  private readonly degrees: PagedInts;
  /** Per edge, its target and its label. */
  private readonly targets: PagedInts;
  private readonly labels: PagedInts;
  private edgeCount = 0;

  constructor(memory: SearchMemory) {
    this.firsts = new PagedInts(memory);
    this.degrees = new PagedInts(memory);
    this.targets = new PagedInts(memory);
    this.labels = new PagedInts(memory);
  }

  resize(size: number): void {
    this.firsts.reserve(size);
    this.degrees.reserve(size);
    this.size = size;
  }

  /** Replaces the edges of `state` by the entries from `from` to `to`. */
  connect(state: number, targets: Int32Array, labels: Int32Array, from: number, to: number): void {
    this.targets.reserve(this.edgeCount + to - from);
    this.labels.reserve(this.edgeCount + to - from);
    this.firsts.set(state, this.edgeCount);
    this.degrees.set(state, to - from);
    for (let index = from; index < to; index++, this.edgeCount++) {
      this.targets.set(this.edgeCount, targets[index]);
      this.labels.set(this.edgeCount, labels[index]);
    }
  }

  degree(state: number): number {
    return this.degrees.get(state);
  }

  successor(state: number, index: number): number {
    return this.targets.get(this.firsts.get(state) + index);
  }

  label(state: number, index: number): number {
    return this.labels.get(this.firsts.get(state) + index);
  }

  /** Sets the flag of every label that occurs. */
  flagLabels(flags: Uint8Array): void {
    for (let state = 0; state < this.size; state++) {
      for (let index = 0; index < this.degree(state); index++) flags[this.label(state, index)] = 1;
    }
  }

  /** The labels along a shortest path of one step or more from `from` to `to`, if there is one. */
  pathBetween(from: number, to: number): number[] | undefined {
    const reachedBy = new Map<number, { state: number; label: number }>();
    const queue = [from];
    for (const state of queue) {
      for (let index = 0; index < this.degree(state); index++) {
        const next = this.successor(state, index);
        if (reachedBy.has(next)) continue;
        reachedBy.set(next, { state, label: this.label(state, index) });
        queue.push(next);
      }
      if (!reachedBy.has(to)) continue;
      const labels: number[] = [];
      for (let step = reachedBy.get(to)!; ; step = reachedBy.get(step.state)!) {
        labels.push(step.label);
        if (step.state === from) return labels.reverse();
      }
    }
    return undefined;
  }
}

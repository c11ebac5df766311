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

  /** Gives `state` the entries from `from` to `to` as edges, after any that it has. */
  connect(state: number, targets: Int32Array, labels: Int32Array, from: number, to: number): void {
    const first = this.edgeCount;
    const known = this.degree(state);
    this.targets.reserve(first + known + to - from);
    this.labels.reserve(first + known + to - from);
    for (let index = 0; index < known; index++) this.append(this.successor(state, index), this.label(state, index));
    for (let index = from; index < to; index++) this.append(targets[index], labels[index]);
    this.firsts.set(state, first);
    this.degrees.set(state, this.edgeCount - first);
  }

  private append(target: number, label: number): void {
    this.targets.set(this.edgeCount, target);
    this.labels.set(this.edgeCount++, label);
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

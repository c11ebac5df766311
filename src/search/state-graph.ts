import { withRoom } from "../core/arrays.js";
import type { Graph } from "../core/components.js";

/** The labelled edges that a search has followed. A state that was not expanded has none. */
export class StateGraph implements Graph {
  size = 0;
  /** Per state, its first edge and its number of edges. */
  private ranges: Int32Array = new Int32Array(64);
  /** Per edge, its target and its label. */
  private edges: Int32Array = new Int32Array(64);
  private edgeCount = 0;

  get bytes(): number {
    return this.ranges.byteLength + this.edges.byteLength;
  }

  resize(size: number): void {
    this.size = size;
    this.ranges = withRoom(this.ranges, size * 2);
  }

  /** Gives `state` the entries from `from` to `to` as edges, after any that it has. */
  connect(state: number, targets: Int32Array, labels: Int32Array, from: number, to: number): void {
    const first = this.ranges[state * 2];
    const known = this.degree(state);
    this.edges = withRoom(this.edges, (this.edgeCount + known + to - from) * 2);
    if (known > 0) this.edges.copyWithin(this.edgeCount * 2, first * 2, (first + known) * 2);
    this.ranges[state * 2] = this.edgeCount;
    this.ranges[state * 2 + 1] = known + to - from;
    this.edgeCount += known;
    for (let index = from; index < to; index++, this.edgeCount++) {
      this.edges[this.edgeCount * 2] = targets[index];
      this.edges[this.edgeCount * 2 + 1] = labels[index];
    }
  }

  degree(state: number): number {
    return this.ranges[state * 2 + 1];
  }

  successor(state: number, index: number): number {
    return this.edges[(this.ranges[state * 2] + index) * 2];
  }

  label(state: number, index: number): number {
    return this.edges[(this.ranges[state * 2] + index) * 2 + 1];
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

import type { Frontier } from "./exploration.js";

/** Costs are told apart exactly up to here, and above by their logarithm. */
const EXACT_COSTS = 4096;
const BUCKETS_A_DOUBLING = 256;

/** Takes the cheapest state first, and the newest among equals. A state costs what its parent did. */
export class BestFirst implements Frontier {
  /** The visitor sets this to the cost of the state that it sees. */
  cost = 0;

  private readonly buckets: number[][] = [];
  private cheapest = 0;

  add(state: number): void {
    const cost = Math.min(this.cost, Number.MAX_SAFE_INTEGER);
    const bucket = Math.floor(
      cost < EXACT_COSTS ? cost : EXACT_COSTS + Math.log2(cost / EXACT_COSTS) * BUCKETS_A_DOUBLING,
    );
    while (this.buckets.length <= bucket) this.buckets.push([]);
    this.buckets[bucket].push(state);
    this.cheapest = Math.min(this.cheapest, bucket);
  }

  take(): number {
    while (this.buckets[this.cheapest].length === 0) this.cheapest++;
    return this.buckets[this.cheapest].pop()!;
  }
}

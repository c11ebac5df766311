import type { Budget } from "../core/budget.js";
import type { MarkingSystem } from "../net/marking-system.js";
import type { Marking } from "../net/net.js";
import { Exploration, type Outcome } from "../search/exploration.js";

/** What is known of the markings visited so far. */
export class Tally {
  edges = 0;
  deadMarkings = 0;
  mostInPlace = 0;
  /** A big integer once it is too large for an exact double. */
  mostPerMarking: number | bigint = 0;

  add(enabledCount: number, total: number | bigint): "expand" {
    this.edges += enabledCount;
    if (enabledCount === 0) this.deadMarkings++;
    if (total > this.mostPerMarking) this.mostPerMarking = total;
    return "expand";
  }
}

/** A search that visits every reachable marking and tallies it. */
export interface Census {
  readonly search: {
    /** Markings found, and those of them that were visited. */
    readonly size: number;
    readonly visited: number;
    /** Bytes of other work, for a search whose own the budget cannot measure. */
    heldBeside?: number;
    run(limit: number): Promise<Outcome>;
  };
  tally(): Tally;
}

export interface SparseCensus extends Census {
  /** Per place, the most tokens seen. */
  readonly peaks: Marking;
  /** The marked places of all visited markings together. */
  markedPlaces: number;
}

/** The count on lists of marked places, which needs no preparation. */
export function sparseCensus(system: MarkingSystem, budget: Budget): SparseCensus {
  const { marking, marked } = system;
  const tally = new Tally();
  const peaks = new Float64Array(marking.length);
  const visit = (_: number, enabledCount: number): "expand" => {
    let total = 0;
    for (let index = 0; index < system.markedCount; index++) {
      const tokens = marking[marked[index]];
      total += tokens;
      if (tokens <= peaks[marked[index]]) continue;
      peaks[marked[index]] = tokens;
      tally.mostInPlace = Math.max(tally.mostInPlace, tokens);
    }
    census.markedPlaces += system.markedCount;
    const isExact = total <= Number.MAX_SAFE_INTEGER;
    return tally.add(enabledCount, isExact ? total : marking.reduce((sum, tokens) => sum + BigInt(tokens), 0n));
  };
  const census = { search: new Exploration(system, { budget, visit }), tally: () => tally, peaks, markedPlaces: 0 };
  return census;
}

import { canGrow, findPump, type Pump } from "../net/pump.js";
import type { Exploration } from "../search/exploration.js";
import type { NetSpace } from "./net-space.js";

/**
 * Finds unboundedness during a search. It looks back only from a state with more tokens than any before it on its
 * path: an infinite search has a path with infinitely many such states, and one of them covers an earlier one.
 * Each look that fails raises the bar by a share of the growth so far, which keeps the cost linear in the path.
 */
export class PumpWatch {
  /** Per state, the number of tokens that the next state on its path must pass to be looked at. */
  private records: Float64Array = new Float64Array(0);
  private readonly canGrow: boolean;

  constructor(private readonly space: NetSpace) {
    this.canGrow = canGrow(space.structure);
  }

  /** Call it for every visited state, after its parent. */
  inspect(exploration: Exploration, state: number): (Pump & { path: number[] }) | undefined {
    if (!this.canGrow) return undefined;
    const { tokens: total, crowded } = this.space.system;
    if (state >= this.records.length) this.makeRoom(exploration);
    const record = state === 0 ? Infinity : this.records[exploration.parent(state)];
    this.records[state] = state === 0 ? total : Math.max(total, record);
    if (total <= record || crowded.size === 0) return undefined;
    this.records[state] += (total - this.records[0]) / 4;
    let found: (Pump & { path: number[] }) | undefined;
    // The cycle may have gone round more than once before it was looked for.
    for (let path = exploration.pathTo(state); ; path = path.slice(0, found.loop)) {
      const pump = findPump(this.space.structure, path);
      if (pump === undefined) return found;
      found = { ...pump, path };
    }
  }

  private makeRoom({ memory, size }: Exploration): void {
    const words = new Int32Array(this.records.buffer);
    this.records = new Float64Array(memory.resize(words, 2 * Math.ceil(1.5 * size)).buffer);
  }
}

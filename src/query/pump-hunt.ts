import { OutOfBudget } from "../core/budget.js";
import type { Pump } from "../net/pump.js";
import type { NetSearch, NetSpace } from "./net-space.js";
import { PumpWatch } from "./pump-watch.js";

const HUNTED_A_TURN = 32;

/** A search for a proof of unboundedness, which runs a little at a time. */
export class PumpHunt {
  private search: NetSearch | undefined;
  private pump: Pump | undefined;
  private seconds = 0;
  private isOver = false;

  constructor(private readonly space: NetSpace) {}

  get bytes(): number {
    return this.search?.exploration.memory.bytes ?? 0;
  }

  /** Searches on until it has had `seconds` in all. */
  async runUntil(seconds: number): Promise<Pump | undefined> {
    const { budget } = this.space;
    try {
      while (!this.isOver && this.seconds < seconds) {
        const started = budget.seconds;
        this.search ??= this.start();
        this.isOver = (await this.search.run(this.search.exploration.visited + HUNTED_A_TURN)) !== "paused";
        this.seconds += budget.seconds - started;
      }
    } catch (error) {
      if (!(error instanceof OutOfBudget)) throw error;
      this.isOver = true;
    }
    if (this.isOver) this.search = undefined;
    return this.pump;
  }

  private start(): NetSearch {
    const watch = new PumpWatch(this.space);
    const search = this.space.search({
      reduction: this.space.keepingPeaks(),
      keep: "graph",
      visit: (state) => {
        this.pump = watch.inspect(search.exploration, state);
        return this.pump === undefined ? "expand" : "stop";
      },
    });
    return search;
  }
}

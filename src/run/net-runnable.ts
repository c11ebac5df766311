import { OutOfBudget, withinBudget } from "../core/budget.js";
import { allRuns } from "./all-runs.js";
import { oneRun } from "./one-run.js";
import type { Runnable } from "./runnable.js";
import { Outgrown, type Simulation } from "./simulation.js";

/** Runs what `simulate` makes, and makes it again whenever a run outgrows its net. */
export function netRunnable(simulate: () => Simulation): Runnable {
  let simulation = simulate();
  const growing = async <Result>(work: () => Promise<Result>): Promise<Result> => {
    for (; ; simulation = simulate()) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof Outgrown)) throw error;
      }
    }
  };
  return {
    play: (seed, budget) => growing(() => oneRun(simulation, seed, budget)),
    async explore(schedules, budget) {
      const explored = await withinBudget(() => growing(() => allRuns(simulation, schedules, budget)));
      if (!(explored instanceof OutOfBudget)) return explored;
      return { outcomes: [], histories: [], states: 0, notes: [], stopped: explored };
    },
  };
}

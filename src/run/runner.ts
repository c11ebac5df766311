import type { Budget } from "../core/budget.js";
import type { Run } from "../core/run.js";
import { allRuns } from "./all-runs.js";
import { oneRun } from "./one-run.js";
import type { RunResult } from "./result.js";
import { Outgrown, type Simulation } from "./simulation.js";

export interface RunnerOptions {
  /** Also explore every schedule, and list the distinct outcomes. */
  readonly all?: boolean;
  /** False explores every order of the steps. */
  readonly reduce?: boolean;
}

/** The share of the time that the single run may take when all schedules are to follow. */
const SHARE_OF_ONE_RUN = 0.25;

/** Runs what `simulate` makes, and makes it again whenever a run outgrows its net. `run` numbers events as `events` does. */
export async function runSimulation(
  simulate: () => Simulation,
  options: RunnerOptions,
  budget: Budget,
): Promise<Omit<RunResult, "model" | "stats"> & { readonly run: Run; readonly states: number }> {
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
  const one = await growing(() =>
    oneRun(simulation, options.all ? budget.slice(budget.secondsLeft * SHARE_OF_ONE_RUN) : budget),
  );
  const all = options.all ? await growing(() => allRuns(simulation, budget, options.reduce)) : undefined;
  const { stopped } = all ?? one;
  return {
    lines: one.narrations.flatMap(({ says }) => says ?? []),
    events: one.run.events.map(({ origin, causes, weakCauses }, id) => {
      const { label, time, instance } = one.narrations[id];
      const site = origin.line !== undefined && { element: origin.id, line: origin.line };
      return { id, label: label!, causes, weakCauses, ...site, time, ...(instance && { instance }) };
    }),
    outcome: one.outcome,
    ...(all && { outcomes: all.outcomes }),
    ...(stopped && { verdict: "unknown", stoppedBy: stopped.stoppedBy }),
    notes: [
      ...(stopped ? [stopped.message] : []),
      ...(one.stopped ? ["The events are only the beginning of the run."] : []),
      ...(all?.spins ? ["A schedule loops for ever without letting time pass."] : []),
      ...one.remarks,
      ...simulation.notes,
    ],
    run: one.run,
    states: all?.states ?? one.steps,
  };
}

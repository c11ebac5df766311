import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import { ColouredDependencies } from "../net/coloured/dependencies.js";
import { earliestFirst } from "../search/earliest-first.js";
import { Exploration } from "../search/exploration.js";
import { StubbornSets } from "../search/stubborn-sets.js";
import { runFairly, terminalLoops } from "../search/terminal-loops.js";
import type { StepOutcome } from "./result.js";
import { termMeter, type Simulation } from "./simulation.js";

export interface AllRuns {
  readonly outcomes: (readonly StepOutcome[])[];
  readonly states: number;
  /** Some schedule goes on for ever with no time passing; its outcome is what it has by then. */
  readonly spins: boolean;
  readonly stopped?: OutOfBudget;
}

/** The distinct outcomes of all schedules. Stubborn sets leave out orders that cannot matter. */
export async function allRuns(simulation: Simulation, budget: Budget, reduces = true): Promise<AllRuns> {
  const { system, terms } = simulation;
  const termBytes = termMeter(terms);
  const outcomes = new Map<string, readonly StepOutcome[]>();
  const record = (): void => {
    const outcome = simulation.outcome();
    outcomes.set(JSON.stringify(outcome), outcome);
  };
  let sets: StubbornSets | undefined;
  const stubborn = (): StubbornSets =>
    (sets ??= new StubbornSets(new ColouredDependencies(system, false, simulation.controlDependencies?.()), [0]));
  const select = earliestFirst(
    (seed) => (enabled, count) => stubborn().containing(enabled, count, [seed]),
    (enabled, count) => stubborn().smallest(enabled, count),
  );
  let [states, spins] = [0, false];
  let cut: string | undefined;
  const ended = await withinBudget(async () => {
    const search = new Exploration(system, {
      budget,
      select: reduces ? select : undefined,
      keep: "graph",
      visit: (_, enabledCount) => {
        states++;
        budget.afford(termBytes());
        if (simulation.isSettled()) return (record(), "skip");
        if (enabledCount === 0) record();
        if (enabledCount === 0) cut ??= simulation.cutShort();
        return "expand";
      },
    });
    await runFairly(search, () => undefined, budget);
    for (const [state] of terminalLoops(search.graph)) {
      search.enter(state);
      record();
      spins = true;
    }
  });
  const stopped = ended ?? (cut === undefined ? undefined : new OutOfBudget("bound", cut));
  return { outcomes: [...outcomes.values()], states, spins, stopped };
}

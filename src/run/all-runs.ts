import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import type { History, TrackedEvent } from "../core/history.js";
import { outlineOf } from "../explain/causality/outline.js";
import { ColouredDependencies } from "../net/coloured/dependencies.js";
import { earliestFirst } from "../search/earliest-first.js";
import { Exploration } from "../search/exploration.js";
import { StubbornSets } from "../search/stubborn-sets.js";
import { runFairly, terminalLoops } from "../search/terminal-loops.js";
import { historyOf } from "./net-history.js";
import type { StepOutcome } from "./result.js";
import { RUNS_KEPT, type Explored, type Schedules } from "./runnable.js";
import type { Simulation } from "./simulation.js";
import { Walk } from "./walk.js";

/** The distinct outcomes of all schedules. Stubborn sets leave out orders that cannot matter. */
export async function allRuns(
  simulation: Simulation,
  { reduces, inspect }: Schedules,
  budget: Budget,
): Promise<Explored> {
  const { system } = simulation;
  const outcomes = new Map<string, readonly StepOutcome[]>();
  const witnesses: number[] = [];
  const histories: History[] = [];
  const record = (state: number): void => {
    const outcome = simulation.outcome(system);
    if (!outcomes.has(JSON.stringify(outcome)) && witnesses.length < RUNS_KEPT) witnesses.push(state);
    outcomes.set(JSON.stringify(outcome), outcome);
  };
  let sets: StubbornSets | undefined;
  const stubborn = (): StubbornSets =>
    (sets ??= budget.interruptibly(
      () => new StubbornSets(new ColouredDependencies(system, false, simulation.controlDependencies?.()), [0]),
    ));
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
      visit: (state, enabledCount) => {
        states++;
        budget.check();
        if (simulation.isSettled(system)) return (record(state), "skip");
        if (enabledCount === 0) record(state);
        if (enabledCount === 0) cut ??= simulation.cutShort(system);
        return "expand";
      },
    });
    await runFairly(search, () => undefined, budget);
    for (const [state] of terminalLoops(search.graph)) {
      search.enter(state);
      record(state);
      spins = true;
    }
    for (const state of witnesses) {
      const walk = new Walk(simulation);
      for (const label of search.pathTo(state))
        if (!walk.take(label)) throw new Error(`The run does not replay at step ${walk.path.length + 1}.`);
      const history = historyOf(walk, budget);
      const isKept = ({ isMinor, alternatives, accesses }: TrackedEvent): boolean =>
        !isMinor || alternatives.length + accesses.length > 0;
      histories.push(outlineOf(history, (event) => isKept(history.events[event])));
      await inspect(history);
    }
  });
  const stopped = ended ?? (cut === undefined ? undefined : new OutOfBudget("bound", cut));
  const notes = [...(spins ? ["A schedule loops for ever without letting time pass."] : []), ...simulation.notes];
  return { outcomes: [...outcomes.values()], histories, states, notes, stopped };
}

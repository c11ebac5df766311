import type { Budget, OutOfBudget } from "../core/budget.js";
import type { History } from "../core/history.js";
import type { Replay } from "../explain/causality/other-order.js";
import type { Ending } from "./result.js";

/** Events that are kept of a run that is cut short. */
export const EVENTS_KEPT = 5_000;
/** Outcomes whose runs are kept, and compared for conflicts. */
export const RUNS_KEPT = 24;

export interface Played extends Ending {
  readonly history: History;
  /** Whether an event of the history is listed. All are, by default. */
  readonly isShown?: (event: number) => boolean;
  /** The history is only the beginning of the run. */
  readonly isPartial: boolean;
  readonly steps: number;
  readonly notes: readonly string[];
  readonly stopped?: OutOfBudget;
  /** Starts the program again, with a rank for each event of the history. */
  replay(ranks: Int32Array): Replay<Ending>;
}

export interface Explored {
  readonly outcomes: readonly Ending["outcome"][];
  /** A run for each of the first outcomes. */
  readonly histories: readonly History[];
  readonly states: number;
  readonly notes: readonly string[];
  readonly stopped?: OutOfBudget;
}

export interface Schedules {
  /** False tries every order of the steps. */
  readonly reduces: boolean;
  /** Is called with runs that were explored. */
  inspect(history: History): Promise<void>;
}

/** A program with its scenario. Causes, races and conflicts are worked out from this alone, whatever the language. */
export interface Runnable {
  /** Without a seed, the schedule is fair and goes by the order of the text. */
  play(seed: number | undefined, budget: Budget): Promise<Played>;
  explore(schedules: Schedules, budget: Budget): Promise<Explored>;
}

import type { Budget } from "../../core/budget.js";
import type { TransitionSystem } from "../../core/transition-system.js";
import type { Proposition } from "../../logic/temporal.js";
import type { Selector } from "../exploration.js";

/** All that CTL and LTL know of a model: its system, and atoms that are any function of the current state. */
export interface ObservedSystem {
  readonly system: TransitionSystem;
  readonly atoms: number;
  holds(atom: number): boolean;
  /**
   * A selector that keeps, for each path that stays in `hold` until it meets `goal`, one of the same length to the same
   * state that does so too. It chooses every group in a state that meets `goal`.
   */
  towards?(goal: Proposition, hold: Proposition): Selector | undefined;
  /** A measure of how far the current state is from the goal. It guides, and proves nothing. */
  distanceTo?(goal: Proposition): () => number;
}

/** Work that yields every millisecond or so, so that its caller can mind the clock and take turns. */
export type Steps<Result> = Generator<void, Result>;

/** Does work of a limited effort in one go. */
export function completed<Result>(steps: Steps<Result>, budget: Budget): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
    budget.check();
  }
}

/** Steps and states handled between two yields. */
export const WORK_A_TURN = 2048;

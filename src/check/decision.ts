import type { OutOfBudget } from "../core/budget.js";
import type { Verdict } from "../core/verdict.js";
import type { Fault } from "../explain/fault.js";

/** What deciding a property of a net gave, before it is put in words. */
export interface Decision {
  readonly verdict: Verdict;
  readonly faults: readonly Fault[];
  readonly deadTransitions?: readonly number[];
  /** The verdict stands, but the search for further faults was cut short. */
  readonly mayHideFaults?: boolean;
  /** Why the verdict is `unknown`. */
  readonly stopped?: OutOfBudget;
}

export function undecided(stopped: OutOfBudget): Decision {
  return { verdict: "unknown", faults: [], stopped };
}

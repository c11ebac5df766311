import { unique } from "../core/arrays.js";
import type { OutOfBudget } from "../core/budget.js";
import type { Verdict } from "../core/verdict.js";
import { listed } from "../core/wording.js";
import type { Fault } from "../explain/fault.js";
import type { NetNode } from "../net/net.js";
import { METHODS, type Method } from "../query/portfolio/attempt.js";
import type { CheckResult } from "./result.js";

/** What deciding a property of a net gave, before it is put in words. */
export interface Decision {
  readonly verdict: Verdict;
  readonly faults: readonly Fault[];
  readonly deadTransitions?: readonly number[];
  /** Transitions as they are drawn, of which no binding can fire. */
  readonly deadNodes?: readonly NetNode[];
  /** What established a verdict that has no witness. */
  readonly proof?: readonly Method[];
  /** The verdict stands, but the search for further faults was cut short. */
  readonly mayHideFaults?: boolean;
  readonly notes?: readonly string[];
  /** Why the verdict is `unknown`. */
  readonly stopped?: OutOfBudget;
}

export function proved(proof: readonly Method[]): Decision {
  return { verdict: "holds", faults: [], proof };
}

export function undecided(stopped: OutOfBudget): Decision {
  return { verdict: "unknown", faults: [], stopped };
}

export function searchProof(isReduced: boolean): Method[] {
  return isReduced ? ["search", "stubborn-sets"] : ["search"];
}

export function proofOf(used: readonly Method[]): NonNullable<CheckResult["proof"]> {
  const methods = unique(used);
  return { methods, message: `Proved by ${listed(methods.map((method) => METHODS[method][1]))}.` };
}

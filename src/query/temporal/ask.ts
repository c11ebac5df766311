import type { Formula } from "../../logic/formula.js";
import type { Asker } from "../portfolio/askers.js";
import type { Tactic } from "../portfolio/attempt.js";
import type { Portfolio } from "../portfolio/portfolio.js";
import { temporalAttempts } from "./attempts.js";
import { askDiagrams } from "./by-diagrams.js";
import type { TemporalOptions } from "./question.js";

export type Logic = "ctl" | "ltl";

export function addTactics<Result>(
  { scheduler }: Portfolio,
  tactics: readonly Tactic<Result>[],
  asker: Asker<Result>,
  key?: number,
  claim = 1,
): void {
  // Together they have the claim of one job.
  const total = tactics.reduce((sum, { share = 1 }) => sum + share, 0);
  for (const tactic of tactics) {
    scheduler.add({
      ...tactic,
      share: ((tactic.share ?? 1) * claim) / total,
      key,
      isWanted: () => asker.isOpen(),
      onResult: (answer: Result) => asker.onAnswer(answer),
    });
  }
}

/** Sets every method of the logic on a simplified formula. */
export function askTemporal(
  portfolio: Portfolio,
  formula: Formula,
  logic: Logic,
  asker: Asker,
  key?: number,
  options?: TemporalOptions,
): void {
  addTactics(portfolio, temporalAttempts(portfolio.structure, formula, logic, options), asker, key);
  if (!options?.fairness?.length) askDiagrams(portfolio, formula, logic, asker, key);
}

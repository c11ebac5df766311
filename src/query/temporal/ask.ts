import type { Formula } from "../../logic/formula.js";
import type { Asker } from "../portfolio/askers.js";
import type { Tactic } from "../portfolio/attempt.js";
import type { Portfolio } from "../portfolio/portfolio.js";
import { holdsInitially } from "../symbolic/ctl.js";
import { temporalAttempts } from "./attempts.js";
import type { TemporalOptions } from "./question.js";

export type Logic = "ctl" | "ltl";

export function addTactics<Result>(
  { scheduler }: Portfolio,
  tactics: readonly Tactic<Result>[],
  asker: Asker<Result>,
  key?: number,
): void {
  for (const tactic of tactics) {
    scheduler.add({
      ...tactic,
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
  if (logic === "ltl") return;
  portfolio.diagrams.use(asker, function* (sets) {
    return { value: yield* holdsInitially(sets, formula), methods: ["decision-diagrams"] as const };
  });
}

import type { Formula } from "../logic/formula.js";
import type { Asker } from "../query/portfolio/askers.js";
import type { Portfolio } from "../query/portfolio/portfolio.js";
import type { Tactic } from "../query/portfolio/attempt.js";
import { temporalAttempts } from "../query/temporal/attempts.js";
import { holdsInitially } from "../query/symbolic/ctl.js";

export type Logic = "ctl" | "ltl";

export function addTactic({ scheduler }: Portfolio, tactic: Tactic, asker: Asker, key?: number): void {
  scheduler.add({ ...tactic, key, isWanted: () => asker.isOpen(), onResult: (answer) => asker.onAnswer(answer) });
}

/** Sets every method of the logic on a simplified formula. */
export function askTemporal(portfolio: Portfolio, formula: Formula, logic: Logic, asker: Asker, key: number): void {
  for (const tactic of temporalAttempts(portfolio.structure, formula, logic)) addTactic(portfolio, tactic, asker, key);
  if (logic === "ltl") return;
  portfolio.diagrams.use(asker, function* (sets) {
    return { value: yield* holdsInitially(sets, formula), methods: ["decision-diagrams"] as const };
  });
}

import type { Formula } from "../logic/formula.js";
import type { Asker } from "../query/portfolio/askers.js";
import type { Portfolio } from "../query/portfolio/portfolio.js";
import { holdsInitially } from "../query/symbolic/ctl.js";

export type Logic = "ctl" | "ltl";

/** Sets every method of the logic on a simplified formula. */
export function askTemporal(portfolio: Portfolio, formula: Formula, logic: Logic, asker: Asker, key: number): void {
  void key;
  if (logic === "ltl") return;
  portfolio.diagrams.use(asker, function* (sets) {
    return { value: yield* holdsInitially(sets, formula), methods: ["decision-diagrams"] as const };
  });
}

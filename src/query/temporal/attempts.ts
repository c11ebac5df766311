import type { Formula } from "../../logic/formula.js";
import type { Structure } from "../../net/structure.js";
import type { Tactic } from "../portfolio/attempt.js";
import { CtlTactics } from "./ctl-tactics.js";
import { firingGoals, HomeTactics } from "./home.js";
import { LtlTactics } from "./ltl-tactics.js";
import type { TemporalOptions } from "./question.js";

/**
 * The tactics for a formula of one logic. They are meant to take turns, and the first answer stands.
 * The first of them is a search that always ends on a bounded net.
 */
export function temporalAttempts(
  structure: Structure,
  formula: Formula,
  logic: "ctl" | "ltl",
  options: TemporalOptions = {},
): Tactic[] {
  return new (logic === "ctl" ? CtlTactics : LtlTactics)(structure, formula, options).all;
}

/** The tactics for the question whether, from every reachable marking, some member of each group can fire. */
export function livenessAttempts(structure: Structure, groups: readonly (readonly number[])[]): Tactic[] {
  return new HomeTactics(structure, firingGoals(groups)).all;
}

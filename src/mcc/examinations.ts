import { unique } from "../core/arrays.js";
import { METHODS, type Method } from "../query/portfolio/attempt.js";

/** Examinations whose questions stand in a file of their name. */
export const FORMULA_EXAMINATIONS = [
  "UpperBounds",
  "ReachabilityCardinality",
  "ReachabilityFireability",
  "CTLCardinality",
  "CTLFireability",
  "LTLCardinality",
  "LTLFireability",
] as const;

/** Examinations of one question, whose id is their name. */
export const GLOBAL_EXAMINATIONS = [
  "ReachabilityDeadlock",
  "OneSafe",
  "QuasiLiveness",
  "Liveness",
  "StableMarking",
] as const;

export const EXAMINATIONS = ["StateSpace", ...GLOBAL_EXAMINATIONS, ...FORMULA_EXAMINATIONS] as const;

export type ExaminationName = (typeof EXAMINATIONS)[number];
export type GlobalExamination = (typeof GLOBAL_EXAMINATIONS)[number];

/** The ids of the four answers of `StateSpace`. */
export const FIGURES = ["STATES", "TRANSITIONS", "MAX_TOKEN_IN_PLACE", "MAX_TOKEN_PER_MARKING"] as const;

export interface ContestAnswer {
  readonly id: string;
  /** A truth value, a bound, or a figure of the state space as a decimal string or "+inf". */
  readonly value: boolean | number | string;
  /** What proved it, in the contest's words. */
  readonly techniques: readonly string[];
}

export function contestAnswer(id: string, value: ContestAnswer["value"], methods: readonly Method[]): ContestAnswer {
  return { id, value, techniques: unique(methods.map((method) => METHODS[method][0])) };
}

/** The line that the contest reads. */
export function contestLine(examination: ExaminationName, { id, value, techniques }: ContestAnswer): string {
  const shown = typeof value === "boolean" ? String(value).toUpperCase() : value;
  return `${examination === "StateSpace" ? "STATE_SPACE" : "FORMULA"} ${id} ${shown} TECHNIQUES ${techniques.join(" ")}`;
}

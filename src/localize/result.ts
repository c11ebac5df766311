import type { StoppedBy, Verdict } from "../core/verdict.js";
import type { PlainValue } from "../solver/smt-model.js";

export const METHODS = ["best", "static-slice", "dynamic-slice", "maxsmt", "error-invariants", "correct-runs"] as const;
export type LocalizeMethod = (typeof METHODS)[number];

export const SLICES = ["data", "full", "relevant"] as const;
export type SliceKind = (typeof SLICES)[number];

/** One clause that the process must meet. */
export interface ContractClause {
  readonly kind: "postcondition" | "precondition" | "guard" | "invariant";
  /** Where the run is when it must hold. */
  readonly line?: number;
  readonly clause: string;
  /** Whose precondition it is. */
  readonly service?: string;
}

export interface CounterexampleStep {
  readonly line: number;
  readonly statement: string;
  /** What it comes to, such as "y = rating1" or "false". */
  readonly outcome: string;
  /** The variables that it sets. */
  readonly values: Readonly<Record<string, PlainValue | null>>;
}

/** A run that breaks a contract. A value of a declared type has a made-up name, such as `restaurant1`. */
export interface Counterexample {
  readonly message: string;
  readonly breaks: ContractClause;
  readonly inputs: Readonly<Record<string, PlainValue | null>>;
  /** The answers of deterministic services on which it rests, such as "isVegan(restaurant1) = true". */
  readonly facts: readonly string[];
  readonly steps: readonly CounterexampleStep[];
}

export interface Candidate {
  readonly line: number;
  readonly statement: string;
  readonly why: string;
  /** What to write in place of the statement. The whole process has been verified with it. */
  readonly repair?: string;
  /** The lines that must change together with this one. */
  readonly together?: readonly number[];
}

/** The lines `after` take the place of the line `before`. */
export interface LineEdit {
  readonly line: number;
  readonly before: string;
  readonly after: readonly string[];
}

/** Edits with which the whole process verifies. */
export interface VerifiedRepair {
  readonly description: string;
  readonly edits: readonly LineEdit[];
}

export interface LocalizeResult {
  readonly model: string;
  readonly verdict: Verdict;
  readonly process?: string;
  readonly method: LocalizeMethod;
  readonly statements: number;
  readonly counterexample?: Counterexample;
  /** Likeliest first. */
  readonly candidates: readonly Candidate[];
  /** Lines that are at fault together, where no single line explains the failure. */
  readonly faultSets?: readonly (readonly number[])[];
  /** Likeliest first. */
  readonly repairs?: readonly VerifiedRepair[];
  /** With the verdict `violated`, the budget ended before all candidates or repairs were found. */
  readonly stoppedBy?: StoppedBy;
  readonly message?: string;
  /** The first clause for which neither a proof nor a counterexample was found. */
  readonly unproved?: ContractClause;
  readonly notes: readonly string[];
  /** The text of the model, if it was asked for. */
  readonly source?: string;
  /** The page that was written. */
  readonly report?: string;
  readonly stats: { readonly seconds: number };
}

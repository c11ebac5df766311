import type { Budget } from "../../core/budget.js";

/** Per method, its name in the Model Checking Contest and its words for people. */
export const METHODS = {
  "initial-marking": ["INITIAL_STATE", "the initial marking"],
  simplification: ["QUERY_REDUCTION", "simplifying the formula"],
  structure: ["TOPOLOGICAL", "the structure of the net"],
  "state-equation": ["STATE_EQUATION", "the state equation"],
  traps: ["TRAPS", "traps and siphons"],
  "exclusive-places": ["TOPOLOGICAL", "places that are never marked together"],
  "structural-reduction": ["STRUCTURAL_REDUCTION", "structural reduction"],
  walk: ["RANDOM_WALK", "a random walk"],
  search: ["EXPLICIT", "a search of the markings"],
  "symbolic-states": ["SMT", "a search of the markings with all the values that the guards allow"],
  "stubborn-sets": ["STUBBORN_SETS", "stubborn sets"],
  "decision-diagrams": ["DECISION_DIAGRAMS", "a decision diagram of all reachable markings"],
} as const satisfies Record<string, readonly [string, string]>;

export type Method = keyof typeof METHODS;

export interface Answer {
  readonly value: boolean;
  /** What proved it. */
  readonly methods: readonly Method[];
  /** A witness or counterexample, as transitions of the net that was asked about. */
  readonly path?: readonly number[];
  /** For an infinite one, the index at which its cycle starts. */
  readonly loop?: number;
}

/** Work that can be paused: it yields every few milliseconds, and returns nothing if it gives up. */
export type Attempt<Result = Answer> = AsyncGenerator<void, Result | undefined>;

/** One way to an answer. */
export interface Tactic<Result = Answer> {
  /** Its claim on time, beside the others; 1 by default. */
  readonly share?: number;
  /** It starts once a job with a share of 1 has had these milliseconds more. */
  readonly delay?: number;
  start(budget: Budget): Attempt<Result>;
}

/** Does an attempt of limited effort in one go. */
export async function finished<Result>(attempt: Attempt<Result>): Promise<Result | undefined> {
  for (;;) {
    const { done, value } = await attempt.next();
    if (done) return value;
  }
}

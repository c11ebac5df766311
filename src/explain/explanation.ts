/** A step takes the first of these that fits. */
export const ROLES = ["cause", "origin", "symptom", "milestone"] as const;
export type Role = (typeof ROLES)[number];

/** By variable. A number that a double cannot hold is text, such as `1/3`. */
export type Values = Readonly<Record<string, boolean | number | string>>;

export interface NamedStep {
  /** The id in the user's file. */
  readonly transition: string;
  /** Given where people know the step by something else than its id. */
  readonly name?: string;
  /** The values that it writes, as far as they matter. */
  readonly values?: Values;
  /** Its direct predecessors, by index in the same list. */
  readonly after: readonly number[];
}

export interface EssentialStep extends NamedStep {
  readonly role: Role;
  /** Its index in the witness. */
  readonly event: number;
  readonly line?: number;
  /** For a decision, the names of the steps that were passed over. */
  readonly instead?: readonly string[];
}

/** The reductions in the order in which they drop steps, and what is left. */
export const STAGES = ["unrelated", "obvious", "spurious", "essential"] as const;
export type Stage = (typeof STAGES)[number];

export interface WitnessStep extends NamedStep {
  readonly stage: Stage;
}

export interface Explanation {
  /** The essential path, in an order that can happen. */
  readonly steps: readonly EssentialStep[];
  /** The causes bring the finding about whatever else is decided, and none of them can be spared. */
  readonly forced: boolean;
  /** On request, every step of the witness, with the reduction that dropped it. */
  readonly run?: readonly WitnessStep[];
}

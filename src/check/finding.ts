import type { Explanation, Values } from "../explain/explanation.js";
import type { Repair } from "./repair-edits.js";

export type FindingKind =
  | "deadlock"
  | "lack-of-synchronization"
  | "improper-completion"
  | "livelock"
  | "unbounded"
  | "dead-transition"
  | "interference"
  | "orphan-message"
  | "unbounded-queue"
  | "uncaught-fault"
  | "missing-reply"
  | "missing-request"
  | "conflicting-receive"
  | "conflicting-request"
  | "goal";

/** One distinct fault, or the witness of a formula, in the ids and names of the user's file. */
export interface Finding {
  readonly kind: FindingKind;
  readonly message: string;
  /** The ids involved. The first is where it shows. */
  readonly elements: readonly string[];
  /** Transitions that fire in this order from the initial marking. A dead transition has none. */
  readonly witness?: readonly string[];
  /** In a coloured net, each step of the witness with its binding, by its id in the unfolding. */
  readonly bindings?: readonly string[];
  /** In a data net, the values that each step of the witness writes, and all values at its end. */
  readonly written?: readonly Values[];
  readonly values?: Values;
  /** For an infinite witness, the index at which its cycle starts. */
  readonly loop?: number;
  /** Where the witness ends, without the empty places. */
  readonly marking?: Readonly<Record<string, number>>;
  readonly explanation?: Explanation;
  /** Checked ways to remove it, the best first. Missing if none was found. */
  readonly repairs?: readonly Repair[];
}

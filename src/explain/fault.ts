import type { Predicate } from "../logic/formula.js";
import type { Marking } from "../net/net.js";

/** Whether a marking is a proper end. Its marked places, if given, make that quicker to tell. */
export type FinalTest = (marking: Marking, marked?: Int32Array) => boolean;

interface Witnessed {
  /** Transitions that fire in this order from the initial marking. */
  readonly path: readonly number[];
}

/** Answers questions about the other runs of a net, for a fault that no single marking shows. `limit` is in states. */
export interface Judge {
  /** Whether every fair run without the flagged transitions shows the fault; nothing if the effort does not tell. */
  isForced(forbidden: Uint8Array, limit: number): boolean | undefined;
  /** Whether a run that starts with the path is found to show it. */
  isPossibleAfter(path: readonly number[], limit: number): boolean;
}

/** A run that shows a temporal property. Its maker has replayed, located and worded it. */
interface Behaviour extends Witnessed {
  readonly kind: "behaviour";
  readonly finding: "goal" | "interference";
  readonly message: string;
  readonly elements: readonly string[];
  readonly anchors: readonly number[];
  readonly origin?: number;
  readonly milestones: readonly number[];
  readonly judge: Judge;
}

/** What a search of a net has found, before it is explained. */
export type Fault =
  /** `join` is the transition for which a token waits, if one does. */
  | (Witnessed & { readonly kind: "deadlock"; readonly join?: number; readonly isFinal: FinalTest })
  | (Witnessed & { readonly kind: "lack-of-synchronization"; readonly place: number })
  /** The path ends with tokens to spare beside `final`. */
  | (Witnessed & { readonly kind: "improper-completion"; readonly final: Marking })
  /** From index `loop` on the path is a cycle that cannot be left, or that adds tokens to `places`. */
  | (Witnessed & { readonly kind: "livelock"; readonly loop: number })
  | (Witnessed & { readonly kind: "unbounded"; readonly loop: number; readonly places: readonly number[] })
  | Behaviour
  | (Behaviour & { readonly loop: number })
  /** `claim` says what the marking shows, as a clause such as `the formula is true`. */
  | (Witnessed & { readonly kind: "goal"; readonly predicate: Predicate; readonly claim: string });

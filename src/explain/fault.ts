import type { Predicate } from "../logic/formula.js";
import type { Marking } from "../net/net.js";

interface Witnessed {
  /** Transitions that fire in this order from the initial marking. */
  readonly path: readonly number[];
}

/** What a search of a net has found, before it is explained. */
export type Fault =
  /** `join` is the transition for which a token waits, if one does. */
  | (Witnessed & { readonly kind: "deadlock"; readonly join?: number; readonly isFinal: (marking: Marking) => boolean })
  | (Witnessed & { readonly kind: "lack-of-synchronization"; readonly place: number })
  /** The path ends with tokens to spare beside `final`. */
  | (Witnessed & { readonly kind: "improper-completion"; readonly final: Marking })
  /** From index `loop` on the path is a cycle that cannot be left, or that adds tokens to `places`. */
  | (Witnessed & { readonly kind: "livelock"; readonly loop: number })
  | (Witnessed & { readonly kind: "unbounded"; readonly loop: number; readonly places: readonly number[] })
  /** `claim` says what the marking shows, as a clause such as `the formula is true`. */
  | (Witnessed & { readonly kind: "goal"; readonly predicate: Predicate; readonly claim: string });

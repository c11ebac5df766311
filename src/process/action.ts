import type { ColouredNet } from "../net/coloured/coloured-net.js";
import type { Expression } from "./expression.js";
import type { BasicActivity } from "./tree.js";

/** The variable that tells whether the run has failed. A guard writes true, or nil if it fails. */
export const E = 0;

/**
 * What a transition of a process's net does. Its `reads` are the variables in its expressions, whose names are those
 * of the net's variables. Calls do not nest, and a condition has no `not`, `and` or `or` at its top.
 */
export type Action =
  /** These write their `targets`. */
  | BasicActivity
  /** Writes the process's parameters. */
  | { readonly kind: "start" }
  /** Only moves control tokens. */
  | { readonly kind: "route" }
  /** Is enabled if the condition has this outcome. Its twin with the other outcome has the same input place. */
  | { readonly kind: "branch"; readonly condition: Expression; readonly outcome: boolean }
  /** Writes `E`: nil unless the condition has this outcome. */
  | { readonly kind: "guard"; readonly condition: Expression; readonly outcome: boolean }
  /** Reads and writes the set of items that a `foreach` has left, and writes the item taken from it. */
  | { readonly kind: "next" }
  /** Reads that set, and is enabled if it is empty. */
  | { readonly kind: "exhausted" };

export type ProcessNet<OwnAction = never> = ColouredNet<Action | OwnAction>;

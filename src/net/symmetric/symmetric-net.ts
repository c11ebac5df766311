import type { Arc, NetNode, Transition } from "../net.js";
import type { Sort } from "./sorts.js";
import type { Bag, Scalar } from "./terms.js";

export interface SymmetricPlace extends NetNode {
  readonly sort: Sort;
  readonly tokens: Bag;
}

export interface Variable {
  readonly name: string;
  readonly sort: Sort;
}

/** Only a place of one colour has inhibitor or reset arcs. */
export interface SymmetricArc {
  readonly kind: Arc["kind"];
  readonly place: number;
  readonly bag: Bag;
}

export interface SymmetricTransition extends Transition {
  /** Those that its guard and arcs use. Their parts fill the slots of a binding in this order. */
  readonly variables: readonly Variable[];
  readonly guard: Scalar;
  readonly arcs: readonly SymmetricArc[];
}

/** A coloured net over finite sorts, as in ISO/IEC 15909. */
export interface SymmetricNet {
  readonly places: readonly SymmetricPlace[];
  readonly transitions: readonly SymmetricTransition[];
}

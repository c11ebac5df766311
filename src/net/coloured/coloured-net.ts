import type { Origin } from "../../core/origin.js";
import type { Term } from "../../logic/term.js";
import type { Net } from "../net.js";

/** A coloured place. It always holds one token, whose colour is a term: a value, a queue of messages, a clock. */
export interface Variable {
  readonly name: string;
  readonly origin: Origin;
  /** Writing it orders no steps, as for a failure flag at whose first raising every search stops. */
  readonly unordered?: boolean;
}

/** What a transition does to the coloured places. `Action` is for the `Semantics` to read. */
export interface Inscription<Action> {
  readonly action: Action;
  /** The variables on which its bindings depend. */
  readonly reads: readonly number[];
  /** The variables whose tokens it replaces. */
  readonly writes: readonly number[];
}

/** A net of plain tokens for the flow of control, and coloured places for the data. */
export interface ColouredNet<Action> {
  /** The net without its data. It can do all that the coloured net can. */
  readonly skeleton: Net;
  readonly variables: readonly Variable[];
  /** Per transition of the skeleton. */
  readonly inscriptions: readonly Inscription<Action>[];
  /** The only transitions that may race for a variable with a concurrent one. If this is not given, all may. */
  readonly racing?: ReadonlySet<number>;
}

/** One way for a transition to fire: the new value of each variable in its `writes`. */
export type Binding = readonly Term[];

export const BLOCKED: readonly Binding[] = [];
/** The bindings of an enabled transition that writes nothing. */
export const PASSES: readonly Binding[] = [[]];

/** Gives the actions a meaning. One net has several: a diagnosis, a simulation, a symbolic search. */
export interface Semantics {
  /** Per variable, its first value. */
  readonly initial: ArrayLike<Term>;
  /**
   * The ways in which a transition whose control tokens are there can fire, in a fixed order; none blocks it.
   * They may depend only on the `values` of its `reads`.
   */
  bindings(transition: number, values: Int32Array): readonly Binding[];
}

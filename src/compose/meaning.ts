import type { Term, Terms } from "../logic/term.js";
import type { Binding, Variable } from "../net/coloured/coloured-net.js";
import type { Expression } from "../process/expression.js";

/** One way in which the data lets a transition fire. */
export interface DataStep {
  /** The new value of each variable that its inscription writes, then of each shared one if it is `sharing`. */
  readonly written: Binding;
  /** The values of the message that it sends. */
  readonly sent?: readonly Term[];
  /** The values may rule this step out, so a run with it proves nothing. */
  readonly guessed?: boolean;
}

/** A condition in a property, on the values of the net's variables. */
export interface DataAtom {
  readonly reads: readonly number[];
  /** Undefined if the values do not tell. */
  valueIn(values: Int32Array): boolean | undefined;
}

/** Gives conditions, assignments, service calls and payloads their meaning. Queues and time are not its concern. */
export interface Meaning {
  readonly terms: Terms;
  /** Coloured places of its own, such as what is known so far. They are numbered after the composition's. */
  readonly shared?: readonly Variable[];
  /** Whether a transition reads and writes the shared places. All that do are taken to race. */
  sharing?(transition: number): boolean;
  /** The first value of each variable of the composition, then of each shared one. */
  readonly initial: readonly Term[];
  /** The ways to fire, in a fixed order. `received` are the values of the message that it takes. */
  steps(transition: number, values: Int32Array, received: readonly Term[]): readonly DataStep[];
  /** In `condition`, a variable has its name in the net, such as `Loan.amount`. */
  atom(condition: Expression): DataAtom;
  /** A value for people, or undefined if nothing is known of it. */
  show(value: Term): string | undefined;
}

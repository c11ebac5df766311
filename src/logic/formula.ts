import { sum } from "../core/arrays.js";

/** One summand of a token count. Places and transitions are indices into the net. */
export interface Summand {
  readonly place: number;
  readonly factor: number;
}

/** Every comparison is kept as `sum ≤ bound`. */
export interface AtMost {
  readonly op: "atMost";
  readonly sum: readonly Summand[];
  readonly bound: number;
}

export type Atom =
  | { readonly op: "constant"; readonly value: boolean }
  | AtMost
  /** Any of the transitions is enabled. */
  | { readonly op: "fireable"; readonly transitions: readonly number[] }
  | { readonly op: "deadlock" };

/** A statement about one marking. */
export type Predicate =
  | Atom
  | { readonly op: "not"; readonly operand: Predicate }
  | { readonly op: "and" | "or"; readonly operands: readonly Predicate[] };

/** CTL*: `EF p` is `{op: "E", operand: {op: "F", operand: p}}`. */
export type Formula =
  | Atom
  | { readonly op: "not" | "A" | "E" | "X" | "F" | "G"; readonly operand: Formula }
  | { readonly op: "and" | "or"; readonly operands: readonly Formula[] }
  | { readonly op: "U" | "R"; readonly left: Formula; readonly right: Formula };

export function isPredicate(formula: Formula): formula is Predicate {
  if ("operands" in formula) return formula.operands.every(isPredicate);
  if ("operand" in formula) return formula.op === "not" && isPredicate(formula.operand);
  return !("left" in formula);
}

export function atLeast(place: number, tokens: number): AtMost {
  return { op: "atMost", sum: [{ place, factor: -1 }], bound: -tokens };
}

function covering(marking: ArrayLike<number>): Predicate[] {
  return Array.from(marking).flatMap((tokens, place) => (tokens > 0 ? [atLeast(place, tokens)] : []));
}

function noMoreTokensThan(marking: ArrayLike<number>): AtMost {
  const counts = Array.from(marking);
  return {
    op: "atMost",
    sum: counts.map((_, place) => ({ place, factor: 1 })),
    bound: sum(counts),
  };
}

export function exactly(marking: ArrayLike<number>): Predicate {
  return { op: "and", operands: [...covering(marking), noMoreTokensThan(marking)] };
}

export function strictlyCovering(marking: ArrayLike<number>): Predicate {
  return { op: "and", operands: [...covering(marking), { op: "not", operand: noMoreTokensThan(marking) }] };
}

export function deadWith(predicate: Predicate): Predicate {
  return { op: "and", operands: [{ op: "deadlock" }, predicate] };
}

/** Whether the predicate says outright that nothing is enabled. */
export function needsDeadlock(predicate: Predicate): boolean {
  return predicate.op === "deadlock" || (predicate.op === "and" && predicate.operands.some(needsDeadlock));
}

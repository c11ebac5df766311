import { isPredicate, type Formula, type Predicate } from "./formula.js";

/** `EF predicate`, or its negation. */
export interface Reachability {
  readonly predicate: Predicate;
  readonly isWanted: boolean;
}

/** What stands below these operators, if the formula starts with them. */
export function under(formula: Formula, ...operators: string[]): Formula | undefined {
  let inner = formula;
  for (const op of operators) {
    if (inner.op !== op || !("operand" in inner)) return undefined;
    inner = inner.operand;
  }
  return inner;
}

export function asReachability(formula: Formula): Reachability | undefined {
  const negated = formula.op === "not" ? asReachability(formula.operand) : undefined;
  if (negated !== undefined) return { ...negated, isWanted: !negated.isWanted };
  const wanted = under(formula, "E", "F");
  if (wanted !== undefined && isPredicate(wanted)) return { predicate: wanted, isWanted: true };
  const invariant = under(formula, "A", "G") ?? under(formula, "G");
  if (invariant !== undefined && isPredicate(invariant))
    return { predicate: { op: "not", operand: invariant }, isWanted: false };
  return undefined;
}

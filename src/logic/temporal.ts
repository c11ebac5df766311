import type { Formula } from "./formula.js";

/** A statement about one state, over numbered atoms whose meaning only the system knows. */
export type Proposition =
  | { readonly op: "constant"; readonly value: boolean }
  | { readonly op: "atom"; readonly atom: number }
  | { readonly op: "not"; readonly operand: Proposition }
  | { readonly op: "and" | "or"; readonly operands: readonly Proposition[] };

/** CTL* over numbered atoms. It has the shape of a `Formula`. */
export type Temporal =
  | { readonly op: "constant"; readonly value: boolean }
  | { readonly op: "atom"; readonly atom: number }
  | { readonly op: "not" | "A" | "E" | "X" | "F" | "G"; readonly operand: Temporal }
  | { readonly op: "and" | "or"; readonly operands: readonly Temporal[] }
  | { readonly op: "U" | "R"; readonly left: Temporal; readonly right: Temporal };

export function partsOf(formula: Temporal): readonly Temporal[];
export function partsOf(formula: Formula): readonly Formula[];
export function partsOf(formula: Temporal | Formula): readonly (Temporal | Formula)[] {
  if ("operands" in formula) return formula.operands;
  if ("operand" in formula) return [formula.operand];
  return "left" in formula ? [formula.left, formula.right] : [];
}

function isPathOperator({ op }: Temporal): boolean {
  return op === "X" || op === "F" || op === "G" || op === "U" || op === "R";
}

/** The formula below its leading negations, and whether their number is odd. */
export function withoutNegations(formula: Temporal): [Temporal, boolean] {
  let inner = formula;
  let isNegated = false;
  for (; inner.op === "not"; isNegated = !isNegated) inner = inner.operand;
  return [inner, isNegated];
}

/** Whether each of X, F, G, U and R has an A or E of its own. */
export function isCtl(formula: Temporal): boolean {
  if (formula.op !== "A" && formula.op !== "E") return !isPathOperator(formula) && partsOf(formula).every(isCtl);
  const [path] = withoutNegations(formula.operand);
  return isPathOperator(path) ? partsOf(path).every(isCtl) : isCtl(path);
}

export function mentions(formula: Temporal | Formula, ...operators: Temporal["op"][]): boolean {
  return (
    operators.includes(formula.op as Temporal["op"]) ||
    partsOf(formula as Temporal).some((part) => mentions(part, ...operators))
  );
}

/** An LTL formula as a search for a run: the formula has the value `proves` exactly if some run satisfies `sought`. */
export interface RunQuestion {
  readonly sought: Temporal;
  readonly proves: boolean;
}

/** Nothing if the formula has a path quantifier anywhere but in front. Without one it speaks of all runs. */
export function asRunQuestion(formula: Temporal): RunQuestion | undefined {
  const [inner, isNegated] = withoutNegations(formula);
  const path = inner.op === "A" || inner.op === "E" ? inner.operand : formula;
  if (mentions(path, "A", "E")) return undefined;
  if (inner.op === "E") return { sought: path, proves: !isNegated };
  return { sought: { op: "not", operand: path }, proves: inner.op === "A" && isNegated };
}

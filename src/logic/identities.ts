/**
 * Rewriting that holds in CTL and in LTL alike, whether a dead marking repeats or has no successor. A formula here is
 * in negation normal form, with conditions as its predicates.
 */
import { constant, joined, negated, type Condition } from "./condition.js";
import { isPredicate, type Formula, type Predicate } from "./formula.js";

type Quantifier = "A" | "E" | undefined;

/** `left U right`, where no `left` means `F right`; or, if `isDual`, `left R right` and `G right`. */
interface Until {
  readonly quantifier: Quantifier;
  readonly isDual: boolean;
  readonly left?: Formula;
  readonly right: Formula;
}

const DUALS = { A: "E", E: "A", F: "G", G: "F", U: "R", R: "U", X: "X", and: "or", or: "and" } as const;

/** The formula with negations pushed inwards, predicates rewritten, and constants and idle operators removed. */
export function withIdentities(formula: Formula, rewrite: (predicate: Predicate) => Condition): Formula {
  const rewritten = (part: Formula, isNegated: boolean, quantifier?: Quantifier): Formula => {
    if (isPredicate(part)) return quantified(quantifier, isNegated ? negated(rewrite(part)) : rewrite(part));
    if (part.op === "not") return rewritten(part.operand, !isNegated, quantifier);
    const op = isNegated ? DUALS[part.op] : part.op;
    const inner = (operand: Formula): Formula => rewritten(operand, isNegated);
    if ("operands" in part) return quantified(quantifier, junction(op as "and" | "or", part.operands.map(inner)));
    if ("left" in part)
      return until({ quantifier, isDual: op === "R", left: inner(part.left), right: inner(part.right) });
    if (op === "A" || op === "E") return rewritten(part.operand, isNegated, op);
    if (op === "X") return next(quantifier, inner(part.operand));
    return until({ quantifier, isDual: op === "G", right: inner(part.operand) });
  };
  return rewritten(formula, false);
}

/** The same value in one marking, by what `holds` says of it. The formula must come from `withIdentities`. */
export function settledAtStart(formula: Formula, holds: (predicate: Predicate) => boolean): Formula {
  const settled = (part: Formula): Formula => settledAtStart(part, holds);
  if (isPredicate(formula)) return constant(holds(formula));
  if ("operands" in formula) return junction(formula.op, formula.operands.map(settled));
  const parts = asUntil(formula);
  if (parts === undefined) {
    return formula.op === "A" || formula.op === "E" ? quantified(formula.op, settled(formula.operand)) : formula;
  }
  const { quantifier, isDual, left, right } = parts;
  const now = settled(right);
  const isAtOnce = is(now, !isDual) || (left !== undefined && is(settled(left), isDual));
  return isAtOnce ? quantified(quantifier, now) : formula;
}

function is(formula: Formula, value: boolean): boolean {
  return formula.op === "constant" && formula.value === value;
}

/** It speaks of a marking, not of a run. */
function isStateFormula(formula: Formula): boolean {
  if ("operands" in formula) return formula.operands.every(isStateFormula);
  return formula.op === "A" || formula.op === "E" || isPredicate(formula);
}

function quantified(quantifier: Quantifier, operand: Formula): Formula {
  return quantifier === undefined || isStateFormula(operand) ? operand : { op: quantifier, operand };
}

function junction(op: "and" | "or", parts: readonly Formula[]): Formula {
  const flat = parts.flatMap((part) => (part.op === op && !isPredicate(part) ? part.operands : [part]));
  const condition = joined(op, flat.filter(isPredicate) as Condition[]);
  const temporal = flat.filter((part) => !isPredicate(part));
  if (temporal.length === 0 || is(condition, op === "or")) return condition;
  const operands = condition.op === "constant" ? temporal : [condition, ...temporal];
  return operands.length === 1 ? operands[0] : { op, operands };
}

/** In CTL, `EX true` and `AX false` ask whether the marking is dead, so they stay. */
function next(quantifier: Quantifier, operand: Formula): Formula {
  if (operand.op === "constant" && quantifier !== (operand.value ? "E" : "A")) return operand;
  return quantified(quantifier, { op: "X", operand });
}

function asUntil(formula: Formula): Until | undefined {
  const quantifier = formula.op === "A" || formula.op === "E" ? formula.op : undefined;
  const path = quantifier !== undefined && "operand" in formula ? formula.operand : formula;
  if ("left" in path) return { quantifier, isDual: path.op === "R", left: path.left, right: path.right };
  return path.op === "F" || path.op === "G" ? { quantifier, isDual: path.op === "G", right: path.operand } : undefined;
}

/** The comments name the identities of `U` and `F`; those of `R` and `G` are their mirror images. */
function until(parts: Until): Formula {
  const { quantifier, isDual, left, right } = parts;
  if (right.op === "constant" || (left !== undefined && is(left, isDual))) return quantified(quantifier, right);
  if (left?.op === "constant") return until({ quantifier, isDual, right });
  const easier = isDual ? "A" : "E";
  const inner = asUntil(right);
  if (inner?.isDual === isDual) {
    const isLinear = inner.quantifier === undefined;
    // a U F b = F b, E(a U EF b) = A(a U EF b) = EF b, and A(a U AF b) = AF b.
    if (inner.left === undefined && (isLinear || inner.quantifier === easier || inner.quantifier === quantifier)) {
      return quantified(quantifier, right);
    }
    // F(a U b) = F b, EF E(a U b) = EF A(a U b) = EF b, and AF A(a U b) = AF b.
    if (left === undefined && (isLinear || quantifier === easier || inner.quantifier === quantifier)) {
      return until({ quantifier, isDual, right: inner.right });
    }
  }
  if (left === undefined && quantifier === easier && right.op === (isDual ? "and" : "or") && !isPredicate(right)) {
    // EF(a or EF b) = EF a or EF b.
    const { op, operands } = right as Extract<Formula, { operands: unknown }>;
    if (operands.every(isStateFormula))
      return junction(
        op,
        operands.map((operand) => until({ quantifier, isDual, right: operand })),
      );
  }
  const path: Formula =
    left === undefined ? { op: isDual ? "G" : "F", operand: right } : { op: isDual ? "R" : "U", left, right };
  return quantified(quantifier, path);
}

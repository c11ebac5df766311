import { cached } from "../../core/arrays.js";
import { errorIn } from "../../core/errors.js";
import { partsOf, type Temporal } from "../../logic/temporal.js";
import { negation, showExpression, type Expression } from "../../process/expression.js";
import type { Atom, Vocabulary } from "./atoms.js";

/** `implies` and `iff` in terms of `and`, `or` and `not`. */
export function withoutArrow(expression: Expression): Expression {
  if (expression.kind !== "binary") return expression;
  const { operator, left, right } = expression;
  if (operator === "implies") return { ...expression, operator: "or", left: negation(left) };
  if (operator !== "iff") return expression;
  const forth = { ...expression, operator: "implies" } as const;
  return { ...expression, operator: "and", left: forth, right: { ...forth, left: right, right: left } };
}

/** Turns formulas into ones over numbered atoms. Conditions on values that stand side by side become one atom. */
export class LtlWriter {
  readonly atoms: Atom[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(private readonly vocabulary: Vocabulary) {}

  atom(atom: Atom): Temporal {
    const key = atom.kind === "data" ? `${atom.helps} ${showExpression(atom.condition)}` : JSON.stringify(atom);
    return { op: "atom", atom: cached(this.numbers, key, () => this.atoms.push(atom) - 1) };
  }

  /** @param helps The value of the formula that favours the run being sought. */
  write(formula: Expression, helps: boolean): Temporal {
    const { vocabulary } = this;
    if (formula.kind === "literal" && typeof formula.value === "boolean")
      return { op: "constant", value: formula.value };
    if (vocabulary.isData(formula)) return this.atom({ kind: "data", condition: vocabulary.qualified(formula), helps });
    const step = vocabulary.stepAtom(formula);
    if (step !== undefined) return this.atom(step);
    const expression = withoutArrow(formula);
    if (expression.kind === "unary") {
      const { operator: op, operand } = expression;
      if (op === "not") return { op, operand: this.write(operand, !helps) };
      if (op === "G" || op === "F" || op === "X") return { op, operand: this.write(operand, helps) };
    }
    if (expression.kind === "binary") {
      const { operator: op, left, right } = expression;
      if (op === "U" || op === "R") return { op, left: this.write(left, helps), right: this.write(right, helps) };
      if (op === "and" || op === "or") {
        const parts = this.operandsUnder(op, expression, true);
        const [first, ...more] = parts.filter((part) => vocabulary.isData(part));
        const data = first && more.reduce((all, one) => ({ ...expression, left: all, right: one }), first);
        const merged = [...parts.filter((part) => !vocabulary.isData(part)), ...(data ? [data] : [])];
        return { op, operands: merged.map((part) => this.write(part, helps)) };
      }
    }
    throw errorIn(formula, `"${showExpression(formula)}" is not a statement about a state or a run.`);
  }

  /** The operands of a chain of one connective, looking through negations. */
  private operandsUnder(connective: "and" | "or", formula: Expression, isPositive: boolean): Expression[] {
    const expression = this.vocabulary.isData(formula) ? undefined : withoutArrow(formula);
    if (expression?.kind === "unary" && expression.operator === "not")
      return this.operandsUnder(connective, expression.operand, !isPositive);
    const wanted = isPositive === (connective === "and") ? "and" : "or";
    if (expression?.kind !== "binary" || expression.operator !== wanted)
      return [isPositive ? formula : negation(formula)];
    return [expression.left, expression.right].flatMap((side) => this.operandsUnder(connective, side, isPositive));
  }
}

/**
 * Whether it makes no difference how many steps that the formula does not name come between those that it does.
 * An event holds for one state only, so it must stand where the states without it are passed over.
 */
export function ignoresOtherSteps(formula: Temporal, atoms: readonly Atom[]): boolean {
  const isEvent = (part: Temporal): boolean => part.op === "atom" && atoms[part.atom].kind === "event";
  const isConnective = ({ op }: Temporal): boolean => op === "not" || op === "and" || op === "or";
  const hasEvent = (part: Temporal): boolean => isEvent(part) || (isConnective(part) && partsOf(part).some(hasEvent));
  const between = (part: Temporal): boolean | undefined => {
    if (isEvent(part)) return false;
    if (!isConnective(part)) return part.op === "constant" ? part.value : undefined;
    const values = partsOf(part).map(between);
    if (part.op === "not") return values[0] === undefined ? undefined : !values[0];
    const decisive = part.op === "or";
    return values.includes(decisive) ? decisive : values.includes(undefined) ? undefined : !decisive;
  };
  const isPassedOver = (part: Temporal, value: boolean): boolean => !hasEvent(part) || between(part) === value;
  if (formula.op === "X" || !partsOf(formula).every((part) => ignoresOtherSteps(part, atoms))) return false;
  if (formula.op === "G" || formula.op === "F") return isPassedOver(formula.operand, formula.op === "G");
  if (!("left" in formula)) return true;
  const { left, right, op } = formula;
  // From an event's state, "not e U p" could reach p in the next state whether or not that is another event's.
  return hasEvent(left) && !hasEvent(right) ? false : isPassedOver(left, op === "U") && isPassedOver(right, op !== "U");
}

import { unique } from "../core/arrays.js";
import type { Value } from "../core/trace.js";
import { FALSE, NIL, TRUE, type Constant, type Term, type Terms } from "../logic/term.js";
import { freeVariables, operandsOf, showExpression, type Expression } from "./expression.js";

/** Gives an expression's value from those of the variables: concrete if it can be worked out, else a term for it. */
export type Evaluator = (values: ArrayLike<Term>, terms: Terms) => Term;

/** A longer text stays a term, as does a number that is not exact any more. */
const LONGEST_TEXT = 100_000;

const ON_NUMBERS: Partial<Record<string, (left: number, right: number) => number>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
};
const ON_ORDERED: Partial<Record<string, (left: number | string, right: number | string) => boolean>> = {
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};
const ON_BOOLEANS: Partial<Record<string, (left: boolean, right: boolean) => boolean>> = {
  and: (left, right) => left && right,
  or: (left, right) => left || right,
  implies: (left, right) => !left || right,
  iff: (left, right) => left === right,
};

/** Calls, quantifiers and foreign text stay unknown functions of the values that they use. */
export function compileExpression(expression: Expression, variableOf: (name: string) => number): Evaluator {
  if (expression.kind === "variable") {
    const variable = variableOf(expression.name);
    return (values) => values[variable];
  }
  if (expression.kind === "literal") return (_, terms) => terms.constant(expression.value);
  const parts: readonly Expression[] =
    "body" in expression
      ? freeVariables(expression).map(({ name }) => ({ kind: "variable", name }))
      : operandsOf(expression);
  const operands = parts.map((part) => compileExpression(part, variableOf));
  const combine = combinerOf(expression);
  return (values, terms) => combine(evaluateAll(operands, values, terms), terms);
}

export function evaluateAll(evaluators: readonly Evaluator[], values: ArrayLike<Term>, terms: Terms): Term[] {
  const results: Term[] = [];
  for (let index = 0; index < evaluators.length; index++) results.push(evaluators[index](values, terms));
  return results;
}

/** A logged value as a concrete term. */
export function termOf(value: Value, terms: Terms): Term {
  if (typeof value !== "object" || value === null) return terms.constant(value);
  const parts = Array.isArray(value) ? value : Object.entries(value).flat();
  const args = parts.map((part: Value) => termOf(part, terms));
  return terms.structure(Array.isArray(value) ? "list" : "record", args);
}

function combinerOf(expression: Expression): (args: Term[], terms: Terms) => Term {
  switch (expression.kind) {
    case "call":
      return (args, terms) => terms.application(expression.name, args);
    case "tuple":
      return (args, terms) => terms.structure("list", args);
    case "set":
      return setOf;
    case "field":
      return ([record], terms) => fieldOf(record, expression.name, terms);
    case "unary":
      return (args, terms) => {
        const value = terms.valueOf(args[0]);
        if (expression.operator === "not" && typeof value === "boolean") return terms.constant(!value);
        if (expression.operator === "-" && typeof value === "number") return terms.constant(0 - value);
        return terms.application(expression.operator, args);
      };
    case "binary":
      return (args, terms) =>
        folded(expression.operator, args[0], args[1], terms) ?? terms.application(expression.operator, args);
    default: {
      const text = showExpression(expression);
      return (args, terms) => terms.application(text, args);
    }
  }
}

function folded(operator: string, left: Term, right: Term, terms: Terms): Term | undefined {
  const isConcrete = terms.isConcrete(left) && terms.isConcrete(right);
  if (operator === "==" || operator === "!=") {
    return left === right || isConcrete ? terms.constant((left === right) === (operator === "==")) : undefined;
  }
  if (!isConcrete) return undefined;
  const constant = onConstants(operator, terms.valueOf(left), terms.valueOf(right));
  if (constant !== undefined) return terms.constant(constant);
  const [these, those] = [itemsOf(left, terms), itemsOf(right, terms)];
  if (operator === "in" && those) return those.includes(left) ? TRUE : FALSE;
  if (!these || !those) return undefined;
  const others = new Set(those);
  if (operator === "subset") return terms.constant(these.every((item) => others.has(item)));
  if (operator === "union") return setOf([...these, ...those], terms);
  if (operator !== "intersect" && operator !== "minus") return undefined;
  const kept = these.filter((item) => others.has(item) === (operator === "intersect"));
  return setOf(kept, terms);
}

function onConstants(operator: string, left?: Constant, right?: Constant): Constant | undefined {
  if (typeof left === "boolean" && typeof right === "boolean") return ON_BOOLEANS[operator]?.(left, right);
  if (typeof left === "string" && typeof right === "string") {
    if (operator !== "+") return ON_ORDERED[operator]?.(left, right);
    return left.length + right.length <= LONGEST_TEXT ? left + right : undefined;
  }
  if (typeof left !== "number" || typeof right !== "number") return undefined;
  const result = ON_NUMBERS[operator]?.(left, right);
  if (result === undefined) return ON_ORDERED[operator]?.(left, right);
  return Math.abs(result) <= Number.MAX_SAFE_INTEGER ? result + 0 : undefined;
}

function setOf(items: readonly Term[], terms: Terms): Term {
  const sorted = unique(items).sort((a, b) => a - b);
  return terms.structure("set", sorted);
}

function itemsOf(term: Term, terms: Terms): readonly Term[] | undefined {
  const node = terms.node(term);
  return node.kind === "structure" && (node.name === "set" || node.name === "list") ? node.args : undefined;
}

function fieldOf(record: Term, name: string, terms: Terms): Term {
  const node = terms.node(record);
  if (node.kind !== "structure" || node.name !== "record") return terms.application(`.${name}`, [record]);
  const at = node.args.findIndex((key, index) => index % 2 === 0 && terms.valueOf(key) === name);
  return at < 0 ? NIL : node.args[at + 1];
}

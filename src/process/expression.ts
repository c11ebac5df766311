import type { Location } from "../core/origin.js";
import type { Constant } from "../logic/term.js";

/** How tightly each operator binds. `U`, `R` and `^` (one interval after another) occur in properties only. */
export const BINARY_PRECEDENCE = {
  iff: 1,
  implies: 2,
  or: 3,
  and: 4,
  U: 5,
  R: 5,
  "^": 6,
  "==": 8,
  "!=": 8,
  "<": 8,
  "<=": 8,
  ">": 8,
  ">=": 8,
  in: 8,
  subset: 8,
  union: 9,
  minus: 9,
  "+": 9,
  "-": 9,
  intersect: 10,
  "*": 10,
  "/": 10,
  "%": 10,
} as const;

/** All but `not` and `-` occur in properties only. */
export const UNARY_PRECEDENCE = { not: 7, G: 7, F: 7, X: 7, throughout: 7, sometime: 7, "-": 11 } as const;

export type BinaryOperator = keyof typeof BINARY_PRECEDENCE;
export type UnaryOperator = keyof typeof UNARY_PRECEDENCE;

export interface Type extends Location {
  /** `Tuple` for several outputs. */
  readonly name: string;
  readonly args: readonly Type[];
}

export interface Name extends Location {
  readonly name: string;
}

export interface Call extends Name {
  readonly kind: "call";
  readonly args: readonly Expression[];
}

export interface Quantifier extends Location {
  readonly kind: "forall" | "exists";
  readonly variable: Name;
  /** It ranges over a set (`x in set`) or a type (`x: Type`). */
  readonly set?: Expression;
  readonly type?: Type;
  readonly body: Expression;
}

export type Expression = Location &
  (
    | { readonly kind: "literal"; readonly value: Constant }
    | { readonly kind: "variable"; readonly name: string }
    | { readonly kind: "field"; readonly operand: Expression; readonly name: string }
    | Call
    | { readonly kind: "unary"; readonly operator: UnaryOperator; readonly operand: Expression }
    | {
        readonly kind: "binary";
        readonly operator: BinaryOperator;
        readonly left: Expression;
        readonly right: Expression;
      }
    | { readonly kind: "set" | "tuple"; readonly items: readonly Expression[] }
    | Quantifier
    | { readonly kind: "duration"; readonly seconds: number }
    /** `[p]`, an instant at which `p` holds, and `[[p]]`, an interval all through which it does. */
    | { readonly kind: "instant" | "interval"; readonly operand: Expression }
    /** Text in another language, such as XPath: a fixed function of the variables in `args`. */
    | { readonly kind: "foreign"; readonly text: string; readonly args: readonly Expression[] }
  );

export function operandsOf(expression: Expression): readonly Expression[] {
  if ("operand" in expression) return [expression.operand];
  if ("left" in expression) return [expression.left, expression.right];
  if ("args" in expression) return expression.args;
  if ("items" in expression) return expression.items;
  if ("body" in expression) return expression.set ? [expression.set, expression.body] : [expression.body];
  return [];
}

/** The expressions and all their parts. */
export function partsIn(expressions: readonly Expression[]): Expression[] {
  const parts = [...expressions];
  for (const part of parts) for (const operand of operandsOf(part)) parts.push(operand);
  return parts;
}

/** The expression with `change` applied to its direct operands, from left to right. */
export function mapOperands(expression: Expression, change: (operand: Expression) => Expression): Expression {
  if ("operand" in expression) return { ...expression, operand: change(expression.operand) };
  if ("left" in expression) return { ...expression, left: change(expression.left), right: change(expression.right) };
  if ("args" in expression) return { ...expression, args: expression.args.map(change) };
  if ("items" in expression) return { ...expression, items: expression.items.map(change) };
  if (!("body" in expression)) return expression;
  return { ...expression, set: expression.set && change(expression.set), body: change(expression.body) };
}

/** Adds each use of a variable that no quantifier in the expression binds. */
export function freeVariables(expression: Expression, into: Name[] = []): Name[] {
  if (expression.kind === "variable") into.push(expression);
  else if ("body" in expression) {
    if (expression.set) freeVariables(expression.set, into);
    for (const use of freeVariables(expression.body)) if (use.name !== expression.variable.name) into.push(use);
  } else for (const operand of operandsOf(expression)) freeVariables(operand, into);
  return into;
}

function showType({ name, args }: Type): string {
  if (args.length === 0) return name;
  return name === "Tuple" ? `(${args.map(showType).join(", ")})` : `${name}<${args.map(showType).join(", ")}>`;
}

export function groupsRightwards(operator: BinaryOperator): boolean {
  return operator === "implies" || operator === "U" || operator === "R";
}

/** The expression as `.proc` text, in brackets if it binds less tightly than `context`. */
export function showExpression(expression: Expression, context = 0): string {
  const list = (items: readonly Expression[]): string => items.map((item) => showExpression(item)).join(", ");
  const within = (precedence: number, text: string): string => (precedence < context ? `(${text})` : text);
  switch (expression.kind) {
    case "literal":
      return JSON.stringify(expression.value);
    case "variable":
      return showName(expression.name);
    case "field":
      return `${showExpression(expression.operand, Infinity)}.${showName(expression.name)}`;
    case "call":
      return `${showName(expression.name)}(${list(expression.args)})`;
    case "unary": {
      const { operator, operand } = expression;
      const precedence = UNARY_PRECEDENCE[operator];
      return within(precedence, `${operator}${operator === "-" ? "" : " "}${showExpression(operand, precedence)}`);
    }
    case "binary": {
      const { operator, left, right } = expression;
      const precedence = BINARY_PRECEDENCE[operator];
      const lean = Number(groupsRightwards(operator));
      const sides = [showExpression(left, precedence + lean), showExpression(right, precedence + 1 - lean)];
      return within(precedence, sides.join(` ${operator} `));
    }
    case "set":
      return `{${list(expression.items)}}`;
    case "tuple":
      return `(${list(expression.items)})`;
    case "forall":
    case "exists": {
      const { kind, variable, set, type, body } = expression;
      const range = set ? ` in ${showExpression(set, 1)}` : `: ${showType(type!)}`;
      return within(0, `${kind} ${showName(variable.name)}${range}: ${showExpression(body)}`);
    }
    case "duration":
      return `${expression.seconds} seconds`;
    case "instant":
      return `[${showExpression(expression.operand)}]`;
    case "interval":
      return `[[${showExpression(expression.operand)}]]`;
    case "foreign":
      return expression.text;
  }
}

function showName(name: string): string {
  return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : `\`${name}\``;
}

export function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  return { kind: "binary", operator, left, right };
}

export function variable(name: string): Expression & { readonly kind: "variable" } {
  return { kind: "variable", name };
}

/** `not operand`, which errors locate at the operand. */
export function negation(operand: Expression): Expression {
  return { kind: "unary", operator: "not", operand, line: operand.line, column: operand.column };
}

/** As `negation`, but it takes a `not` away rather than add a second. */
export function negated(operand: Expression): Expression {
  return operand.kind === "unary" && operand.operator === "not" ? operand.operand : negation(operand);
}

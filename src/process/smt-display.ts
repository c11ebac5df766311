import { Rational } from "../solver/smt-rational.js";
import { isOperation, type SmtTerm, type Unknown } from "../solver/smt-term.js";
import type { BinaryOperator, Expression } from "./expression.js";
import { showSort } from "./smt-expression.js";

/** The function that makes a tuple, and the field that tells whether a value is null. */
export const TUPLE = "(,)";
export const NULL_FIELD = "(null)";

const BINARY = new Map<string, BinaryOperator>([
  ...(["and", "or", "<", "<=", ">", ">=", "+", "-", "*", "/", "union", "subset"] as const).map(
    (same) => [same, same] as const,
  ),
  ["=", "=="],
  ["=>", "implies"],
  ["str.<", "<"],
  ["str.<=", "<="],
  ["str.++", "+"],
  ["mod", "%"],
  ["intersection", "intersect"],
  ["setminus", "minus"],
]);
const OPPOSITES = new Map<string, BinaryOperator>([
  ["==", "!="],
  ["<", ">="],
  ["<=", ">"],
  [">", "<="],
  [">=", "<"],
]);

/** A term as an expression for people. A function whose name starts with a dot is a field. */
export function fromSmt(term: SmtTerm, nameOf: (unknown: Unknown) => string): Expression {
  const args = term.args.map((arg) => fromSmt(arg, nameOf));
  const [first, second] = args;
  if (term.kind === "literal") {
    const { value } = term;
    return value instanceof Rational ? { kind: "foreign", text: String(value), args } : { kind: "literal", value };
  }
  if (term.kind === "unknown") {
    const name = nameOf(term);
    if (name === TUPLE) return { kind: "tuple", items: args };
    if (name === `.${NULL_FIELD}`)
      return { kind: "binary", operator: "==", left: first, right: { kind: "literal", value: null } };
    if (name[0] === ".") return { kind: "field", operand: first, name: name.slice(1) };
    return args.length > 0 ? { kind: "call", name, args } : { kind: "variable", name };
  }
  if (term.kind === "binder") {
    const kind = term.operator === "exists" ? "exists" : "forall";
    return term.bound.reduceRight((body, bound): Expression => {
      return {
        kind,
        variable: { name: nameOf(bound as Unknown) },
        type: { name: showSort(bound.sort), args: [] },
        body,
      };
    }, first);
  }
  const { operator } = term;
  if (operator === "to_real") return first;
  if (operator === "not" && first.kind === "binary" && OPPOSITES.has(first.operator))
    return { ...first, operator: OPPOSITES.get(first.operator)! };
  if (operator === "not" || (operator === "-" && args.length === 1)) return { kind: "unary", operator, operand: first };
  if (operator === "select") return { kind: "binary", operator: "in", left: second, right: first };
  if (operator.startsWith("(as const")) return { kind: "set", items: [] };
  if (operator === "store" && first.kind === "set") return { kind: "set", items: [...first.items, second] };
  // The translation of `%` is the only `ite`.
  if (operator === "ite" && isOperation(term.args[1], "mod")) return second;
  const binary = BINARY.get(operator);
  if (binary === undefined) return { kind: "call", name: operator, args };
  return args.reduce((left, right) => ({ kind: "binary", operator: binary, left, right }));
}

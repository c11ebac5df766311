import { InputError } from "../core/errors.js";
import * as smt from "../solver/smt-term.js";
import type { SmtTerm, Sort } from "../solver/smt-term.js";
import { showExpression, type Expression, type Quantifier, type Type } from "./expression.js";

/** What the names in an expression mean. */
export interface Scope {
  variable(use: Expression & { readonly kind: "variable" }): SmtTerm;
  /** The sorts of a function. Without them it takes its arguments as they are, and gives the sort that is expected. */
  signature?(name: string): { readonly parameters?: readonly Sort[]; readonly result?: Sort } | undefined;
  /** Is asked first about every part, for what only the caller understands, such as `null`, fields and foreign text. */
  special?(expression: Expression, translate: Translate, expected?: Sort): SmtTerm | undefined;
}

export type Translate = (expression: Expression, expected?: Sort) => SmtTerm;

const ON_SETS = { union: smt.union, intersect: smt.intersection, minus: smt.difference, subset: smt.subset };

export function sortOfType(type: Type): Sort {
  if (type.name === "Set" && type.args.length === 1) return smt.setSort(sortOfType(type.args[0]));
  return smt.PLAIN_SORTS.get(type.name) ?? smt.opaqueSort(type.name);
}

export function showSort(sort: Sort): string {
  return sort.kind === "set" ? `Set<${showSort(sort.element)}>` : sort.kind === "opaque" ? sort.name : sort.kind;
}

/**
 * The expression as a term of sort `expected`, if that is given. A call is an uninterpreted function. Throws
 * `InputError` where the sorts do not fit.
 */
export function toSmt(expression: Expression, scope: Scope, expected?: Sort): SmtTerm {
  return fitted(hinted(expression, scope, expected), expression, expected);
}

function fitted(term: SmtTerm, expression: Expression, expected?: Sort): SmtTerm {
  if (expected?.kind === "Real") term = smt.toReal(term);
  if (expected === undefined || expected.text === term.sort.text) return term;
  throw refusal(expression, `has the type ${showSort(term.sort)}, but ${showSort(expected)} is needed here`);
}

/** `hint` is the sort for a part that has none of its own. */
function hinted(expression: Expression, scope: Scope, hint?: Sort): SmtTerm {
  const special = scope.special?.(expression, (part, sort) => toSmt(part, scope, sort), hint);
  if (special !== undefined) return special;
  switch (expression.kind) {
    case "literal": {
      const { value } = expression;
      if (value === null) break;
      return typeof value === "number" ? smt.numeral(value) : smt.literal(value);
    }
    case "duration":
      return smt.numeral(expression.seconds);
    case "variable":
      return scope.variable(expression);
    case "call": {
      const { parameters, result = hint } = scope.signature?.(expression.name) ?? {};
      if (parameters && parameters.length !== expression.args.length) {
        throw refusal(expression, `has ${expression.args.length} arguments, but needs ${parameters.length}`);
      }
      if (result === undefined) throw refusal(expression, "has no known type; declare the service");
      const args = expression.args.map((arg, index) => toSmt(arg, scope, parameters?.[index]));
      return smt.unknown(expression.name, result, args);
    }
    case "set": {
      const { items } = expression;
      const element = hint?.kind === "set" ? hint.element : items[0] && toSmt(items[0], scope).sort;
      if (element === undefined) throw refusal(expression, "has no known type of items");
      const terms = items.map((item) => toSmt(item, scope, element));
      return smt.setOf(element, terms);
    }
    case "unary": {
      if (expression.operator === "not") return smt.not(toSmt(expression.operand, scope, smt.BOOL));
      if (expression.operator !== "-") break;
      const operand = hinted(expression.operand, scope, hint);
      if (!smt.isNumeric(operand.sort)) throw refusal(expression, "needs a number");
      return smt.operation("-", operand.sort, [operand]);
    }
    case "binary":
      return binary(expression, scope, hint);
    case "forall":
    case "exists":
      return quantified(expression, scope);
  }
  throw refusal(expression, "cannot be given to the solver");
}

function binary(expression: Expression & { readonly kind: "binary" }, scope: Scope, hint?: Sort): SmtTerm {
  const { operator, left, right } = expression;
  const truths = (): SmtTerm[] => [toSmt(left, scope, smt.BOOL), toSmt(right, scope, smt.BOOL)];
  const sides = (fits: (sort: Sort) => boolean, sort?: Sort): [SmtTerm, SmtTerm] => {
    const isTurned = lacksSort(left, scope) && !lacksSort(right, scope);
    const first = hinted(isTurned ? right : left, scope, sort);
    let second = hinted(isTurned ? left : right, scope, first.sort);
    if (!fits(first.sort)) throw refusal(expression, `has no meaning for the type ${showSort(first.sort)}`);
    if (!smt.isNumeric(first.sort) || !smt.isNumeric(second.sort)) {
      second = fitted(second, isTurned ? left : right, first.sort);
    }
    return isTurned ? [second, first] : [first, second];
  };
  const isOrdered = (sort: Sort): boolean => smt.isNumeric(sort) || sort.kind === "String";
  switch (operator) {
    case "and":
      return smt.and(truths());
    case "or":
      return smt.or(truths());
    case "implies":
    case "iff": {
      const [first, second] = truths();
      return operator === "iff" ? smt.equal(first, second) : smt.implies(first, second);
    }
    case "==":
      return smt.equal(...sides(() => true));
    case "!=":
      return smt.not(smt.equal(...sides(() => true)));
    case "<":
    case "<=":
    case ">":
    case ">=":
      return smt.compare(operator, ...sides(isOrdered));
    case "+": {
      const terms = sides(isOrdered, hint);
      return terms[0].sort.kind === "String"
        ? smt.operation("str.++", smt.STRING, terms)
        : smt.arithmetic("+", ...terms);
    }
    case "-":
    case "*":
    case "/":
      return smt.arithmetic(operator, ...sides(smt.isNumeric, hint));
    case "%":
      return remainder(toSmt(left, scope, smt.INT), toSmt(right, scope, smt.INT));
    case "in": {
      const element = lacksSort(right, scope) ? toSmt(left, scope).sort : undefined;
      const set = hinted(right, scope, element && smt.setSort(element));
      return smt.member(toSmt(left, scope, elementOf(set, right)), set);
    }
    case "union":
    case "intersect":
    case "minus":
    case "subset":
      return ON_SETS[operator](...sides(({ kind }) => kind === "set", operator === "subset" ? undefined : hint));
    default:
      throw refusal(expression, "cannot be given to the solver");
  }
}

/** It has the sign of `left`, where SMT-LIB's is never negative. */
function remainder(left: SmtTerm, right: SmtTerm): SmtTerm {
  const minus = (term: SmtTerm): SmtTerm => smt.operation("-", smt.INT, [term]);
  const modulo = (term: SmtTerm): SmtTerm => smt.operation("mod", smt.INT, [term, right]);
  return smt.ite(smt.compare(">=", left, smt.numeral(0)), modulo(left), minus(modulo(minus(left))));
}

function quantified(expression: Quantifier & Expression, scope: Scope): SmtTerm {
  const { kind, variable, type, body } = expression;
  const set = expression.set && toSmt(expression.set, scope);
  // The position keeps the name apart from those that the scope's terms use.
  const name = `${variable.name}\0${variable.line}:${variable.column}`;
  const bound = smt.unknown(name, set ? elementOf(set, expression.set!) : sortOfType(type!));
  const inner: Scope = {
    variable: (use) => (use.name === variable.name ? bound : scope.variable(use)),
    signature: (function_) => scope.signature?.(function_),
    special: (part, translate, sort) =>
      part.kind === "variable" && part.name === variable.name ? bound : scope.special?.(part, translate, sort),
  };
  const [range, claim] = [set ? smt.member(bound, set) : smt.TRUE, toSmt(body, inner, smt.BOOL)];
  return smt.bind(kind, [bound], kind === "forall" ? smt.implies(range, claim) : smt.and([range, claim]));
}

function elementOf({ sort }: SmtTerm, source: Expression): Sort {
  if (sort.kind !== "set") throw refusal(source, `has the type ${showSort(sort)}, but a set is needed here`);
  return sort.element;
}

function lacksSort(expression: Expression, scope: Scope): boolean {
  if (expression.kind === "call") return scope.signature?.(expression.name)?.result === undefined;
  if (expression.kind === "literal") return expression.value === null;
  return expression.kind === "foreign" || (expression.kind === "set" && expression.items.length === 0);
}

function refusal(expression: Expression, fault: string): InputError {
  return new InputError(`"${showExpression(expression)}" ${fault}.`, {
    line: expression.line,
    column: expression.column,
  });
}

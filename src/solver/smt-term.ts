import { Rational } from "./smt-rational.js";

/** `text` is the sort in SMT-LIB. Two sorts are the same if their texts are. */
export type Sort = { readonly text: string } & (
  | { readonly kind: "Int" | "Real" | "Bool" | "String" }
  | { readonly kind: "opaque"; readonly name: string }
  | { readonly kind: "set"; readonly element: Sort }
);

export const INT: Sort = { kind: "Int", text: "Int" };
export const REAL: Sort = { kind: "Real", text: "Real" };
export const BOOL: Sort = { kind: "Bool", text: "Bool" };
export const STRING: Sort = { kind: "String", text: "String" };

export const PLAIN_SORTS = new Map([INT, REAL, BOOL, STRING].map((sort) => [sort.text, sort]));

/** A type of which nothing is known but that it has values. */
export const opaqueSort = (name: string): Sort => ({ kind: "opaque", name, text: `$${escaped(name)}` });
export const setSort = (element: Sort): Sort => ({ kind: "set", element, text: `(Array ${element.text} Bool)` });
export const isNumeric = ({ kind }: Sort): boolean => kind === "Int" || kind === "Real";

export type Literal = boolean | string | Rational;

/** `text` is the term in SMT-LIB, and serves as its key. */
export type SmtTerm = { readonly sort: Sort; readonly text: string; readonly args: readonly SmtTerm[] } & (
  | { readonly kind: "literal"; readonly value: Literal }
  /** A constant or an application of an uninterpreted function. `symbol` is `name` as the solver knows it. */
  | { readonly kind: "unknown"; readonly name: string; readonly symbol: string }
  | { readonly kind: "operation"; readonly operator: string }
  /** The only argument is the body. */
  | { readonly kind: "binder"; readonly operator: Binder; readonly bound: readonly SmtTerm[] }
);
export type Unknown = SmtTerm & { readonly kind: "unknown" };
export type Binder = "forall" | "exists" | "lambda";

export const TRUE: SmtTerm = { kind: "literal", value: true, sort: BOOL, text: "true", args: [] };
export const FALSE: SmtTerm = { kind: "literal", value: false, sort: BOOL, text: "false", args: [] };
export const truth = (value: boolean): SmtTerm => (value ? TRUE : FALSE);

/** An `Int` if the value is whole, unless `sort` says otherwise. */
export function numeral(number: number | bigint | Rational, sort?: Sort): SmtTerm {
  const value = number instanceof Rational ? number : Rational.parse(String(number));
  sort ??= value.isWhole ? INT : REAL;
  const { numerator, denominator } = value.abs();
  const size =
    sort.kind === "Int" ? `${numerator}` : value.isWhole ? `${numerator}.0` : `(/ ${numerator}.0 ${denominator}.0)`;
  return { kind: "literal", value, sort, text: value.sign < 0 ? `(- ${size})` : size, args: [] };
}

/** The solver sees UTF-16 units, so it orders strings as JavaScript does. */
export function string(value: string): SmtTerm {
  const body = value.replace(/[^ !#-[\]-~]/g, (unit) => `\\u{${unit.charCodeAt(0).toString(16)}}`);
  return { kind: "literal", value, sort: STRING, text: `"${body}"`, args: [] };
}

export function literal(value: Literal, sort?: Sort): SmtTerm {
  return typeof value === "boolean" ? truth(value) : typeof value === "string" ? string(value) : numeral(value, sort);
}

/** A constant, or an uninterpreted function applied to `args`. Any text can be a name; nothing needs declaring. */
export function unknown(name: string, sort: Sort, args: readonly SmtTerm[] = []): Unknown {
  const symbol = `$${escaped(name)}@${[...args.map((arg) => arg.sort), sort].map(sortCode).join("@")}`;
  return { kind: "unknown", name, symbol, sort, args, text: applied(symbol, args) };
}

/** An SMT-LIB operator as it stands. The functions below check less and fold more. */
export function operation(operator: string, sort: Sort, args: readonly SmtTerm[]): SmtTerm {
  return { kind: "operation", operator, sort, args, text: applied(operator, args) };
}

export function not(term: SmtTerm): SmtTerm {
  if (term.kind === "literal") return truth(!term.value);
  return isOperation(term, "not") ? term.args[0] : operation("not", BOOL, [term]);
}

export const and = (terms: readonly SmtTerm[]): SmtTerm => junction("and", terms);
export const or = (terms: readonly SmtTerm[]): SmtTerm => junction("or", terms);
export const implies = (premise: SmtTerm, conclusion: SmtTerm): SmtTerm => or([not(premise), conclusion]);

export function ite(condition: SmtTerm, then: SmtTerm, otherwise: SmtTerm): SmtTerm {
  const branches = alike(then, otherwise);
  if (condition.kind === "literal") return branches[condition.value ? 0 : 1];
  return then === otherwise ? then : operation("ite", branches[0].sort, [condition, ...branches]);
}

export function equal(left: SmtTerm, right: SmtTerm): SmtTerm {
  const sides = alike(left, right);
  if (left.kind === "literal" && right.kind === "literal") return truth(sides[0].text === sides[1].text);
  return left === right ? TRUE : operation("=", BOOL, sides);
}

/** Orders numbers or strings. */
export function compare(operator: "<" | "<=" | ">" | ">=", left: SmtTerm, right: SmtTerm): SmtTerm {
  if (left.sort.kind !== "String") return operation(operator, BOOL, alike(left, right));
  return operation(`str.<${operator.slice(1)}`, BOOL, operator[0] === "<" ? [left, right] : [right, left]);
}

/** `/` is exact, and gives a `Real`. */
export function arithmetic(operator: "+" | "-" | "*" | "/", left: SmtTerm, right: SmtTerm): SmtTerm {
  const sides = operator === "/" ? [toReal(left), toReal(right)] : alike(left, right);
  return operation(operator, sides[0].sort, sides);
}

export function toReal(term: SmtTerm): SmtTerm {
  if (term.sort.kind !== "Int") return term;
  return term.kind === "literal" ? literal(term.value, REAL) : operation("to_real", REAL, [term]);
}

/** `bound` holds constants made by `unknown`. */
export function bind(operator: Binder, bound: readonly SmtTerm[], body: SmtTerm): SmtTerm {
  if (operator !== "lambda" && (bound.length === 0 || body.kind === "literal")) return body;
  const list = bound.map(({ text, sort }) => `(${text} ${sort.text})`).join(" ");
  const sort = operator === "lambda" ? setSort(bound[0].sort) : BOOL;
  return { kind: "binder", operator, bound, sort, args: [body], text: `(${operator} (${list}) ${body.text})` };
}
export const forall = (bound: readonly SmtTerm[], body: SmtTerm): SmtTerm => bind("forall", bound, body);
export const exists = (bound: readonly SmtTerm[], body: SmtTerm): SmtTerm => bind("exists", bound, body);

export function setOf(element: Sort, items: readonly SmtTerm[]): SmtTerm {
  const sort = setSort(element);
  const empty = operation(`(as const ${sort.text})`, sort, [FALSE]);
  return items.reduce((set, item) => operation("store", sort, [set, item, TRUE]), empty);
}
export const member = (item: SmtTerm, set: SmtTerm): SmtTerm => operation("select", BOOL, [set, item]);
export const union = (left: SmtTerm, right: SmtTerm): SmtTerm => operation("union", left.sort, [left, right]);
export const intersection = (left: SmtTerm, right: SmtTerm): SmtTerm =>
  operation("intersection", left.sort, [left, right]);
export const difference = (left: SmtTerm, right: SmtTerm): SmtTerm => operation("setminus", left.sort, [left, right]);
export const subset = (left: SmtTerm, right: SmtTerm): SmtTerm => operation("subset", BOOL, [left, right]);

export function isOperation(term: SmtTerm, operator: string): boolean {
  return term.kind === "operation" && term.operator === operator;
}

/** The parts of a conjunction; none for `true`. */
export function conjuncts(term: SmtTerm): readonly SmtTerm[] {
  return term === TRUE ? [] : isOperation(term, "and") ? term.args : [term];
}

/** The term with other arguments, of the same sorts. */
export function withArgs(term: SmtTerm, args: readonly SmtTerm[]): SmtTerm {
  if (term.kind === "literal" || args.every((arg, index) => arg === term.args[index])) return term;
  if (term.kind === "unknown") return { ...term, args, text: applied(term.symbol, args) };
  if (term.kind === "binder") return bind(term.operator, term.bound, args[0]);
  if (term.operator === "and" || term.operator === "or") return junction(term.operator, args);
  if (term.operator === "=" && args.length === 2) return equal(args[0], args[1]);
  if (term.operator === "ite") return ite(args[0], args[1], args[2]);
  return term.operator === "not" ? not(args[0]) : operation(term.operator, term.sort, args);
}

/** Replaces free unknowns, innermost first. What `change` gives must not hold a name that the term binds. */
export function substitute(term: SmtTerm, change: (unknown: Unknown) => SmtTerm | undefined): SmtTerm {
  const done = new Map<SmtTerm, SmtTerm>();
  const visit = (part: SmtTerm): SmtTerm => {
    if (part.kind === "binder") {
      const isBound = (free: Unknown): boolean => part.bound.some(({ text }) => text === free.symbol);
      return withArgs(part, [substitute(part.args[0], (free) => (isBound(free) ? undefined : change(free)))]);
    }
    let result = done.get(part);
    if (result !== undefined) return result;
    result = withArgs(part, part.args.map(visit));
    if (result.kind === "unknown" && part.kind === "unknown") result = change(result) ?? result;
    done.set(part, result);
    return result;
  };
  return visit(term);
}

/** The term and all its parts, each once, outermost first. */
export function subterms(term: SmtTerm, enters: (part: SmtTerm) => boolean = () => true): SmtTerm[] {
  const parts = new Set([term]);
  for (const part of parts) if (enters(part)) for (const arg of part.args) parts.add(arg);
  return [...parts];
}

/** One use of each free constant and function, by symbol. */
export function unknownsOf(term: SmtTerm, into = new Map<string, Unknown>()): Map<string, Unknown> {
  const parts = new Set([term]);
  for (const part of parts) {
    if (part.kind === "unknown") into.set(part.symbol, part);
    if (part.kind !== "binder") for (const arg of part.args) parts.add(arg);
    else {
      for (const [symbol, free] of unknownsOf(part.args[0])) {
        if (!part.bound.some(({ text }) => text === symbol)) into.set(symbol, free);
      }
    }
  }
  return into;
}

/** The name that `escaped` was given. */
export function unescaped(text: string): string {
  return text.replace(/%([0-9a-f]+)%/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** Leaves only characters that an SMT-LIB symbol may have, so that no name can be read as anything else. */
function escaped(name: string): string {
  return name.replace(/[^A-Za-z0-9_.]/g, (unit) => `%${unit.charCodeAt(0).toString(16)}%`);
}

function sortCode(sort: Sort): string {
  return sort.kind === "set" ? `*${sortCode(sort.element)}` : sort.text;
}

function applied(head: string, args: readonly SmtTerm[]): string {
  return args.length === 0 ? head : `${args.reduce((text, arg) => `${text} ${arg.text}`, `(${head}`)})`;
}

function alike(left: SmtTerm, right: SmtTerm): SmtTerm[] {
  return left.sort.kind === "Real" || right.sort.kind === "Real" ? [toReal(left), toReal(right)] : [left, right];
}

function junction(operator: "and" | "or", terms: readonly SmtTerm[]): SmtTerm {
  const neutral = truth(operator === "and");
  const parts = new Set(terms.flatMap((term) => (isOperation(term, operator) ? term.args : [term])));
  parts.delete(neutral);
  if (parts.has(not(neutral))) return not(neutral);
  return parts.size > 1 ? operation(operator, BOOL, [...parts]) : ([...parts][0] ?? neutral);
}

import type { Location, Origin } from "../../core/origin.js";
import type { Sort } from "../../solver/smt-term.js";
import { freeVariables, partsIn, showExpression, type Expression } from "../expression.js";

/** Every kind has the same shape, so that analyses and edits need few cases. */
export interface Statement {
  /** Its place in the order of the text. */
  readonly id: number;
  readonly origin: Origin;
  /** An `assign` has a value for each target, or one call for all. A `receive` sets its targets to anything. */
  readonly kind: "assign" | "receive" | "guard" | "return" | "if" | "while" | "foreach" | "choose" | "parallel";
  readonly targets: readonly string[];
  readonly values: readonly Expression[];
  readonly blocks: readonly Body[];
  readonly invariants: readonly Expression[];
}
export type Body = readonly Statement[];

export interface Signature extends Location {
  readonly name: string;
  readonly parameters: readonly { readonly name: string; readonly sort: Sort }[];
  readonly results: readonly Sort[];
  readonly deterministic: boolean;
  /** It counts as deterministic only as long as nothing calls it. */
  readonly isOnlyNamed?: boolean;
  /** Split into their smallest clauses. */
  readonly requires: readonly Expression[];
  readonly ensures: readonly Expression[];
}

/** A process in which every name has a type. */
export interface TypedProcess extends Signature {
  readonly body: Body;
  readonly variables: ReadonlyMap<string, Sort>;
  readonly fields: ReadonlyMap<string, Sort>;
  readonly services: ReadonlyMap<string, Signature>;
  readonly assumptions: readonly Expression[];
  readonly usesNull: boolean;
}

export const MOST_STATEMENTS = 2_000;
/** The most items that a set can be written with. */
export const LARGEST_SET = 250;

/** Tells apart the variables that share a name. It is a letter, so that such a name needs no quotes. */
export const PRIME = "\u02b9";
/** In an invariant of a `foreach`: the items of the rounds so far. */
export const SEEN = "seen";

/** The text with each variable under the name that the user gave it. */
export function asWritten(text: string): string {
  return text.replaceAll(PRIME, "");
}

export function resultNames(count: number): string[] {
  return count === 1 ? ["result"] : Array.from({ length: count }, (_, index) => `result${index + 1}`);
}

export function statementsIn(body: Body, into: Statement[] = []): Statement[] {
  for (const statement of body) {
    into.push(statement);
    for (const block of statement.blocks) statementsIn(block, into);
  }
  return into;
}

export function variablesIn(expressions: readonly Expression[]): string[] {
  return expressions.flatMap((expression) => freeVariables(expression).map(({ name }) => name));
}

/** The service of each call in the expressions. */
export function servicesIn(expressions: readonly Expression[]): string[] {
  return partsIn(expressions).flatMap((part) => (part.kind === "call" ? [part.name] : []));
}

export function writtenIn(body: Body): Set<string> {
  return new Set(statementsIn(body).flatMap(({ targets }) => targets));
}

/** Whether the statement is `name = name union e`, in either order, where `e` does not read `name`. */
export function addsTo({ kind, targets, values: [value] }: Statement, name: string): boolean {
  if (kind !== "assign" || targets.length !== 1 || targets[0] !== name) return false;
  const terms = (part: Expression): Expression[] =>
    part.kind === "binary" && part.operator === "union" ? [...terms(part.left), ...terms(part.right)] : [part];
  const readers = terms(value).filter((term) => variablesIn([term]).includes(name));
  return readers.length === 1 && readers[0].kind === "variable" && readers[0] !== value;
}

/** Whether the statements use the variable only to add to it. */
export function onlyCollect(statements: Body, name: string): boolean {
  return statements.every(
    (each) =>
      !variablesIn(each.invariants).includes(name) &&
      (addsTo(each, name) || ![...each.targets, ...variablesIn(each.values)].includes(name)),
  );
}

/** The statement as `.proc` text, without its blocks. */
export function showStatement({ kind, targets, values }: Statement): string {
  const names = targets.map((name) => showExpression({ kind: "variable", name })).join(", ");
  const list = values.map((value) => showExpression(value)).join(", ");
  if (kind === "foreach") return asWritten(`foreach ${names} in ${list}`);
  if (kind !== "assign") return asWritten(`${kind} ${list || names}`.trimEnd());
  return asWritten(names === "" ? list : `${names} = ${values.length > 1 ? `(${list})` : list}`);
}

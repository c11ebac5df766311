import {
  binary,
  negated,
  partsIn,
  showExpression,
  variable,
  type BinaryOperator,
  type Expression,
} from "../process/expression.js";
import { clausesOf, substituted } from "../process/types/clauses.js";
import { resultNames, SEEN, statementsIn, variablesIn, writtenIn } from "../process/types/typed.js";
import type { Signature, Statement, TypedProcess } from "../process/types/typed.js";
import { isNumeric, setSort, type Sort } from "../solver/smt-term.js";
import { sortOfPart } from "./sorts.js";

const MOST_GUESSES = 60;

/**
 * Claims that may be invariants of the loop, over the variables in `set`. They come from what is
 * wanted elsewhere: the postcondition, the contracts of the calls, and the guards.
 */
export function guessInvariants(process: TypedProcess, loop: Statement, set: ReadonlySet<string>): Expression[] {
  const carried = [...writtenIn(loop.blocks[0])].filter((name) => set.has(name));
  const sortOf = (name: string): Sort => process.variables.get(name)!;
  const seen = loop.kind === "foreach" && !process.variables.has(SEEN) ? setSort(sortOf(loop.targets[0])) : undefined;
  const claims = wantedIn(process, carried).flatMap((claim) => {
    const ranges = [...carried.map((name) => [name, sortOf(name)] as const), ...(seen ? [[SEEN, seen] as const] : [])];
    const parts = claim.kind === "binary" && claim.operator === "implies" ? [claim, claim.right] : [claim];
    return parts.flatMap((part) => [part, ...ranges.flatMap(([name, sort]) => overRange(part, name, sort, process))]);
  });
  for (const name of carried.filter((each) => isNumeric(sortOf(each))))
    claims.push(binary(">=", variable(name), { kind: "literal", value: 0 }));
  for (const test of partsIn(statementsIn([loop]).flatMap(({ kind, values }) => (kind === "while" ? values : [])))) {
    const operator = test.kind === "binary" && WEAKER[test.operator];
    if (operator && !partsIn([test]).some(({ kind }) => kind === "call")) claims.push({ ...test, operator });
  }
  const usable = claims.filter((claim) => {
    const names = variablesIn([claim]);
    const isPure = partsIn([claim]).every(
      (part) => part.kind !== "call" || process.services.get(part.name)!.deterministic,
    );
    const isMoving = names.some((name) => name === SEEN || carried.includes(name));
    return isPure && isMoving && names.every((name) => set.has(name) || (seen && name === SEEN));
  });
  // A claim often holds only once something is found.
  const signs = carried.flatMap((name): Expression[] => {
    if (sortOf(name).kind === "Bool") return [variable(name), negated(variable(name))];
    return sortOf(name).kind === "opaque" && process.usesNull
      ? [binary("!=", variable(name), { kind: "literal", value: null })]
      : [];
  });
  const hasBegun = seen && binary("!=", variable(SEEN), { kind: "set", items: [] });
  const guarded = signs.flatMap((sign) => [
    ...(hasBegun ? [binary("implies", hasBegun, sign)] : []),
    ...usable.map((claim) => binary("implies", sign, claim)),
  ]);
  const all = [...usable, ...guarded, ...(hasBegun ? usable.map((claim) => binary("implies", hasBegun, claim)) : [])];
  return [...new Map(all.map((claim) => [showExpression(claim), claim])).values()].slice(0, MOST_GUESSES);
}

const WEAKER: Partial<Record<BinaryOperator, BinaryOperator>> = { "<": "<=", ">": ">=" };

function wantedIn(process: TypedProcess, carried: readonly string[]): Expression[] {
  const statements = statementsIn(process.body);
  const bound = (
    claims: readonly Expression[],
    names: readonly string[],
    values: readonly Expression[],
  ): Expression[] => {
    const given = new Map(values.map((value, index) => [names[index], value]));
    const captured = new Set(variablesIn(values));
    return claims
      .filter((claim) => partsIn([claim]).every((part) => !("body" in part && captured.has(part.variable.name))))
      .filter((claim) => variablesIn([claim]).every((name) => given.has(name) || !names.includes(name)))
      .map((claim) => substituted(claim, given));
  };
  const results = resultNames(process.results.length);
  const alike =
    results.length === 1 ? carried.filter((name) => process.variables.get(name)!.text === process.results[0].text) : [];
  const returned = [
    ...statements.flatMap(({ kind, values }) => (kind === "return" ? [values] : [])),
    ...alike.map((name) => [variable(name)]),
  ];
  const inputsOf = ({ parameters }: Signature): string[] => parameters.map(({ name }) => name);
  const ofCalls = statements.flatMap(({ kind, values, targets }) =>
    partsIn(values).flatMap((call) => {
      if (call.kind !== "call") return [];
      const service = process.services.get(call.name)!;
      const outputs = kind === "assign" && call === values[0] && values.length === 1 ? targets.map(variable) : [];
      const names = [...inputsOf(service), ...resultNames(service.results.length)];
      return bound([...service.requires, ...service.ensures], names, [...call.args, ...outputs]);
    }),
  );
  // What stands in a quantifier uses names that mean nothing outside it.
  const isClosed = (claim: Expression): boolean => variablesIn([claim]).every((name) => process.variables.has(name));
  return [
    ...(results.length === 0 ? process.ensures : returned.flatMap((values) => bound(process.ensures, results, values))),
    ...ofCalls,
    ...statements.flatMap(({ kind, values }) => (kind === "guard" ? clausesOf(values[0]) : [])),
    ...process.requires,
  ].filter(isClosed);
}

/** The claim with one of the sets that it ranges over replaced by the variable, in each possible way. */
function overRange(claim: Expression, name: string, sort: Sort, process: TypedProcess): Expression[] {
  const fits = (set: Expression): boolean => sortOfPart(set, process)?.text === sort.text;
  if ("body" in claim) return claim.set && fits(claim.set) ? [{ ...claim, set: variable(name) }] : [];
  if (claim.kind === "unary")
    return overRange(claim.operand, name, sort, process).map((operand) => ({ ...claim, operand }));
  if (claim.kind !== "binary") return [];
  const side = (part: Expression): Expression[] =>
    fits(part) ? [variable(name)] : overRange(part, name, sort, process);
  return [
    ...side(claim.left).map((left) => ({ ...claim, left })),
    ...side(claim.right).map((right) => ({ ...claim, right })),
  ];
}

import { cached, unique } from "../../core/arrays.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { displayName, type Origin } from "../../core/origin.js";
import type { Net } from "../../net/net.js";
import { freeVariables, mapOperands, type Expression } from "../../process/expression.js";
import { toSmt } from "../../process/smt-expression.js";
import { SortClass, SortInference } from "../../process/smt-sorts.js";
import { Rational } from "../../solver/smt-rational.js";
import * as smt from "../../solver/smt-term.js";
import type { Literal, SmtTerm, Sort, Unknown } from "../../solver/smt-term.js";
import type { DataVariable, NetData } from "../model.js";
import { errorAtNode } from "../node-error.js";
import { parseGuard } from "./parse.js";

export type DataValue = boolean | number | string;

export interface GuardVariable {
  readonly name: string;
  /** Its value before and after a step. */
  readonly now: Unknown;
  readonly next: Unknown;
  readonly initial: Literal;
  show(value: Literal): DataValue;
}

export interface Guard {
  /** As the file spells it. */
  readonly text?: string;
  /** Relates the values before the step to those that it writes, which stay within their bounds. */
  readonly formula: SmtTerm;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

/** The data of a net, without the variables that no guard looks at. */
export interface Guards {
  readonly variables: readonly GuardVariable[];
  readonly guards: readonly Guard[];
  readonly notes: readonly string[];
}

const TYPES: readonly (readonly [RegExp, Sort])[] = [
  [/^(long|int|integer|short|byte|biginteger|date|timestamp|discrete)$/, smt.INT],
  [/^(real|double|float|number|decimal|bigdecimal|rational|rat|continuous)$/, smt.REAL],
  [/^bool(ean)?$/, smt.BOOL],
  [/^(string|literal|text)$/, smt.STRING],
];
const NUMBER = /^[+-]?\d+(\.\d*)?(e[+-]?\d{1,3})?$/i;

/** Reads the guards of every dialect: `x'` and `x_w` are the value written, and `x_r` the one read. */
export function readGuards(net: Net, data: NetData): Guards {
  const declared = new Map(data.variables.map((variable) => [variable.name, variable]));
  const fault = (index: number, what: string): InputError => {
    const { origin } = net.transitions[index];
    return errorAtNode(origin, `The guard of "${displayName(origin)}" ${what}`);
  };
  const expressions = resolved(data, fault);
  const uses = expressions.map((expression) => unique(freeVariables(expression).map(({ name }) => name)));
  const names = unique(uses.flat().map(unprimed));

  const inference = new SortInference();
  const named = (part: Expression): SortClass | undefined =>
    part.kind === "variable" ? inference.of(unprimed(part.name)) : undefined;
  const sorts = new Map(names.map((name) => [name, declaredSort(declared.get(name))]));
  for (const [name, sort] of sorts) if (sort && sort !== smt.STRING) inference.of(name).join(new SortClass(sort));
  for (const expression of expressions) inference.learn(expression, named).join(new SortClass(smt.BOOL));
  const notes: string[] = [];
  for (const [name, sort] of sorts) {
    const used = inference.of(name).sort(sort);
    if (sort === undefined || sort === smt.STRING) sorts.set(name, used);
    if (sort === smt.STRING && used !== sort)
      notes.push(`"${name}" is declared as text, but is read as a ${used.kind}.`);
  }

  const texts = new TextCodes();
  const variables = names.map((name) => variableOf(name, sorts.get(name)!, declared.get(name), texts));
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const guardAt = (expression: Expression, index: number): Guard => {
    const written = [...uses[index].filter(isPrimed).map(unprimed), ...data.transitions[index].writes];
    const writes = unique(written).flatMap((name) => indexOf.get(name) ?? []);
    const reads = uses[index].flatMap((name) => indexOf.get(name) ?? []);
    try {
      const variable = ({ name }: { name: string }): SmtTerm => smt.unknown(name, sorts.get(unprimed(name))!);
      const special = (part: Expression): SmtTerm | undefined =>
        part.kind === "foreign" ? smt.numeral(Rational.parse(part.text)) : undefined;
      const formula = texts.encoded(toSmt(expression, { variable, special }, smt.BOOL));
      const bounds = writes.flatMap((at) => variables[at].bounds);
      return { text: data.transitions[index].guard, formula: smt.and([formula, ...bounds]), reads, writes };
    } catch (error) {
      throw error instanceof InputError ? fault(index, `does not fit the types: ${error.message}`) : error;
    }
  };
  // The solver's answers are remembered by guard, so transitions that say the same share one.
  const alike = new Map<string, Guard>();
  const guards = expressions.map((expression, index) => {
    const { guard, reads, writes } = data.transitions[index];
    return cached(alike, JSON.stringify([guard, reads, writes]), () => guardAt(expression, index));
  });
  return { variables, guards, notes };
}

const isPrimed = (name: string): boolean => name.endsWith("'");
const unprimed = (name: string): string => (isPrimed(name) ? name.slice(0, -1) : name);

/** The guards, with a prime on each value written. Where no guard marks those, they are the ones not also read. */
function resolved(data: NetData, fault: (index: number, what: string) => InputError): Expression[] {
  const listed = data.transitions.flatMap(({ reads, writes }) => [...reads, ...writes]);
  const known = new Set([...data.variables.map(({ name }) => name), ...listed]);
  const byText = new Map<string, Expression | string>();
  const parsed = data.transitions.map(({ guard = "true" }, index) => {
    const expression = cached(byText, guard, () => parseGuard(guard));
    if (typeof expression === "string") throw fault(index, `${expression}.`);
    return expression;
  });
  const suffixOf = (name: string): string => (known.has(name) ? "" : (/(_[rw]|')$/.exec(name)?.[0] ?? ""));
  const marksWrites = parsed.some((guard) => freeVariables(guard).some(({ name }) => suffixOf(name) !== ""));
  return parsed.map((guard, index) => {
    const { reads, writes } = data.transitions[index];
    const resolve = (part: Expression): Expression => {
      if (part.kind !== "variable") return mapOperands(part, resolve);
      const suffix = suffixOf(part.name);
      const name = part.name.slice(0, part.name.length - suffix.length);
      if (known.size > 0 && !known.has(name))
        throw fault(index, `uses "${name}", which is no variable.${didYouMean(name, known)}`);
      const isNew = marksWrites ? suffix === "'" || suffix === "_w" : writes.includes(name) && !reads.includes(name);
      return { kind: "variable", name: isNew ? `${name}'` : name };
    };
    return resolve(guard);
  });
}

function declaredSort(variable: DataVariable | undefined): Sort | undefined {
  if (variable?.type === undefined) return undefined;
  const word = variable.type.toLowerCase().replace(/^.*[.:]/, "");
  const sort = TYPES.find(([pattern]) => pattern.test(word))?.[1];
  if (sort) return sort;
  const known = "The types are Integer, Real, Boolean, String and their Java names.";
  throw errorAtNode(variable.origin, `The type "${variable.type}" of "${variable.name}" is not supported. ${known}`);
}

function variableOf(
  name: string,
  sort: Sort,
  { initial, min, max, origin = { id: name } }: Partial<DataVariable> = {},
  texts: TextCodes,
): GuardVariable & { readonly bounds: readonly SmtTerm[] } {
  const isText = sort === smt.STRING;
  const [now, next] = [name, `${name}'`].map((spelling) => smt.unknown(spelling, isText ? smt.INT : sort));
  const show = (value: Literal): DataValue =>
    isText ? texts.text(value) : value instanceof Rational ? value.toJSON() : value;
  const bound = (operator: "<=" | ">=", text?: string): SmtTerm[] =>
    text === undefined || !smt.isNumeric(sort) || /^[+-]?inf/i.test(text)
      ? []
      : [smt.compare(operator, next, smt.literal(valueOf(text, smt.REAL, "bound", origin)))];
  const first = isText ? texts.code(initial ?? "") : valueOf(initial, sort, "initial value", origin);
  return { name, now, next, initial: first, show, bounds: [...bound(">=", min), ...bound("<=", max)] };
}

function valueOf(text: string | undefined, sort: Sort, role: string, origin: Origin): Literal {
  if (sort === smt.BOOL && /^(true|false|0|1)$/i.test(text ?? "0")) return /^(true|1)$/i.test(text ?? "0");
  const value = sort !== smt.BOOL && NUMBER.test(text ?? "0") ? Rational.parse(text ?? "0") : undefined;
  if (value && (value.isWhole || sort === smt.REAL)) return value;
  const wanted = sort === smt.BOOL ? "true or false" : sort === smt.INT ? "a whole number" : "a number";
  throw errorAtNode(origin, `The ${role} "${text}" of "${origin.id}" is not ${wanted}.`);
}

/** Texts that are only told apart are as good as whole numbers, for which quantifiers can be eliminated. */
class TextCodes {
  private readonly codes = new Map<string, Rational>();

  code(text: string): Rational {
    return cached(this.codes, text, () => new Rational(BigInt(this.codes.size)));
  }

  text(code: Literal): string {
    return [...this.codes].find(([, other]) => String(other) === String(code))?.[0] ?? `other text ${code}`;
  }

  encoded(term: SmtTerm): SmtTerm {
    if (term.kind === "operation" && term.operator.startsWith("str."))
      throw new InputError('Texts can only be compared with "==" and "!=".');
    if (term.sort === smt.STRING && term.kind === "literal") return smt.numeral(this.code(term.value as string));
    if (term.sort === smt.STRING && term.kind === "unknown") return smt.unknown(term.name, smt.INT);
    const args = term.args.map((arg) => this.encoded(arg));
    return smt.withArgs(term, args);
  }
}

import { Rational } from "./smt-rational.js";
import { readParameter, readSort, readTerm, type SExpression } from "./smt-reply.js";
import { bind, isNumeric, unescaped, unknown, type SmtTerm, type Sort, type Unknown } from "./smt-term.js";
import { defaultValue, evaluate, Individual, type SetValue, type SmtValue, type World } from "./smt-value.js";

/** A value for people and for JSON. A number that a double cannot hold is text, and a set is a list. */
export type PlainValue = boolean | number | string | readonly PlainValue[];

const INDIVIDUAL = /^\$(.*)!val!(\d+)$/;

/** The values that satisfy a solver's assertions. It answers without the solver, also for terms never sent. */
export class SmtModel implements World {
  /** `(define-fun symbol parameters sort body)` by symbol. */
  private readonly definitions = new Map<string, readonly SExpression[]>();
  private readonly bodies = new Map<string, SmtTerm>();
  private readonly tokens = new Set<string>();

  constructor(reply: readonly SExpression[]) {
    for (const entry of reply) if (entry[0] === "define-fun") this.definitions.set(entry[1] as string, entry as []);
    const parts = [...reply];
    for (const part of parts) {
      if (typeof part === "string") this.tokens.add(part);
      else for (const inner of part) parts.push(inner);
    }
  }

  value(term: SmtTerm): SmtValue {
    return evaluate(term, this);
  }

  holds(term: SmtTerm): boolean {
    return this.value(term) === true;
  }

  /** Of an infinite set, it lists only the items that the model mentions. */
  plain(term: SmtTerm): PlainValue {
    return this.plainOf(this.value(term), term.sort);
  }

  /** All values of an opaque sort. Of numbers and strings: those that the model mentions, and their neighbours. */
  domain(sort: Sort): readonly SmtValue[] {
    const tokens = [...this.tokens];
    if (sort.kind === "Bool") return [false, true];
    if (sort.kind === "opaque") {
      const count = Math.max(1, tokens.filter((token) => token.startsWith(`${sort.text}!val!`)).length);
      return Array.from({ length: count }, (_, index) => new Individual(sort.name, index));
    }
    if (sort.kind === "set") return [defaultValue(sort)];
    const written = ["0", '""', ...tokens].filter((token) => (isNumeric(sort) ? /^\d/ : /^"/).test(token));
    const values = written.map((token) => this.value(readTerm(token, () => undefined)));
    if (!isNumeric(sort)) return [...new Set(values), `${values.join("")}?`];
    const numbers = (values as Rational[])
      .filter((value) => value.isWhole || sort.kind === "Real")
      .flatMap((value) => [value, value.negated()])
      .flatMap((value) => [-1n, 0n, 1n].map((step) => value.plus(new Rational(step))));
    return [...new Map(numbers.map((value) => [String(value), value])).values()].sort((a, b) => a.minus(b).sign);
  }

  unknown({ symbol, sort }: Unknown, args: readonly SmtValue[]): SmtValue {
    const individual = INDIVIDUAL.exec(symbol);
    if (individual) return new Individual(unescaped(individual[1]), Number(individual[2]));
    return this.apply(symbol, args) ?? defaultValue(sort);
  }

  byZero(operator: string, args: readonly SmtValue[]): SmtValue {
    return this.apply(`${operator}0`, args) ?? new Rational(0n);
  }

  private plainOf(value: SmtValue, sort: Sort): PlainValue {
    if (sort.kind !== "set") return typeof value === "object" ? value.toJSON() : (value as PlainValue);
    return this.domain(sort.element)
      .filter(value as SetValue)
      .map((item) => this.plainOf(item, sort.element));
  }

  private apply(symbol: string, args: readonly SmtValue[]): SmtValue | undefined {
    const definition = this.definitions.get(symbol);
    if (definition === undefined) return undefined;
    const list = definition[2] as readonly SExpression[];
    const parameters = list.map(readParameter);
    if (!this.bodies.has(symbol)) {
      const locals = new Map(list.map((entry, index) => [entry[0] as string, parameters[index]]));
      this.bodies.set(symbol, readTerm(definition[4], this.named, locals));
    }
    return evaluate(this.bodies.get(symbol)!, this, new Map(parameters.map(({ text }, index) => [text, args[index]])));
  }

  /** A function that is named without its arguments stands for the set of which it is true. */
  private readonly named = (symbol: string, args: readonly SmtTerm[]): SmtTerm | undefined => {
    if (INDIVIDUAL.test(symbol)) return { ...unknown(symbol, readSort(symbol.split("!")[0])), symbol, text: symbol };
    const definition = this.definitions.get(symbol);
    if (definition === undefined) return undefined;
    const missing = (definition[2] as readonly SExpression[]).slice(args.length).map(readParameter);
    const call = { ...unknown(symbol, readSort(definition[3]), [...args, ...missing]), symbol };
    return missing.length > 0 ? bind("lambda", missing, call) : call;
  };
}

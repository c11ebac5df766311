import { OutOfBudget, type Budget } from "../core/budget.js";
import type { Call, Expression, Quantifier } from "../process/expression.js";
import { sortOfType, toSmt } from "../process/smt-expression.js";
import { resultNames, type Signature, type TypedProcess } from "../process/types/typed.js";
import * as smt from "../solver/smt-term.js";
import type { SmtTerm, Sort } from "../solver/smt-term.js";
import { elementOf, type Sets } from "./sets.js";

export type Lookup = (name: string) => SmtTerm;

/** Where an expression is evaluated. */
export interface Place {
  readonly lookUp: Lookup;
  /** The conditions within the expression under which this part counts. */
  readonly when?: SmtTerm;
  /** Takes what the contracts of the services in it promise. */
  readonly learn: (fact: SmtTerm) => void;
  /** Given in code, where services are really called. */
  readonly calls?: {
    demand(call: Call, clause: number, claim: SmtTerm): void;
    /** A fresh answer of a service that is not deterministic. */
    answer(name: string, sort: Sort, args: readonly SmtTerm[], when?: SmtTerm): SmtTerm;
  };
}

/** Quantifiers within quantifiers, and contracts that name each other, multiply. */
const MOST_TERMS = 300_000;

export const nullOf = (sort: Sort): SmtTerm => smt.unknown("null", sort);

/**
 * Turns expressions into terms. A service's contract is assumed for just the arguments with which it is called or
 * named: as one axiom for all arguments, a contract that cannot be met for some would prove anything.
 */
export class Meaning {
  /** The services whose contracts are being read, so that a circle of them ends. */
  private readonly reading = new Set<Signature>();
  private terms = 0;

  constructor(
    private readonly process: TypedProcess,
    private readonly sets: Sets,
    private readonly budget: Budget,
    /** The value of an unknown function. */
    private readonly apply: (name: string, sort: Sort, args: readonly SmtTerm[], when?: SmtTerm) => SmtTerm,
  ) {}

  term(expression: Expression, place: Place, sort?: Sort): SmtTerm {
    if (++this.terms % 256 === 0) this.budget.check();
    if (this.terms > MOST_TERMS) throw new OutOfBudget("bound", "The contracts unfold into too large a formula.");
    const term = toSmt(
      expression,
      {
        variable: ({ name }) => place.lookUp(name),
        signature: (name) => ({ result: this.process.services.get(name)!.results[0] }),
        special: (part, _, hint) => this.special(part, place, hint),
      },
      sort,
    );
    return this.sets.lowered(term);
  }

  /** All results of a call. */
  call(call: Call, place: Place): SmtTerm[] {
    const service = this.process.services.get(call.name)!;
    const args = call.args.map((arg, index) => this.term(arg, place, service.parameters[index].sort));
    const results = service.results.map((sort, index) => {
      const name = index === 0 ? call.name : `${call.name} ${index + 1}`;
      const value = (service.deterministic ? this.apply : place.calls!.answer)(name, sort, args, place.when);
      place.learn(this.isWellFormed(value));
      return value;
    });
    if (this.reading.has(service) || (service.ensures.length === 0 && !place.calls)) return results;
    const inner = { lookUp: bindings(service, args, results), learn: place.learn, when: place.when };
    // A call in code comes first, so its contract may name the service once more.
    if (!place.calls) this.reading.add(service);
    const requires = service.requires.map((clause, index) => {
      const claim = this.term(clause, inner, smt.BOOL);
      place.calls?.demand(call, index, claim);
      return claim;
    });
    const promised = provided(inner, smt.and(requires));
    for (const clause of service.ensures) promised.learn(this.term(clause, promised, smt.BOOL));
    if (!place.calls) this.reading.delete(service);
    return results;
  }

  /** A set that comes from outside does not hold null. */
  isWellFormed(value: SmtTerm): SmtTerm {
    if (!this.process.usesNull || value.sort.kind !== "set" || elementOf(value).kind !== "opaque") return smt.TRUE;
    return smt.not(this.sets.has(value, nullOf(elementOf(value))));
  }

  private special(part: Expression, place: Place, hint?: Sort): SmtTerm | undefined {
    switch (part.kind) {
      case "literal":
        return part.value === null ? nullOf(hint ?? smt.opaqueSort("Value")) : undefined;
      case "field":
        return this.apply(
          `.${part.name}`,
          this.process.fields.get(part.name)!,
          [this.term(part.operand, place)],
          place.when,
        );
      case "call":
        return this.call(part, place)[0];
      case "forall":
      case "exists":
        return this.quantified(part, place);
      case "binary": {
        const { operator } = part;
        if (operator !== "and" && operator !== "or" && operator !== "implies") return undefined;
        const left = this.term(part.left, place, smt.BOOL);
        const right = this.term(part.right, provided(place, operator === "or" ? smt.not(left) : left), smt.BOOL);
        return operator === "implies"
          ? smt.implies(left, right)
          : (operator === "or" ? smt.or : smt.and)([left, right]);
      }
      default:
        return undefined;
    }
  }

  private quantified({ kind, variable, set, type, body }: Quantifier, place: Place): SmtTerm {
    const range = set && this.term(set, place);
    const items = range && this.sets.itemsOf(range);
    const bound = items ? [] : [this.sets.variable(range ? elementOf(range) : sortOfType(type!))];
    const cases = items ?? [{ value: bound[0], isIn: range ? this.sets.has(range, bound[0]) : smt.TRUE }];
    const claims = cases.map(({ value, isIn }) => {
      const inner: Place = {
        lookUp: (name) => (name === variable.name ? value : place.lookUp(name)),
        when: items ? smt.and([place.when ?? smt.TRUE, isIn]) : smt.FALSE,
        learn: (fact) => place.learn(smt.forall(bound, smt.implies(isIn, fact))),
      };
      const claim = this.term(body, inner, smt.BOOL);
      return kind === "forall" ? smt.implies(isIn, claim) : smt.and([isIn, claim]);
    });
    return smt.bind(kind, bound, kind === "forall" ? smt.and(claims) : smt.or(claims));
  }
}

/** The names that a contract uses, and then `others`. */
export function bindings(
  signature: Signature,
  args: readonly SmtTerm[],
  results: readonly SmtTerm[],
  others?: Lookup,
): Lookup {
  const names = resultNames(results.length);
  return (name) =>
    results[names.indexOf(name)] ?? args[signature.parameters.findIndex((each) => each.name === name)] ?? others!(name);
}

/** The place for a part that is evaluated only if the condition holds. */
export function provided({ lookUp, learn, calls, when = smt.TRUE }: Place, condition: SmtTerm): Place {
  return {
    lookUp,
    when: smt.and([when, condition]),
    learn: (fact) => learn(smt.implies(condition, fact)),
    calls: calls && {
      ...calls,
      demand: (call, clause, claim) => calls.demand(call, clause, smt.implies(condition, claim)),
    },
  };
}

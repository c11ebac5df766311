import { BeyondTheory } from "../solver/smt-reply.js";
import type { SmtModel } from "../solver/smt-model.js";
import type { SmtTerm, Sort, Unknown } from "../solver/smt-term.js";
import { evaluate, type SmtValue, type World } from "../solver/smt-value.js";
import type { Obligation } from "./execution.js";
import type { Step, Unrolling } from "./unrolling.js";

/** A run computed without the solver. Only the inputs and the services' answers come from the model. */
export class Replay implements World {
  private readonly computed = new Map<string, SmtValue>();

  /** The model may stem from another version of the process. */
  constructor(
    readonly unrolling: Unrolling,
    readonly model: SmtModel,
  ) {
    for (const { name, value } of unrolling.names) this.computed.set(name.symbol, this.value(value));
  }

  value(term: SmtTerm): SmtValue {
    return evaluate(term, this);
  }

  holds(term: SmtTerm): boolean {
    return this.value(term) === true;
  }

  /** The items of a set. Two may have the same value. */
  itemsOf(set: SmtTerm): SmtTerm[] {
    return this.unrolling.sets.itemsOf(set)!.flatMap(({ value, isIn }) => (this.holds(isIn) ? [value] : []));
  }

  /** The obligations that the run fails, in its order. */
  failures(waived?: ReadonlySet<string>): Obligation[] {
    return this.unrolling.obligations.filter(({ goal, fails }) => !waived?.has(goal.key) && this.holds(fails));
  }

  /** The steps of the run, up to where it fails the obligation. */
  stepsTo(failure: Obligation): Step[] {
    const { steps, stepsBefore, obligations } = this.unrolling;
    return steps.slice(0, stepsBefore[obligations.indexOf(failure)]).filter(({ path }) => this.holds(path));
  }

  unknown(term: Unknown, args: readonly SmtValue[]): SmtValue {
    return this.computed.get(term.symbol) ?? this.model.unknown(term, args);
  }

  domain(sort: Sort): readonly SmtValue[] {
    if (sort.kind === "set") throw new BeyondTheory("a quantifier over sets");
    return this.model.domain(sort);
  }

  byZero(operator: string, args: readonly SmtValue[]): SmtValue {
    return this.model.byZero(operator, args);
  }
}

import { cached } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import type { Statement } from "../process/types/typed.js";
import * as smt from "../solver/smt-term.js";
import type { Literal, SmtTerm, Unknown } from "../solver/smt-term.js";
import { Individual } from "../solver/smt-value.js";
import { nullOf, provided } from "./meaning.js";
import type { Replay } from "./replay.js";
import type { Item } from "./sets.js";
import { Unrolling } from "./unrolling.js";

/** In the name of an item that only an abnormal statement can put in a set, and of all that stems from it. */
const SPARE = "spare...";

/** True if the statement does what it says. It is the negation of the abnormality predicate. */
export const isNormal = ({ id }: Statement): SmtTerm => smt.unknown(`normal ${id}`, smt.BOOL);

/**
 * The flow-sensitive trace formula of a failing run. It holds all branches, so a condition that is abnormal can
 * lead down another one. An abnormal statement gives any value and owes no precondition.
 */
export class TraceFormula extends Unrolling {
  private readonly suspected: ReadonlySet<Statement>;

  constructor(
    private readonly observed: Replay,
    /** The others are always normal. */
    readonly suspects: readonly Statement[],
    budget: Budget,
  ) {
    super(observed.unrolling.process, observed.unrolling.bound, budget);
    this.suspected = new Set(suspects);
  }

  /** The hard clauses: the input and the services' answers are the failing run's, and yet every goal is met. */
  hardClauses(): SmtTerm[] {
    return [...this.observations(), this.assumed, ...this.obligations.map(({ fails }) => smt.not(fails))];
  }

  protected override evaluate(statement: Statement): SmtTerm[] {
    if (!this.suspected.has(statement)) return super.evaluate(statement);
    const normal = isNormal(statement);
    return super.evaluate(statement, provided(this.placeOf(statement), normal)).map((value, index) => {
      const site = `${statement.id} abnormal ${index}`;
      if (value.sort.kind !== "set") return smt.ite(normal, value, this.fresh(site, value.sort));
      const spare = this.sets.itemsOf(this.unknown(`${SPARE} ${statement.targets[index] ?? ""}`, value.sort, []))!;
      const either = smt.union(
        value,
        this.sets.listed(
          value.sort,
          spare.map((item) => ({ ...item, isIn: smt.FALSE })),
        ),
      );
      const loosened = (item: Item, at: number): Item => ({
        ...item,
        isIn: smt.ite(normal, item.isIn, this.fresh(`${site} ${at}`, smt.BOOL)),
      });
      return this.sets.listed(value.sort, this.sets.itemsOf(either)!.map(loosened));
    });
  }

  /** The rounds of the failing run keep their names, and so their answers. */
  protected override roundNames(items: readonly Item[]): string[] {
    let count = 0;
    return items.map(({ value }, index) => (value.text.includes(SPARE) ? `${SPARE}${index}` : `${count++}`));
  }

  private observations(): SmtTerm[] {
    const failing = this.observed;
    const individuals = new Map<string, Map<number, SmtTerm>>();
    const constant = (term: SmtTerm): SmtTerm => {
      const { sort } = term;
      if (sort.kind === "set") return smt.setOf(sort.element, failing.itemsOf(term).map(constant));
      const value = failing.value(term);
      if (!(value instanceof Individual)) return smt.literal(value as Literal, sort);
      const known = cached(individuals, sort.text, () => new Map<number, SmtTerm>());
      return cached(known, value.index, () => smt.unknown(`value ${value.index}`, sort));
    };
    const facts = new Map<string, SmtTerm>();
    const observe = (answer: SmtTerm, args: readonly SmtTerm[], premise: SmtTerm): void => {
      for (const { value, isIn } of answer.sort.kind === "set" ? failing.unrolling.sets.itemsOf(answer)! : []) {
        observe(isIn, args, premise);
        if (failing.holds(isIn)) observe(value, args, premise);
      }
      if (answer.sort.kind === "set") return;
      const use = smt.unknown((answer as Unknown).name, answer.sort, args);
      facts.set(use.text, smt.implies(premise, smt.equal(use, constant(answer))));
    };
    const calls = new Map(this.questions.map(({ site, args }) => [site, args]));
    for (const { site, args, answer, isAsked } of failing.unrolling.questions) {
      if (!failing.holds(isAsked)) continue;
      const given = args.map(constant);
      if (site === undefined) observe(answer, given, smt.TRUE);
      // A call gets the observed answer for the observed arguments, and any answer for others.
      else observe(answer, [], smt.and(calls.get(site)?.map((arg, index) => this.sets.same(arg, given[index])) ?? []));
    }
    for (const sort of this.process.variables.values()) if (sort.kind === "opaque") observe(nullOf(sort), [], smt.TRUE);
    const apart = [...individuals.values()].filter(({ size }) => size > 1);
    return [...facts.values(), ...apart.map((known) => smt.operation("distinct", smt.BOOL, [...known.values()]))];
  }
}

import type { Budget } from "../core/budget.js";
import type { Call, Expression } from "../process/expression.js";
import { resultNames, SEEN, type Body, type Statement, type TypedProcess } from "../process/types/typed.js";
import * as smt from "../solver/smt-term.js";
import type { SmtTerm, Sort } from "../solver/smt-term.js";
import { bindings, Meaning, nullOf, type Lookup, type Place } from "./meaning.js";
import { Sets } from "./sets.js";

/** One clause that the process must meet. */
export interface Goal {
  /** The same in every round of a loop, and after an edit elsewhere. */
  readonly key: string;
  readonly kind: "postcondition" | "precondition" | "guard" | "invariant";
  readonly clause: Expression;
  /** Missing where the process ends without `return`. */
  readonly statement?: Statement;
  /** Whose precondition it is. */
  readonly call?: Call;
}

export interface Obligation {
  readonly goal: Goal;
  /** True of the runs that come here and do not meet the goal. */
  readonly fails: SmtTerm;
  /** The number of definitions made before it. It uses no later one. */
  readonly defined: number;
}

/** One evaluation of a statement: true of the runs that come to it, and of those in which its calls return. */
export interface Passage {
  readonly statement: Statement;
  readonly enters: SmtTerm;
  readonly leaves: SmtTerm;
}

/** More conditions than these get a name. */
const LONGEST_PATH = 6;

/** Runs a process on symbolic values, along all its branches at once. Subclasses say what a loop does. */
export abstract class Execution {
  readonly sets = new Sets();
  readonly obligations: Obligation[] = [];
  /** What the names that it made stand for. These can always be met. */
  readonly definitions: SmtTerm[] = [];
  /** Per way out of the process, true of the runs that take it. */
  readonly endings: SmtTerm[] = [];
  /** Kept only after `watchCalls`. */
  passages?: Passage[];
  inputs: readonly SmtTerm[] = [];
  /** True only if all that was assumed so far holds. An obligation thus never leans on what comes after it. */
  assumed = smt.TRUE;
  protected values = new Map<string, SmtTerm>();
  /** True of the runs that are here. */
  protected path = smt.TRUE;
  protected readonly meaning: Meaning;
  private pending: SmtTerm[] = [];

  constructor(
    readonly process: TypedProcess,
    protected readonly budget: Budget,
  ) {
    this.meaning = new Meaning(process, this.sets, budget, (...use) => this.apply(...use));
  }

  /** The value of an unknown function. */
  protected abstract apply(name: string, sort: Sort, args: readonly SmtTerm[], when?: SmtTerm): SmtTerm;
  /** A value that is chosen anew each time that a run comes to `site`. */
  protected abstract fresh(site: string, sort: Sort, args?: readonly SmtTerm[], when?: SmtTerm): SmtTerm;
  /** A short term for the value. With `isOneWay`, one that only implies it. */
  protected abstract named(site: string, value: SmtTerm, isOneWay?: boolean): SmtTerm;
  protected abstract forEach(loop: Statement): void;
  protected abstract whileLoop(loop: Statement): void;

  watchCalls(): this {
    this.passages = [];
    return this;
  }

  run(): this {
    const { process, meaning } = this;
    this.inputs = process.parameters.map(({ name, sort }) => this.fresh(`input ${name}`, sort));
    process.parameters.forEach(({ name }, index) => this.values.set(name, this.inputs[index]));
    for (const input of this.inputs) this.assume(meaning.isWellFormed(input));
    for (const fact of [...process.assumptions, ...process.requires]) this.assume(this.claim(fact));
    this.block(process.body);
    const left = (name: string, sort: Sort): SmtTerm =>
      process.variables.get(name)?.text === sort.text ? this.lookUp(name) : this.unset(name, sort);
    if (this.path !== smt.FALSE)
      this.finish(resultNames(process.results.length).map((name, index) => left(name, process.results[index])));
    this.settle();
    return this;
  }

  protected readonly lookUp: Lookup = (name) =>
    this.values.get(name) ?? this.unset(name, this.process.variables.get(name)!);

  protected claim(claim: Expression, lookUp = this.lookUp): SmtTerm {
    return this.meaning.term(claim, { lookUp, learn: (fact) => this.assume(fact) }, smt.BOOL);
  }

  protected assume(fact: SmtTerm): void {
    if (fact !== smt.TRUE) this.pending.push(smt.implies(this.path, fact));
  }

  /** Brings `assumed` up to date. */
  protected settle(): SmtTerm {
    if (this.pending.length > 0) this.assumed = this.named("assumed", smt.and([this.assumed, ...this.pending]), true);
    this.pending = [];
    return this.assumed;
  }

  protected failing(claim: SmtTerm): SmtTerm {
    return smt.and([this.settle(), this.path, smt.not(claim)]);
  }

  protected demand(goal: Goal, claim: SmtTerm): void {
    this.obligations.push({ goal, fails: this.failing(claim), defined: this.definitions.length });
  }

  protected demandInvariants(statement: Statement, seen?: SmtTerm): void {
    statement.invariants.forEach((clause, index) => {
      const goal: Goal = { key: `${statement.id} invariant ${index}`, kind: "invariant", clause, statement };
      this.demand(goal, this.claim(clause, this.withSeen(seen)));
    });
  }

  protected withSeen(seen?: SmtTerm): Lookup {
    return (name) => (name === SEEN && seen && !this.values.has(SEEN) ? seen : this.lookUp(name));
  }

  protected block(body: Body): void {
    for (const statement of body) if (this.path !== smt.FALSE) this.statement(statement);
  }

  /** What a statement computes: the values of its targets, its results, its condition or its set. */
  protected evaluate(statement: Statement, place = this.placeOf(statement)): SmtTerm[] {
    if (this.passages === undefined) return this.compute(statement, place);
    const enters = this.failing(smt.FALSE);
    const values = this.compute(statement, place);
    this.passages.push({ statement, enters, leaves: this.failing(smt.FALSE) });
    return values;
  }

  private compute(statement: Statement, place: Place): SmtTerm[] {
    const { id, kind, values, targets } = statement;
    const sorts = targets.map((name) => this.process.variables.get(name)!);
    if (kind === "receive") return sorts.map((sort, index) => this.fresh(`${id} received ${index}`, sort));
    if (kind === "assign" && values.length === 1 && values[0].kind === "call") {
      const results = this.meaning.call(values[0], place);
      return sorts.map((sort, index) => (sort.kind === "Real" ? smt.toReal(results[index]) : results[index]));
    }
    const wanted =
      kind === "assign"
        ? sorts
        : kind === "return"
          ? this.process.results
          : kind === "foreach"
            ? [smt.setSort(sorts[0])]
            : [smt.BOOL];
    return values.map((value, index) => this.meaning.term(value, place, wanted[index]));
  }

  protected placeOf(statement: Statement): Place {
    let answers = 0;
    return {
      lookUp: this.lookUp,
      learn: (fact) => this.assume(fact),
      calls: {
        answer: (name, ...use) => this.fresh(`${statement.id} answer ${answers++} of ${name}`, ...use),
        demand: (call, index, claim) => {
          const clause = this.process.services.get(call.name)!.requires[index];
          this.demand(
            { key: `${statement.id} ${call.name} ${index}`, kind: "precondition", clause, statement, call },
            claim,
          );
        },
      },
    };
  }

  /** Runs `then` where the condition holds and `otherwise` where it does not, and joins the two. */
  protected branch(site: string, condition: SmtTerm, then: () => void, otherwise?: () => void): void {
    const [before, path] = [this.values, this.path];
    const side = (test: SmtTerm, work?: () => void): { values: typeof before; path: SmtTerm; isWhole: boolean } => {
      const conditions = smt.and([path, test]);
      const start = (this.path = conditions.args.length > LONGEST_PATH ? this.named("path", conditions) : conditions);
      this.values = new Map(before);
      if (start !== smt.FALSE) work?.();
      return { values: this.values, path: this.path, isWhole: this.path === start };
    };
    const [yes, no] = [side(condition, then), side(smt.not(condition), otherwise)];
    this.path = yes.isWhole && no.isWhole ? path : this.named("path", smt.or([yes.path, no.path]));
    this.values = yes.path === smt.FALSE ? no.values : yes.values;
    if (yes.path === smt.FALSE || no.path === smt.FALSE) return;
    for (const name of new Set([...yes.values.keys(), ...no.values.keys()])) {
      const [one, other] = [yes.values.get(name), no.values.get(name)];
      if (one === other) continue;
      const unset = one && other ? one : this.unset(name, (one ?? other)!.sort);
      this.values.set(name, this.named(`${site} joins ${name}`, smt.ite(condition, one ?? unset, other ?? unset)));
    }
  }

  protected statement(statement: Statement): void {
    this.budget.check();
    const { id, kind, targets, blocks } = statement;
    if (kind === "foreach") return this.forEach(statement);
    if (kind === "while") return this.whileLoop(statement);
    if (kind === "choose") return this.choose(statement, 0, blocks.length);
    if (kind === "parallel") {
      const start = this.settle();
      const ends = blocks.map((block) => {
        this.assumed = start;
        this.block(block);
        return this.settle();
      });
      this.assumed = this.named("assumed", smt.and(ends), true);
      return;
    }
    const values = this.evaluate(statement);
    if (kind === "return") this.finish(values, statement);
    else if (kind === "guard")
      this.demand({ key: `${id} guard`, kind, clause: statement.values[0], statement }, values[0]);
    else if (kind === "if") {
      const [then, otherwise] = blocks.map((block) => () => this.block(block));
      this.branch(`${id}`, this.named(`${id} test`, values[0]), then, otherwise);
    } else targets.forEach((name, index) => this.values.set(name, this.named(`${id} sets ${index}`, values[index])));
  }

  private choose(statement: Statement, from: number, to: number): void {
    if (to - from === 1) return this.block(statement.blocks[from]);
    const middle = (from + to) >> 1;
    const site = `${statement.id} chooses ${middle}`;
    this.branch(
      site,
      this.fresh(site, smt.BOOL),
      () => this.choose(statement, from, middle),
      () => this.choose(statement, middle, to),
    );
  }

  private finish(results: readonly SmtTerm[], statement?: Statement): void {
    const lookUp = bindings(this.process, this.inputs, results, this.lookUp);
    this.process.ensures.forEach((clause, index) =>
      this.demand({ key: `ensures ${index}`, kind: "postcondition", clause, statement }, this.claim(clause, lookUp)),
    );
    this.endings.push(this.failing(smt.FALSE));
    this.path = smt.FALSE;
  }

  /** A value of a declared type is null at first. Of others nothing is known. */
  private unset(name: string, sort: Sort): SmtTerm {
    return sort.kind === "opaque" ? nullOf(sort) : this.apply(`unset ${name}`, sort, []);
  }
}

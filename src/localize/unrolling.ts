import { OutOfBudget, type Budget } from "../core/budget.js";
import { LARGEST_SET, type Statement, type TypedProcess } from "../process/types/typed.js";
import * as smt from "../solver/smt-term.js";
import type { SmtTerm, Sort, Unknown } from "../solver/smt-term.js";
import { Execution, type Goal } from "./execution.js";
import type { Item } from "./sets.js";

export interface Bound {
  /** The most items in a set that comes from outside. */
  readonly items: number;
  /** The most rounds of a `while`. */
  readonly rounds: number;
  /** `foreach` takes the items last first. */
  readonly isReversed?: boolean;
}

/** One evaluation of a statement. A `foreach` has one for its set, and one for each round. */
export interface Step {
  readonly statement: Statement;
  readonly path: SmtTerm;
  readonly values: readonly SmtTerm[];
  readonly isRound?: boolean;
}

/** A use of an unknown function or constant. */
export interface Question {
  /** That of the function, or else `site` says where an answer was chosen for one call. */
  readonly name?: string;
  readonly site?: string;
  readonly args: readonly SmtTerm[];
  readonly answer: SmtTerm;
  readonly isAsked: SmtTerm;
}

const MOST_STEPS = 20_000;
const MOST_ITEMS = 2 * LARGEST_SET;

/** The runs within a bound. Sets are lists and loops are unrolled, so every model is a real run. */
export class Unrolling extends Execution {
  readonly steps: Step[] = [];
  readonly questions: Question[] = [];
  /** In the order in which they can be computed. */
  readonly names: { readonly name: Unknown; readonly value: SmtTerm }[] = [];
  /** Per obligation, the number of steps and of questions before it. */
  readonly stepsBefore: number[] = [];
  readonly questionsBefore: number[] = [];
  /** No run was left out for the bound. */
  isExact = true;
  /** Names the round of each loop around here. */
  protected round = "";
  private readonly sites = new Set<string>();

  constructor(
    process: TypedProcess,
    readonly bound: Bound,
    budget: Budget,
  ) {
    super(process, budget);
  }

  protected apply(name: string, sort: Sort, args: readonly SmtTerm[], when = smt.TRUE): SmtTerm {
    const answer = this.unknown(name, sort, args);
    this.questions.push({ name, args, answer, isAsked: smt.and([this.path, when]) });
    return answer;
  }

  /** A constant, so that it stays the same when an edit changes the arguments. */
  protected fresh(site: string, sort: Sort, args: readonly SmtTerm[] = [], when = smt.TRUE): SmtTerm {
    const answer = this.unknown(site + this.round, sort, []);
    this.questions.push({ site: site + this.round, args, answer, isAsked: smt.and([this.path, when]) });
    return answer;
  }

  protected unknown(name: string, sort: Sort, args: readonly SmtTerm[]): SmtTerm {
    if (sort.kind !== "set")
      return smt.unknown(
        name,
        sort,
        args.map((arg) => this.sets.native(arg)),
      );
    this.isExact = false;
    const items = Array.from({ length: this.bound.items }, (_, index) => ({
      value: this.unknown(`${name} item ${index}`, sort.element, args),
      isIn: this.unknown(`${name} has ${index}`, smt.BOOL, args),
    }));
    return this.sets.listed(sort, items);
  }

  protected named(site: string, value: SmtTerm, isOneWay = false): SmtTerm {
    if (value.sort.kind === "set") {
      const items = this.sets.itemsOf(value)!.filter(({ isIn }) => isIn !== smt.FALSE);
      if (items.length > MOST_ITEMS) throw new OutOfBudget("bound", "A set grows too large to be listed.");
      const short = ({ value, isIn }: Item, index: number): Item => ({
        value,
        isIn: this.named(`${site} ${index}`, isIn),
      });
      return this.sets.listed(value.sort, items.map(short));
    }
    if (value.args.length === 0) return value;
    let text = `named ${site}${this.round}`;
    if (this.sites.has(text)) text += ` ${this.names.length}`;
    this.sites.add(text);
    const name = smt.unknown(text, value.sort);
    this.names.push({ name, value });
    this.definitions.push(isOneWay ? smt.implies(name, value) : smt.equal(name, value));
    return name;
  }

  protected override evaluate(statement: Statement, place = this.placeOf(statement)): SmtTerm[] {
    const values = super.evaluate(statement, place);
    this.record({ statement, path: this.path, values });
    return values;
  }

  protected override demand(goal: Goal, claim: SmtTerm): void {
    this.stepsBefore.push(this.steps.length);
    this.questionsBefore.push(this.questions.length);
    super.demand(goal, claim);
  }

  protected forEach(loop: Statement): void {
    const [set] = this.evaluate(loop);
    const items = this.sets.itemsOf(set)!.slice();
    if (this.bound.isReversed) items.reverse();
    // The items are taken in one order only.
    this.isExact &&= items.length < 2;
    const outer = this.round;
    const seen = (count: number): SmtTerm => this.sets.listed(set.sort, items.slice(0, count));
    this.demandInvariants(loop, seen(0));
    this.roundNames(items).forEach((name, index) => {
      const { value, isIn } = items[index];
      this.round = `${outer}/${name}`;
      const isNew = this.named(`${loop.id} takes`, smt.and([isIn, smt.not(this.sets.has(seen(index), value))]));
      this.branch(`${loop.id}`, isNew, () => {
        this.values.set(loop.targets[0], value);
        this.record({ statement: loop, path: this.path, values: [value], isRound: true });
        this.block(loop.blocks[0]);
        this.demandInvariants(loop, seen(index + 1));
      });
    });
    this.round = outer;
  }

  protected roundNames(items: readonly Item[]): string[] {
    return items.map((_, index) => `${index}`);
  }

  protected whileLoop(loop: Statement): void {
    this.isExact = false;
    const outer = this.round;
    let goesOn = smt.TRUE;
    for (let round = 0; round <= this.bound.rounds; round++) {
      this.round = `${outer}/${round}`;
      const isReached = goesOn;
      goesOn = smt.FALSE;
      this.branch(`${loop.id} round`, isReached, () => {
        this.demandInvariants(loop);
        const test = this.named(`${loop.id} test`, this.evaluate(loop)[0]);
        goesOn = this.named(`${loop.id} goes on`, smt.and([isReached, test]));
        if (round === this.bound.rounds) this.assume(smt.not(test));
        else this.branch(`${loop.id}`, test, () => this.block(loop.blocks[0]));
      });
    }
    this.round = outer;
  }

  private record(step: Step): void {
    if (this.steps.push(step) > MOST_STEPS)
      throw new OutOfBudget("bound", "The loops are nested too deeply to unroll.");
  }
}

import { OutOfBudget } from "../../core/budget.js";
import type { Expression } from "../../process/expression.js";
import { tooHard } from "../../solver/smt-formulas.js";
import * as smt from "../../solver/smt-term.js";
import type { SmtTerm } from "../../solver/smt-term.js";
import type { Solver } from "../../solver/smt.js";
import type { Witness } from "../replay.js";
import type { Setting } from "../space.js";
import type { Assumptions } from "./assumptions.js";
import { BModel } from "./b-model.js";
import { pathCondition } from "./path-condition.js";
import { Precision } from "./precision.js";
import { conflictBeside } from "./service-solver.js";
import type { Typing } from "./typing.js";

/** Searches of the B-model for one question. */
const MOST_SEARCHES = 2000;

/** A setting whose meaning is a B-model. */
export type Abstraction = Setting & { readonly meaning: BModel };

/** A run of the B-model that some implementation allows, and the facts under which it happens. */
export interface Allowed {
  readonly abstraction: Abstraction;
  readonly witness: Witness;
  readonly facts: readonly SmtTerm[];
  /** Its cycle depends on a service that may answer differently in the next round, which the facts do not cover. */
  readonly asksAgain: boolean;
}

/** The B-models of one question, each finer than the last. */
export class Refinement {
  /** What is supposed of the services beside the assumptions. */
  private readonly supposed: SmtTerm[] = [];
  private searches = 0;
  /** The precision has grown since the last B-models were made. */
  private hasGrown = false;

  constructor(
    private readonly setting: Setting,
    private readonly typing: Typing,
    private readonly assumptions: Assumptions,
    readonly solver: Solver,
    private readonly conditions: readonly Expression[] = [],
    private precision = new Precision(),
  ) {}

  /** One for each outcome of the conditions that are open before any variable has a value, unless it is ruled out. */
  abstractions(): Abstraction[] {
    const { typing, precision, conditions } = this;
    if (++this.searches > MOST_SEARCHES) throw tooCoarse(`after ${MOST_SEARCHES} refinements`);
    this.hasGrown = false;
    let givens: SmtTerm[][] = [[]];
    const claims = conditions.map((condition) => typing.translate(condition, () => null, undefined, smt.BOOL));
    for (const claim of new Map(claims.map((each) => [each?.text, each])).values()) {
      if (claim && claim.kind !== "literal")
        givens = givens.flatMap((given) => [claim, smt.not(claim)].map((fact) => [...given, fact]));
    }
    return givens
      .filter((given) => !given.some((fact) => precision.excludes(fact, new Set(given.map(({ text }) => text)))))
      .map((given) => ({ ...this.setting, meaning: new BModel(typing, precision.copy(), conditions, given) }));
  }

  /** Supposes something of the services. What is learnt from here on holds for this question alone. */
  suppose(claim: SmtTerm): void {
    if (this.supposed.length === 0) this.precision = this.precision.copy();
    this.supposed.push(claim);
  }

  /** The formula with all that is assumed and supposed of the services in it. */
  situated(formula: SmtTerm, supposed: readonly SmtTerm[] = this.supposed): SmtTerm {
    const whole = smt.and([formula, ...supposed]);
    return smt.and([whole, ...this.assumptions.about(whole)]);
  }

  /**
   * The run with its facts, if some implementation allows it. Otherwise the next B-model will be finer.
   * Throws `OutOfBudget` if it cannot be.
   */
  async confirm(abstraction: Abstraction, witness: Witness): Promise<Allowed | undefined> {
    const { solver, precision } = this;
    const { facts, repeats, views, asksAgain } = pathCondition(abstraction, abstraction.meaning, witness);
    const whole = [...facts, ...repeats];
    const run = { abstraction, witness, facts: whole, asksAgain };
    if (whole.length === 0) return run;
    const answer = await solver.satisfiable(this.situated(smt.and(whole)));
    if (answer === "sat") return run;
    if (answer === "unknown") throw tooHard("whether a run can happen");
    for (const view of views) {
      const seen = view.map(({ fact }) => fact);
      const background = smt.and([...this.supposed, ...this.assumptions.about(smt.and([...seen, ...this.supposed]))]);
      const conflict = await conflictBeside(solver, background, seen);
      if (conflict === undefined || conflict.length === 0) continue;
      const texts = new Set(conflict.map((index) => seen[index].text));
      const sites = view.filter(({ fact }) => texts.has(fact.text)).map(({ site }) => site);
      const facts = conflict.map((index) => seen[index]);
      this.hasGrown = precision.learn(facts, sites) || this.hasGrown;
      if (this.hasGrown) return undefined;
    }
    if (this.hasGrown) return undefined;
    this.hasGrown = true;
    if (!precision.deepen()) throw tooCoarse(`with ${precision.depth} rounds of each loop told apart`);
    return undefined;
  }
}

function tooCoarse(when: string): OutOfBudget {
  return new OutOfBudget("abstraction", `A run could be neither confirmed nor ruled out ${when}.`);
}

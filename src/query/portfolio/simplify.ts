import type { Budget } from "../../core/budget.js";
import { constant, joined, negated, type Condition } from "../../logic/condition.js";
import type { Formula } from "../../logic/formula.js";
import { toCondition } from "../../net/conditions.js";
import { initialMarking, type Marking } from "../../net/net.js";
import { satisfies } from "../../net/predicate.js";
import type { Structure } from "../../net/structure.js";
import { withinSafeBounds } from "./exclusion.js";
import { StateEquation } from "./state-equation.js";
import { settledAtStart, withIdentities } from "../../logic/identities.js";
import { sampleMarkings } from "./walker.js";

/** Turns of the state equation, of about a millisecond each, for one question and for one formula. */
const EFFORT_A_QUESTION = 5;
const EFFORT_A_FORMULA = 10;
/** A question that pays is charged this part of its effort. */
const SUCCESS_DISCOUNT = 0.2;
/** What a question costs that needs less than a turn. */
const LEAST_EFFORT = 0.25;

/** Makes formulas smaller by what is cheap to know of the net's reachable markings. */
export class Simplifier {
  private readonly initial: Marking;
  private readonly equation: StateEquation;
  private samples: Marking[] | undefined;
  private effortLeft = 0;

  constructor(
    private readonly structure: Structure,
    budget: Budget,
  ) {
    this.initial = initialMarking(structure.net);
    this.equation = new StateEquation(structure, budget);
  }

  /**
   * A formula with the same value in the initial marking, in which each predicate is a `Condition`, and so has no
   * negation. It may be a constant.
   */
  formula(formula: Formula): Formula {
    this.effortLeft = EFFORT_A_FORMULA;
    return this.plain(this.plain(formula), (condition) => this.pruned(withinSafeBounds(this.structure, condition)));
  }

  /** The same without the state equation. */
  plain(formula: Formula, rewrite = (condition: Condition): Condition => condition): Formula {
    const rewritten = withIdentities(formula, (predicate) => rewrite(toCondition(this.structure, predicate)));
    return settledAtStart(rewritten, (predicate) => satisfies(this.structure, this.initial, predicate));
  }

  /** An equivalent on all reachable markings, without the parts that the state equation shows never to change. */
  condition(condition: Condition): Condition {
    this.effortLeft = EFFORT_A_FORMULA;
    return this.pruned(withinSafeBounds(this.structure, condition));
  }

  private pruned(condition: Condition): Condition {
    if (condition.op === "constant" || this.effortLeft <= 0) return condition;
    const { structure } = this;
    const value = satisfies(structure, this.initial, condition);
    this.samples ??= sampleMarkings(structure);
    if (this.samples.every((marking) => satisfies(structure, marking, condition) === value)) {
      const before = this.equation.turns;
      const isConstant = this.equation.excludes(value ? negated(condition) : condition, EFFORT_A_QUESTION);
      const effort = LEAST_EFFORT + this.equation.turns - before;
      this.effortLeft -= isConstant ? effort * SUCCESS_DISCOUNT : effort;
      if (isConstant) return constant(value);
    }
    if (condition.op === "atMost") return condition;
    return joined(
      condition.op,
      condition.operands.map((operand) => this.pruned(operand)),
    );
  }
}

import { cached } from "../core/arrays.js";
import { distance, holdAtLeast, holdAtMost, negated, sumKey, type Condition } from "../logic/condition.js";
import type { AtMost, Summand } from "../logic/formula.js";
import { GIVEN, Simplex } from "./simplex.js";

/** Whole values by variable, or why there are none. */
export type Solution = Float64Array | "infeasible" | "undecided";

/** Gives a condition that all real solutions meet and these values, which may be fractions, do not. */
export type Refiner = (values: Float64Array) => Condition | undefined;

/** One of the options must hold, because of the choice at depth `reason`. */
interface Disjunction {
  readonly options: readonly Condition[];
  readonly reason: number;
}

interface Choice {
  readonly options: readonly Condition[];
  tried: number;
  readonly mark: number;
  readonly disjunctions: number;
  /** The depths of the earlier choices on which the failures of its options rest. */
  readonly blamed: Set<number>;
}

/** About a millisecond. */
const WORK_A_TURN = 200_000;
/** Fractions are told from whole numbers by this. It steers the search only; no proof rests on it. */
const TOLERANCE = 1e-7;
/** Branching on fractions need not end. */
const MOST_SPLITS = 400;

/**
 * Conditions on whole numbers from 0 up, where a condition's places are the variables. It branches on disjunctions
 * and fractions, and jumps back over choices that played no part in a failure. "Infeasible" is an exact proof.
 * One `solve` may be under way at a time. After it has thrown `OutOfBudget`, the instance is of no further use.
 */
export class IntegerProgram {
  private readonly simplex = new Simplex();
  private readonly one = this.simplex.addVariable(1, 1);
  /** Per variable, its number in the simplex. */
  private readonly variables: number[] = [];
  private readonly sums = new Map<string, number>();
  private readonly sumOf = new WeakMap<AtMost, number>();
  private readonly lemmas: Disjunction[] = [];
  private readonly disjunctions: Disjunction[] = [];

  constructor(size: number) {
    this.variables.length = size;
  }

  /** Declares a variable that nothing defines. */
  free(variable: number): void {
    this.variables[variable] = this.simplex.addVariable(0, Infinity);
  }

  /** Declares a variable that is `offset` plus a sum of declared ones. */
  define(variable: number, offset: number, sum: readonly Summand[]): void {
    const start = offset === 0 ? [] : [{ place: this.one, factor: offset }];
    this.variables[variable] = this.simplex.addSum([...start, ...this.inSimplex(sum, 1)], 0);
  }

  /** Yields about every millisecond, and gives up after `effort` such turns. What `refine` adds is kept for good. */
  *solve(condition: Condition, refine: Refiner, effort = Infinity): Generator<void, Solution> {
    const { simplex } = this;
    simplex.undo(0);
    this.disjunctions.length = 0;
    const choices: Choice[] = [];
    const values = new Float64Array(this.variables.length);
    let isConsistent = this.assume(condition, GIVEN);
    for (let turns = 0, splits = 0, turnEnds = simplex.work + WORK_A_TURN; ;) {
      const status = isConsistent ? simplex.check(turnEnds) : "infeasible";
      if (status === "paused") {
        if (++turns >= effort) return "undecided";
        yield;
        turnEnds = simplex.work + WORK_A_TURN;
        continue;
      }
      if (status === "infeasible") {
        if (!this.jumpBack(choices)) return "infeasible";
      } else {
        for (let variable = 0; variable < values.length; variable++) {
          values[variable] = simplex.value(this.variables[variable]);
        }
        simplex.work += 2 * values.length + 20 * (this.disjunctions.length + this.lemmas.length);
        let broken = this.brokenDisjunction(values) ?? this.newLemma(refine, values);
        if (broken === undefined) {
          broken = split(values);
          if (broken === undefined) return values;
          if (++splits > MOST_SPLITS) return "undecided";
        }
        const options = broken.options.toSorted((left, right) => distance(left, values) - distance(right, values));
        const blamed = new Set([broken.reason]);
        choices.push({ options, tried: 0, mark: simplex.mark(), disjunctions: this.disjunctions.length, blamed });
      }
      isConsistent = this.tryNext(choices.at(-1)!, choices.length);
    }
  }

  /** Drops the choices that the conflict exhausts or does not concern, and tells whether one is left. */
  private jumpBack(choices: Choice[]): boolean {
    let blamed = new Set(this.simplex.conflict);
    for (; choices.length > 0; choices.pop()) {
      const choice = choices.at(-1)!;
      if (!blamed.delete(choices.length)) continue;
      for (const depth of blamed) choice.blamed.add(depth);
      if (choice.tried < choice.options.length) return true;
      blamed = choice.blamed;
    }
    return false;
  }

  private tryNext(choice: Choice, depth: number): boolean {
    this.simplex.undo(choice.mark);
    this.disjunctions.length = choice.disjunctions;
    const failed = choice.options.slice(0, choice.tried).filter(({ op }) => op === "atMost");
    this.simplex.work += 50 * choice.tried + 50;
    return [choice.options[choice.tried++], ...failed.map(negated)].every((part) => this.assume(part, depth));
  }

  private assume(condition: Condition, reason: number): boolean {
    switch (condition.op) {
      case "constant":
        if (!condition.value) this.simplex.conflict = [reason];
        return condition.value;
      case "atMost":
        return this.simplex.tighten(...this.asBound(condition), reason);
      case "and":
        return condition.operands.every((operand) => this.assume(operand, reason));
      case "or":
        this.disjunctions.push({ options: condition.operands, reason });
        return true;
    }
  }

  private asBound(comparison: AtMost): [variable: number, isUpper: boolean, bound: number] {
    const { sum, bound } = comparison;
    const sign = Math.sign(sum[0].factor);
    let variable =
      sum.length === 1 && sum[0].factor === sign ? this.variables[sum[0].place] : this.sumOf.get(comparison);
    if (variable === undefined) {
      variable = cached(this.sums, sumKey(sum), () => this.simplex.addSum(this.inSimplex(sum, sign)));
      this.sumOf.set(comparison, variable);
    }
    return [variable, sign > 0, sign > 0 ? bound : 0 - bound];
  }

  private inSimplex(sum: readonly Summand[], sign: number): Summand[] {
    return sum
      .map(({ place, factor }) => ({ place: this.variables[place], factor: factor * sign }))
      .sort((left, right) => left.place - right.place);
  }

  /** Of the disjunctions that the values break, the one with the fewest options that the bounds still allow. */
  private brokenDisjunction(values: Float64Array): Disjunction | undefined {
    let chosen: Disjunction | undefined;
    let fewest = Infinity;
    for (const disjunction of [...this.disjunctions, ...this.lemmas]) {
      if (disjunction.options.some((option) => distance(option, values) < TOLERANCE)) continue;
      const open = disjunction.options.filter((option) => this.mayHold(option)).length;
      this.simplex.work += 20 * disjunction.options.length;
      if (open <= 1) return disjunction;
      if (open < fewest) [chosen, fewest] = [disjunction, open];
    }
    return chosen;
  }

  private mayHold(condition: Condition): boolean {
    if (condition.op === "and") return condition.operands.every((operand) => this.mayHold(operand));
    return condition.op !== "atMost" || condition.sum.length > 1 || this.simplex.admits(...this.asBound(condition));
  }

  private newLemma(refine: Refiner, values: Float64Array): Disjunction | undefined {
    const lemma = refine(values);
    this.simplex.work += 40 * values.length;
    if (lemma === undefined || distance(lemma, values) < TOLERANCE) return undefined;
    this.lemmas.push({ options: lemma.op === "or" ? lemma.operands : [lemma], reason: GIVEN });
    return this.lemmas.at(-1);
  }
}

/** The two sides of the first value that is not whole. */
function split(values: Float64Array): Disjunction | undefined {
  const variable = values.findIndex((value) => Math.abs(value - Math.round(value)) > TOLERANCE);
  if (variable < 0) return undefined;
  const below = Math.floor(values[variable]);
  return { options: [holdAtMost([variable], below), holdAtLeast([variable], below + 1)], reason: GIVEN };
}

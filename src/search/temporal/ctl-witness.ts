import { cached } from "../../core/arrays.js";
import { ALL_MARKS } from "../../logic/buchi.js";
import type { Ctl, Until } from "../../logic/ctl.js";
import { YES } from "../../logic/ltl-evaluation.js";
import type { Temporal } from "../../logic/temporal.js";
import type { CtlSearch } from "./ctl-search.js";
import { FairCycles, type Lasso } from "./fair-cycle.js";
import { MarkedGraph, STUTTER } from "./marked-graph.js";
import type { Steps } from "./observed-system.js";

/** One run that shows a CTL formula's value, as far as one run can. */
export interface CtlWitness extends Lasso {
  /** What the run does, in LTL. Its atoms are the `claims`, which may themselves speak of all runs from a state. */
  readonly shows: Temporal;
  readonly claims: readonly Ctl[];
}

/** To find a shorter run than the search did, formulas are decided in further states, with this effort in all and each. */
const SHORTENING_EFFORT = 300_000;
const EFFORT_A_STATE = 20_000;

/** Whether a run can help to show that the formula has this value. */
export function hasWitness(formula: Ctl, value: boolean): boolean {
  if (formula.op === "not") return hasWitness(formula.operand, !value);
  if (formula.op === "and") return formula.operands.some((part) => hasWitness(part, value));
  return value && formula.op !== "atom";
}

/** Follows the existential parts of a formula that the search has decided in the initial state. */
export function* ctlWitness(search: CtlSearch, formula: Ctl, value: boolean): Steps<CtlWitness | undefined> {
  const builder = new WitnessBuilder(search);
  const shows = yield* builder.show(formula, value);
  const { path, loop, claims } = builder;
  return shows.op === "atom" ? undefined : { path, loop, shows, claims };
}

class WitnessBuilder {
  readonly path: number[] = [];
  readonly claims: Ctl[] = [];
  loop: number | undefined;
  private state = 0;
  private readonly shorteningEnds: number;

  constructor(private readonly search: CtlSearch) {
    this.shorteningEnds = search.work + SHORTENING_EFFORT;
  }

  /** Extends the path from its end, where the formula has the value. */
  *show(formula: Ctl, value: boolean): Steps<Temporal> {
    if (!hasWitness(formula, value)) return this.claim(formula, value);
    if (formula.op === "not") return yield* this.show(formula.operand, !value);
    if (formula.op === "until") return yield* this.showUntil(formula);
    if (formula.op === "next") {
      const { graph } = this.search;
      const count = graph.all(this.state);
      const targets = graph.targets.subarray(0, count);
      const index = targets.findIndex((target) => this.search.known(formula.operand, target) === true);
      this.path.push(graph.labels[index]);
      this.state = targets[index];
      return { op: "X", operand: yield* this.show(formula.operand, true) };
    }
    const parts = formula.op === "and" ? formula.operands : [];
    const part = parts.find((one) => hasWitness(one, value) && this.search.known(one, this.state) === value);
    if (part === undefined) return this.claim(formula, value);
    const others = value ? parts.filter((one) => one !== part).map((one) => this.claim(one, true)) : [];
    const shown = yield* this.show(part, value);
    return others.length === 0 ? shown : { op: "and", operands: [...others, shown] };
  }

  private *showUntil(formula: Until): Steps<Temporal> {
    const { hold, goal, isWeak } = formula;
    const states = [this.state];
    const numbers = new Map([[this.state, 0]]);
    const { graph } = this.search;
    const part = new MarkedGraph(graph.memory.budget);
    for (const [node, state] of states.entries()) {
      if (yield* this.holds(goal, state)) {
        for (const label of part.labelsOf(part.stem((at) => at === node))) this.path.push(label);
        this.state = state;
        const right = yield* this.show(goal, true);
        return hold === this.search.table.true
          ? { op: "F", operand: right }
          : { op: "U", left: this.claim(hold, true), right };
      }
      const isOnTheWay = (this.isShortening || this.search.known(formula, state)) && (yield* this.holds(hold, state));
      const count = isOnTheWay ? graph.all(state) : 0;
      if (isOnTheWay && isWeak && count === 0) part.link(STUTTER, node, ALL_MARKS);
      for (const [index, target] of graph.targets.subarray(0, count).entries()) {
        part.link(
          graph.labels[index],
          cached(numbers, target, () => states.push(target) - 1),
          ALL_MARKS,
        );
      }
      part.close();
      if (node % 64 === 63) yield;
    }
    const { path, loop } = (yield* new FairCycles(part).nearest())!;
    this.loop = this.path.length + loop!;
    for (const label of path) this.path.push(label);
    return { op: "G", operand: this.claim(hold, true) };
  }

  private get isShortening(): boolean {
    return this.search.work < this.shorteningEnds;
  }

  private *holds(formula: Ctl, state: number): Steps<boolean> {
    if (formula.cost > 0 && !this.isShortening) return this.search.known(formula, state) === true;
    return (yield* this.search.value(formula, state, EFFORT_A_STATE)) === YES;
  }

  private claim(formula: Ctl, value: boolean): Temporal {
    return { op: "atom", atom: this.claims.push(value ? formula : this.search.table.not(formula)) - 1 };
  }
}

import type { Budget } from "../../core/budget.js";
import type { Formula } from "../../logic/formula.js";
import { reduceNet, type Keeps, type Reduced } from "../../net/reductions/reduce.js";
import type { Structure } from "../../net/structure.js";
import type { Fairness } from "../../search/temporal/fair-cycle.js";
import type { LazyGraph } from "../../search/temporal/lazy-graph.js";
import type { Steps } from "../../search/temporal/observed-system.js";
import { NetSpace } from "../net-space.js";
import type { Attempt, Method } from "../portfolio/attempt.js";
import { abstracted, type Abstraction } from "./atoms.js";
import { ObservedNet } from "./observed-net.js";

/** A search up to stuttering keeps all of its first steps, for a formula that counts no more than this many. */
export const MOST_STEPS_COUNTED = 6;

/** A net's whole graph, made by its space's system. */
export interface Explored {
  readonly space: NetSpace;
  readonly graph: LazyGraph;
}

export interface TemporalOptions {
  /** The plain search uses this graph. Reductions must be off. */
  readonly explored?: Explored;
  /** False turns every reduction off. */
  readonly reduce?: boolean;
  /** For LTL, with transitions as labels. */
  readonly fairness?: readonly Fairness[];
  /** Hears of the states that searches have stored. */
  readonly onStates?: (states: number) => void;
}

/** A formula and the net on which it is searched, which is a reduced one if `keeps` is given. */
export class Question {
  readonly abstraction: Abstraction;
  readonly model: ObservedNet;
  readonly reduced: Reduced | undefined;
  /** What every answer on this net rests on. */
  readonly methods: readonly Method[];

  constructor(
    structure: Structure,
    formula: Formula,
    keeps: Keeps | undefined,
    budget: Budget,
    { reduce, explored }: TemporalOptions,
  ) {
    this.reduced = keeps && reduceNet(structure, formula, keeps, budget);
    const { net } = this.reduced ?? structure;
    const space = explored?.space ?? new NetSpace(net, budget, reduce);
    this.abstraction = abstracted(space.structure, this.reduced?.formula ?? formula);
    this.model = new ObservedNet(space, this.abstraction.atoms);
    const isSmaller =
      net.places.length < structure.net.places.length || net.transitions.length < structure.net.transitions.length;
    this.methods = isSmaller ? ["structural-reduction"] : [];
  }
}

/** Turns synchronous work into an attempt. Waiting for a promise costs too much to do it inside a search. */
export async function* attempting<Result>(steps: Steps<Result | undefined>): Attempt<Result> {
  return yield* steps;
}

/** The same work, which tells `onStates` how its graph grows. */
export function* counting<Result>(
  steps: Steps<Result>,
  graph: { readonly size: number },
  { onStates }: TemporalOptions,
): Steps<Result> {
  for (let told = 0; ; yield) {
    const step = steps.next();
    onStates?.(graph.size - told);
    told = graph.size;
    if (step.done) return step.value;
  }
}

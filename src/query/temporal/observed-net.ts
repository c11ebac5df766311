import { distance, type Condition } from "../../logic/condition.js";
import type { Predicate } from "../../logic/formula.js";
import type { Proposition } from "../../logic/temporal.js";
import { toCondition } from "../../net/conditions.js";
import type { MarkingSystem } from "../../net/marking-system.js";
import type { Marking } from "../../net/net.js";
import type { Selector } from "../../search/exploration.js";
import type { LazyGraph } from "../../search/temporal/lazy-graph.js";
import type { ObservedSystem } from "../../search/temporal/observed-system.js";
import type { NetSpace } from "../net-space.js";
import { comparisonsOf, concrete, movers } from "./atoms.js";
import { sparseTest } from "./sparse-test.js";

/** A selector may fail to reduce this often in a row before it is tried in fewer and fewer states. */
const PATIENCE = 32;
const LONGEST_REST = 64;

/** A net as CTL and LTL see it, with the stubborn sets that are sound for each. */
export class ObservedNet implements ObservedSystem {
  readonly system: MarkingSystem;
  readonly atoms: number;
  private readonly tests: (() => boolean)[];

  constructor(
    readonly space: NetSpace,
    readonly conditions: readonly Condition[],
  ) {
    this.system = space.system;
    this.atoms = conditions.length;
    this.tests = conditions.map((condition) => sparseTest(this.system, condition));
  }

  holds(atom: number): boolean {
    return this.tests[atom]();
  }

  /** The marking's number in a graph of this system. */
  stateIn(graph: LazyGraph, marking: Marking): number {
    try {
      this.system.initial = marking;
      return graph.addStart();
    } finally {
      this.system.initial = this.space.initial;
    }
  }

  conditionOf(proposition: Proposition): Condition {
    return toCondition(this.space.structure, concrete(proposition, this.conditions) as Predicate);
  }

  /** A step of the stubborn set can be moved to the front of a path to the goal, if it cannot make `hold` false. */
  towards(goal: Proposition, hold: Proposition): Selector | undefined {
    const { space } = this;
    const condition = this.conditionOf(goal);
    if (!space.reduces || (condition.op === "constant" && condition.value)) return undefined;
    const risky = movers(space.structure.rules, comparisonsOf(this.conditionOf(hold)), (gain) => gain > 0);
    const select = this.avoiding(risky, space.towards(condition)()!);
    const isMet = sparseTest(this.system, condition);
    return (enabled, count) => (isMet() ? count : select(enabled, count));
  }

  distanceTo(goal: Proposition): () => number {
    const condition = this.conditionOf(goal);
    return () => distance(condition, this.space.marking);
  }

  /** Stubborn sets of steps that no atom notices. For CTL, which also sees where paths part, they have one step. */
  unnoticed(logic: "ctl" | "ltl"): Selector {
    const { space } = this;
    const visible = movers(space.structure.rules, this.conditions.flatMap(comparisonsOf), (gain) => gain !== 0);
    return this.avoiding(visible, space.keepingEnds(visible)()!, logic === "ctl" ? 1 : Infinity);
  }

  /** Keeps the choice of `select` only if it has no flagged transition, and is no larger than `most`. */
  private avoiding(flagged: Uint8Array, select: Selector, most = Infinity): Selector {
    const chosen = new Int32Array(flagged.length);
    let failures = 0;
    let rest = 0;
    return (enabled, count) => {
      if (rest-- > 0) return count;
      for (let index = 0; index < count; index++) chosen[index] = enabled[index];
      const fewer = select(chosen, count);
      let isKept = fewer < count && fewer <= most;
      for (let index = 0; isKept && index < fewer; index++) isKept = flagged[chosen[index]] === 0;
      failures = isKept ? 0 : failures + 1;
      rest = Math.min(LONGEST_REST, Math.floor(failures / PATIENCE));
      if (!isKept) return count;
      for (let index = 0; index < fewer; index++) enabled[index] = chosen[index];
      return fewer;
    };
  }
}

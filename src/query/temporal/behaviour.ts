import { indicesWhere, unique } from "../../core/arrays.js";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import { toBuchi } from "../../logic/buchi-translation.js";
import type { Ctl, CtlTable } from "../../logic/ctl.js";
import { MAYBE, YES } from "../../logic/ltl-evaluation.js";
import type { Temporal } from "../../logic/temporal.js";
import { MarkingSystem } from "../../net/marking-system.js";
import { initialMarking, type Marking } from "../../net/net.js";
import { isEnabled, type Structure } from "../../net/structure.js";
import { CtlSearch } from "../../search/temporal/ctl-search.js";
import type { Fairness, Lasso } from "../../search/temporal/fair-cycle.js";
import { LazyGraph } from "../../search/temporal/lazy-graph.js";
import { completed, type ObservedSystem } from "../../search/temporal/observed-system.js";
import { Reader } from "../../search/temporal/product.js";
import { shortLasso } from "../../search/temporal/short-lasso.js";
import type { ObservedNet } from "./observed-net.js";
import type { MarkingTest } from "./replay.js";

/** What the runs that show a finding have in common: an LTL formula, whose atoms are any tests of a marking. */
export interface Behaviour {
  readonly structure: Structure;
  readonly formula: Temporal;
  readonly atoms: readonly MarkingTest[];
  readonly fairness?: readonly Fairness[];
}

/** A state of the judge's searches takes about as long as this many of a plain one. */
const COST_OF_A_STATE = 5;
/** These searches are not reduced, so the judge stops once this many of them have been too large. */
const MOST_GIVEN_UP = 3;
const EFFORT_A_MARKING = 20_000;
const EFFORT_OF_TESTS = 300_000;

/** Tests that decide CTL formulas in any marking. They share what they learn, and say `MAYBE` once it costs too much. */
export function ctlTests(model: ObservedNet, table: CtlTable, formulas: readonly Ctl[]): MarkingTest[] {
  let search: CtlSearch | undefined;
  let isSpent = false;
  return formulas.map((formula) => (marking) => {
    if (isSpent) return MAYBE;
    try {
      search ??= new CtlSearch(model, new LazyGraph(model.system, model.space.budget), table);
      search.isReduced = true;
      const state = model.stateIn(search.graph, marking);
      const effort = search.work < EFFORT_OF_TESTS ? EFFORT_A_MARKING : 0;
      return completed(search.value(formula, state, effort), model.space.budget);
    } catch (error) {
      if (!(error instanceof OutOfBudget)) throw error;
      isSpent = true;
      return MAYBE;
    }
  });
}

/** Answers the questions about other runs that an essential path needs. */
export class BehaviourJudge {
  private readonly system: MarkingSystem;
  private readonly model: ObservedSystem;
  private showing: Reader | undefined;
  private avoiding: Reader | undefined;
  private barred: number[] = [];
  private givenUp = 0;
  private hasDoubt = false;

  constructor(
    private readonly behaviour: Behaviour,
    private readonly budget: Budget,
    private readonly onStates: (states: number) => void = () => {},
  ) {
    const { structure, atoms } = behaviour;
    const system = (this.system = new MarkingSystem(structure, initialMarking(structure.net)));
    const enabled = new Int32Array(system.groups);
    const isHeldUp = (): boolean =>
      system.enabled(enabled) === 0 &&
      this.barred.some((transition) => isEnabled(structure.rules[transition], system.marking));
    this.model = {
      system,
      atoms: atoms.length + 1,
      holds: (atom) => {
        if (atom === atoms.length) return isHeldUp();
        const truth = atoms[atom](system.marking);
        this.hasDoubt ||= truth === MAYBE;
        return truth === YES;
      },
    };
  }

  /** Whether every strongly fair run without the flagged transitions shows it. A run that only they could continue does not. */
  isForced(forbidden: Uint8Array, limit: number): boolean | undefined {
    const { structure, formula, atoms } = this.behaviour;
    if (this.givenUp >= MOST_GIVEN_UP) return undefined;
    const heldUp: Temporal = { op: "F", operand: { op: "atom", atom: atoms.length } };
    this.avoiding ??= this.readerOf({ op: "or", operands: [{ op: "not", operand: formula }, heldUp] });
    this.bar(forbidden);
    const found = this.search(
      this.avoiding,
      initialMarking(structure.net),
      0,
      this.toEach("strong"),
      limit / COST_OF_A_STATE + structure.rules.length,
    );
    if (found === "undecided") this.givenUp++;
    return found === "undecided" ? undefined : found === "none";
  }

  /** A short run that shows it and is weakly fair to every transition, if `limit` states tell of one. */
  fairRun(limit: number): Lasso | undefined {
    const { structure, formula } = this.behaviour;
    this.bar();
    const reader = (this.showing ??= this.readerOf(formula));
    const found = this.search(reader, initialMarking(structure.net), 0, this.toEach("weak"), limit);
    return typeof found === "string" ? undefined : found;
  }

  /** Whether a run that starts with the path can show it. */
  isPossibleAfter(path: readonly number[], limit: number): boolean {
    const { structure, formula, fairness = [] } = this.behaviour;
    const reader = (this.showing ??= this.readerOf(formula));
    const { system } = this;
    this.bar();
    system.load(initialMarking(structure.net));
    let modes = reader.automaton.states.length > 0 ? [0] : [];
    for (const transition of path) {
      const letter = reader.letter();
      modes = unique(modes.flatMap((mode) => reader.moves(letter, mode, this.budget).map(({ target }) => target)));
      system.step(transition);
    }
    const marking = system.marking.slice();
    this.onStates(path.length);
    return modes.some((mode) => typeof this.search(reader, marking, mode, fairness, limit) !== "string");
  }

  private bar(forbidden?: Uint8Array): void {
    this.system.forbidden = forbidden;
    this.barred = indicesWhere(forbidden ?? [], (flag) => flag === 1);
  }

  private readerOf(formula: Temporal): Reader {
    return new Reader(this.model, toBuchi(formula, this.budget));
  }

  private toEach(kind: Fairness["kind"]): Fairness[] {
    return this.behaviour.structure.rules.map((_, transition) => ({ kind, labels: [transition] }));
  }

  private search(
    reader: Reader,
    from: Marking,
    mode: number,
    fairness: readonly Fairness[],
    limit: number,
  ): Lasso | "none" | "undecided" {
    this.system.initial = from;
    this.hasDoubt = false;
    const graph = new LazyGraph(this.system, this.budget);
    const steps = shortLasso(reader, graph, limit, fairness, mode);
    let step = steps.next();
    for (; !step.done && !this.hasDoubt; step = steps.next()) this.budget.check();
    this.onStates(graph.size * COST_OF_A_STATE);
    return step.done && !this.hasDoubt ? step.value : "undecided";
  }
}

import type { Budget } from "../../core/budget.js";
import { toBuchi } from "../../logic/buchi-translation.js";
import { stepsCounted, type Buchi } from "../../logic/buchi.js";
import type { Formula } from "../../logic/formula.js";
import { NO, YES, type Truth } from "../../logic/ltl-evaluation.js";
import { asRunQuestion, mentions } from "../../logic/temporal.js";
import { findPump } from "../../net/pump.js";
import type { Structure } from "../../net/structure.js";
import { Bias, lubySequence } from "../../search/temporal/bias.js";
import { LazyGraph } from "../../search/temporal/lazy-graph.js";
import type { Lasso } from "../../search/temporal/fair-cycle.js";
import { LtlSearch } from "../../search/temporal/ltl-search.js";
import type { Steps } from "../../search/temporal/observed-system.js";
import { Reader } from "../../search/temporal/product.js";
import type { Answer, Method, Tactic } from "../portfolio/attempt.js";
import { Walker } from "../portfolio/walker.js";
import { abstracted, type Abstraction } from "./atoms.js";
import { attempting, counting, MOST_STEPS_COUNTED, Question, type TemporalOptions } from "./question.js";
import { conditionTests, valueOnLasso } from "./replay.js";

const SHORTEST_DIVE = 2_000;
/** The hunt for a run that piles up tokens looks at this many short walks, and at more while they do pile up. */
const PUMP_WALKS = 100;
const PUMP_SHARE = 0.3;
const STEPS_A_WALK = 37;

/** The ways to decide one LTL formula on a net. They share its automaton. */
export class LtlTactics {
  private prepared: { question: Question; automaton: Buchi; reader: Reader; proves: boolean } | undefined;
  private unreduced: Abstraction | undefined;
  private readonly reduces: boolean;

  constructor(
    private readonly structure: Structure,
    private readonly formula: Formula,
    private readonly options: TemporalOptions = {},
  ) {
    // Reductions reorder and drop steps, which may turn a fair run into an unfair one.
    this.reduces = options.reduce !== false && !options.fairness?.length;
  }

  get all(): Tactic[] {
    return [
      { start: (budget) => attempting(this.search(budget)) },
      { start: (budget) => attempting(this.dive(budget)) },
      { start: (budget) => attempting(this.searchUpToStuttering(budget)) },
      { share: PUMP_SHARE, start: () => attempting(this.pump()) },
    ];
  }

  /** The whole product, with stubborn sets where the automaton waits. */
  *search(budget: Budget): Steps<Answer | undefined> {
    const { reader } = this.prepare(budget);
    const graph = this.options.explored?.graph ?? new LazyGraph(reader.model.system, budget);
    const search = new LtlSearch(reader, graph, { fairness: this.options.fairness, isReduced: this.reduces });
    const found = yield* counting(search.find(), graph, this.options);
    return this.answer(found, this.reduces ? ["search", "stubborn-sets"] : ["search"]);
  }

  /** The product with a graph that keeps every run up to stuttering. */
  *searchUpToStuttering(budget: Budget): Steps<Answer | undefined> {
    const { question, automaton, reader } = this.prepare(budget);
    const fromDepth = stepsCounted(automaton);
    if (!this.reduces || fromDepth > MOST_STEPS_COUNTED) return undefined;
    const graph = new LazyGraph(reader.model.system, budget, { select: question.model.unnoticed("ltl"), fromDepth });
    yield* graph.prepare();
    const found = yield* counting(new LtlSearch(reader, graph).find(), graph, this.options);
    return this.answer(found, ["search", "stubborn-sets"]);
  }

  /** Short searches from the start, each in another style. */
  *dive(budget: Budget): Steps<Answer | undefined> {
    const { reader } = this.prepare(budget);
    const { fairness } = this.options;
    const bias = new Bias(1);
    for (const length of lubySequence()) {
      bias.change();
      const graph = new LazyGraph(reader.model.system, budget);
      const isReduced = this.reduces && bias.random.below(4) === 0;
      const search = new LtlSearch(reader, graph, { fairness, bias, isReduced, isGuided: bias.random.below(4) === 0 });
      const found = yield* counting(search.find(length * SHORTEST_DIVE), graph, this.options);
      if (found !== "undecided") return this.answer(found, [found === "none" ? "search" : "walk"]);
      yield;
    }
  }

  /** A run whose cycle adds tokens never repeats a marking, so no search of the markings can find it. */
  *pump(): Steps<Answer | undefined> {
    const { structure } = this;
    // The tokens that pile up may enable a transition, to which the run would then be unfair.
    if (this.options.fairness?.length) return undefined;
    const walker = new Walker(structure, [], 1);
    for (let misses = 0; misses < PUMP_WALKS; yield) {
      walker.advance(STEPS_A_WALK);
      const path = walker.trail;
      const loop = findPump(structure, path)?.loop;
      misses = loop === undefined ? misses + 1 : 0;
      if (loop === undefined) continue;
      const { truth, proves } = this.replayed({ path, loop });
      if (truth === YES) return { value: proves, methods: ["walk"], path, loop };
    }
    return undefined;
  }

  /** Whether the run of the unreduced net is one that is sought, and what such a run proves. */
  private replayed(lasso: Lasso): { truth: Truth; proves: boolean } {
    const { structure } = this;
    const { formula, atoms } = (this.unreduced ??= abstracted(structure, this.formula));
    const { sought, proves } = asRunQuestion(formula)!;
    return {
      truth: valueOnLasso(structure, sought, conditionTests(structure, atoms), lasso, this.options.fairness),
      proves,
    };
  }

  private prepare(budget: Budget): NonNullable<LtlTactics["prepared"]> {
    if (this.prepared !== undefined) return this.prepared;
    const { structure, formula, reduces } = this;
    const keeps = mentions(formula, "X") ? "steps" : "ltl";
    const question = new Question(structure, formula, reduces ? keeps : undefined, budget, {
      ...this.options,
      reduce: reduces,
    });
    const { sought, proves } = asRunQuestion(question.abstraction.formula)!;
    const automaton = toBuchi(sought, budget);
    return (this.prepared = { question, automaton, reader: new Reader(question.model, automaton), proves });
  }

  private answer(found: Lasso | "none" | "undecided", how: readonly Method[]): Answer | undefined {
    if (found === "undecided") return undefined;
    const { question, proves } = this.prepared!;
    const methods = [...question.methods, ...how];
    if (found === "none") return { value: !proves, methods };
    const lasso = this.restored(found, question);
    if (this.replayed(lasso).truth === NO) {
      throw new Error("A run that was found for an LTL formula does not replay.");
    }
    return { value: proves, methods, ...lasso };
  }

  private restored({ path, loop }: Lasso, { reduced }: Question): Lasso {
    if (reduced === undefined) return { path, loop };
    if (loop !== undefined && loop < path.length) return reduced.restoreLasso(path, loop);
    const whole = reduced.restore(path);
    return loop === undefined ? { path: whole } : { path: whole, loop: whole.length };
  }
}

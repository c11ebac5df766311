import type { Budget } from "../../core/budget.js";
import { toBuchi } from "../../logic/buchi-translation.js";
import { stepsCounted, type Buchi } from "../../logic/buchi.js";
import type { Formula } from "../../logic/formula.js";
import { NO } from "../../logic/ltl-evaluation.js";
import { asRunQuestion, mentions } from "../../logic/temporal.js";
import type { Structure } from "../../net/structure.js";
import { Bias, lubySequence } from "../../search/temporal/bias.js";
import { LazyGraph } from "../../search/temporal/lazy-graph.js";
import type { Lasso } from "../../search/temporal/fair-cycle.js";
import { LtlSearch } from "../../search/temporal/ltl-search.js";
import type { Steps } from "../../search/temporal/observed-system.js";
import { Reader } from "../../search/temporal/product.js";
import type { Answer, Method, Tactic } from "../portfolio/attempt.js";
import { abstracted } from "./atoms.js";
import { attempting, counting, MOST_STEPS_COUNTED, Question, type TemporalOptions } from "./question.js";
import { conditionTests, valueOnLasso } from "./replay.js";

const SHORTEST_DIVE = 2_000;

/** The ways to decide one LTL formula on a net. They share its automaton. */
export class LtlTactics {
  private prepared: { question: Question; automaton: Buchi; reader: Reader; proves: boolean } | undefined;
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

  private prepare(budget: Budget): NonNullable<LtlTactics["prepared"]> {
    if (this.prepared !== undefined) return this.prepared;
    const { structure, formula, reduces } = this;
    const keeps = mentions(abstracted(structure, formula).formula, "X") ? "steps" : "ltl";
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
    const { formula, atoms } = abstracted(this.structure, this.formula);
    if (
      valueOnLasso(
        this.structure,
        asRunQuestion(formula)!.sought,
        conditionTests(this.structure, atoms),
        lasso,
        this.options.fairness,
      ) === NO
    ) {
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

import type { Budget } from "../../core/budget.js";
import { CtlTable, type Ctl } from "../../logic/ctl.js";
import type { Formula } from "../../logic/formula.js";
import { mentions } from "../../logic/temporal.js";
import type { Structure } from "../../net/structure.js";
import { Bias } from "../../search/temporal/bias.js";
import { CtlSearch } from "../../search/temporal/ctl-search.js";
import { LazyGraph } from "../../search/temporal/lazy-graph.js";
import type { Steps } from "../../search/temporal/observed-system.js";
import type { Answer, Tactic } from "../portfolio/attempt.js";
import { abstracted } from "./atoms.js";
import { attempting, counting, Question, type TemporalOptions } from "./question.js";

/** The ways to decide one CTL formula on a net. */
export class CtlTactics {
  private readonly table = new CtlTable();
  private prepared: { question: Question; root: Ctl } | undefined;

  constructor(
    private readonly structure: Structure,
    private readonly formula: Formula,
    private readonly options: TemporalOptions = {},
  ) {}

  get all(): Tactic[] {
    return [
      { start: (budget) => attempting(this.search(budget)) },
      { start: (budget) => attempting(this.search(budget, new Bias(1))) },
    ];
  }

  /** Without a bias, each subformula is settled before the next is looked at. */
  *search(budget: Budget, bias?: Bias): Steps<Answer> {
    const { question, root } = this.prepare(budget);
    const graph = new LazyGraph(question.model.system, budget);
    const search = new CtlSearch(question.model, graph, this.table, bias);
    const value = yield* counting(search.decide(root), graph, this.options);
    return { value, methods: [...question.methods, bias === undefined ? "search" : "walk"] };
  }

  private prepare(budget: Budget): NonNullable<CtlTactics["prepared"]> {
    if (this.prepared !== undefined) return this.prepared;
    const { structure, formula } = this;
    const { reduce = true } = this.options;
    const keeps = mentions(abstracted(structure, formula).formula, "X") ? "steps" : "ctl";
    const question = new Question(structure, formula, reduce ? keeps : undefined, budget, reduce);
    return (this.prepared = { question, root: this.table.of(question.abstraction.formula) });
  }
}

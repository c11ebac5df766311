import type { Budget } from "../../core/budget.js";
import { CtlTable, stepsCountedBy, type Ctl } from "../../logic/ctl.js";
import type { Formula } from "../../logic/formula.js";
import { mentions } from "../../logic/temporal.js";
import type { Structure } from "../../net/structure.js";
import type { Visitor } from "../../search/exploration.js";
import { Bias } from "../../search/temporal/bias.js";
import { CtlSearch } from "../../search/temporal/ctl-search.js";
import { LazyGraph } from "../../search/temporal/lazy-graph.js";
import type { Steps } from "../../search/temporal/observed-system.js";
import { terminalLoops } from "../../search/terminal-loops.js";
import { NetSpace } from "../net-space.js";
import type { Answer, Attempt, Tactic } from "../portfolio/attempt.js";
import { searchEnds } from "./home.js";
import { attempting, counting, MOST_STEPS_COUNTED, Question, type TemporalOptions } from "./question.js";

/** A search that may cost more than it saves waits this long. */
const DELAY_MS = 20;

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
      { delay: DELAY_MS, start: (budget) => attempting(this.searchReduced(budget)) },
      { start: (budget) => this.searchEnds(budget) },
    ];
  }

  /** Without a bias, each subformula is settled before the next is looked at. */
  *search(budget: Budget, bias?: Bias): Steps<Answer> {
    const { question, root } = this.prepare(budget);
    const graph = this.options.explored?.graph ?? new LazyGraph(question.model.system, budget);
    const search = new CtlSearch(question.model, graph, this.table, bias);
    const value = yield* counting(search.decide(root), graph, this.options);
    return { value, methods: [...question.methods, bias === undefined ? "search" : "walk"] };
  }

  /** With stubborn sets towards each goal and, if the formula allows, in a graph that takes unnoticed steps at once. */
  *searchReduced(budget: Budget): Steps<Answer | undefined> {
    const { question, root } = this.prepare(budget);
    const { model } = question;
    const fromDepth = stepsCountedBy(root);
    if (!model.space.reduces) return undefined;
    const reduction = fromDepth > MOST_STEPS_COUNTED ? undefined : { select: model.unnoticed("ctl"), fromDepth };
    const graph = new LazyGraph(model.system, budget, reduction);
    yield* graph.prepare();
    const search = new CtlSearch(model, graph, this.table);
    search.isReduced = true;
    const value = yield* counting(search.decide(root), graph, this.options);
    return { value, methods: [...question.methods, "search", "stubborn-sets"] };
  }

  /** `AG EF f` holds if `EF f` does in one marking of each terminal component, which few steps suffice to find. */
  async *searchEnds(budget: Budget): Attempt {
    const { question, root } = this.prepare(budget);
    const { table } = this;
    const { model } = question;
    const isNegated = root.op !== "not";
    const loss = table.soughtBy(isNegated ? root : table.not(root));
    const possible = loss && table.not(loss);
    if (!model.space.reduces || possible === undefined || table.soughtBy(possible) === undefined) return undefined;
    const dead: number[] = [];
    const noteDead: Visitor = (state, enabledCount) => (enabledCount === 0 && dead.push(state), "expand");
    const space = new NetSpace(model.space.net, budget);
    const ends = (yield* searchEnds(space, noteDead, this.options))!;
    const search = new CtlSearch(model, new LazyGraph(model.system, budget), table, new Bias(1));
    const methods = [...question.methods, "search", "stubborn-sets"] as const;
    for (const end of [...dead, ...terminalLoops(ends.graph).map(([first]) => first)]) {
      ends.enter(end);
      if (!(yield* search.decide(possible, model.stateIn(search.graph, space.marking))))
        return { value: isNegated, methods };
    }
    return { value: !isNegated, methods };
  }

  private prepare(budget: Budget): NonNullable<CtlTactics["prepared"]> {
    if (this.prepared !== undefined) return this.prepared;
    const { structure, formula } = this;
    const { reduce = true } = this.options;
    const keeps = mentions(formula, "X") ? "steps" : "ctl";
    const question = new Question(structure, formula, reduce ? keeps : undefined, budget, this.options);
    return (this.prepared = { question, root: this.table.of(question.abstraction.formula) });
  }
}

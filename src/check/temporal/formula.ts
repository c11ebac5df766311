import { unique } from "../../core/arrays.js";
import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { CtlTable } from "../../logic/ctl.js";
import { toBuchi } from "../../logic/buchi-translation.js";
import type { Formula } from "../../logic/formula.js";
import { MAYBE, YES } from "../../logic/ltl-evaluation.js";
import { asRunQuestion, isCtl, mentions } from "../../logic/temporal.js";
import { placesRead } from "../../net/predicate.js";
import { withoutCycles } from "../../query/cycles.js";
import { NetSpace } from "../../query/net-space.js";
import type { Answer } from "../../query/portfolio/attempt.js";
import { Simplifier } from "../../query/portfolio/simplify.js";
import { addTactics, type Logic } from "../../query/temporal/ask.js";
import { abstracted, type Abstraction } from "../../query/temporal/atoms.js";
import { temporalAttempts } from "../../query/temporal/attempts.js";
import { BehaviourJudge, ctlTests, type Behaviour } from "../../query/temporal/behaviour.js";
import { Formulas } from "../../query/temporal/formulas.js";
import { ObservedNet } from "../../query/temporal/observed-net.js";
import { attempting, type TemporalOptions } from "../../query/temporal/question.js";
import { conditionTests, valueOnLasso } from "../../query/temporal/replay.js";
import { Bias } from "../../search/temporal/bias.js";
import { CtlSearch } from "../../search/temporal/ctl-search.js";
import { ctlWitness, hasWitness, type CtlWitness } from "../../search/temporal/ctl-witness.js";
import type { Fairness, Lasso } from "../../search/temporal/fair-cycle.js";
import { LazyGraph } from "../../search/temporal/lazy-graph.js";
import { completed, type Steps } from "../../search/temporal/observed-system.js";
import { Reader } from "../../search/temporal/product.js";
import { shortLasso } from "../../search/temporal/short-lasso.js";
import type { Decision } from "../decision.js";
import { behaviourFault, describeRun, enteredEarly, starved } from "./behaviour-fault.js";
import { decided, race, raceForWitness, withoutWitness } from "./race.js";

/** A plain search comes first, with this effort. On a small net it ends, and gives the same short witness every time. */
const FIRST_PAIRS = 10_000;
const FIRST_CTL_EFFORT = 300_000;

export const CTL_STAR =
  "The formula is CTL*, which is not supported. In CTL each of X, F, G, U and R has an A or E of its own, and in LTL the only A or E stands in front.";

/**
 * Decides any formula of CTL or LTL. One that is both is read as CTL, unless there is fairness.
 * @param asksFairness It comes from the options, and not only from the model.
 */
export async function decideTemporal(
  space: NetSpace,
  formula: Formula,
  fairness: readonly Fairness[],
  asksFairness: boolean,
): Promise<Decision> {
  const abstraction = abstracted(space.structure, formula);
  const isLtl = asRunQuestion(abstraction.formula) !== undefined;
  const isBranching = isCtl(abstraction.formula);
  if (!isLtl && !isBranching) throw new InputError(CTL_STAR);
  if (!isLtl && asksFairness) {
    throw new InputError("Fairness is for LTL formulas, and this one is CTL: it has an A or E inside it.");
  }
  const check = new FormulaCheck(space, formula, abstraction, isLtl ? fairness : []);
  if (isLtl && (!isBranching || fairness.length > 0)) return check.ltl();
  const decision = await check.ctl();
  const ignored = "The fairness that the model declares is for LTL, and does not bear on this formula.";
  return fairness.length === 0 ? decision : { ...decision, notes: [ignored, ...(decision.notes ?? [])] };
}

class FormulaCheck {
  private readonly model: ObservedNet;
  private readonly table = new CtlTable();
  private readonly options: TemporalOptions;

  constructor(
    private readonly space: NetSpace,
    private readonly formula: Formula,
    private readonly abstraction: Abstraction,
    private readonly fairness: readonly Fairness[],
  ) {
    this.model = new ObservedNet(space, abstraction.atoms);
    this.options = { reduce: space.reduces, fairness, onStates: (states) => (space.states += states) };
  }

  async ltl(): Promise<Decision> {
    const { space, fairness } = this;
    const { budget } = space;
    const { sought, proves } = asRunQuestion(this.abstraction.formula)!;
    const graph = new LazyGraph(space.system, budget);
    const first = completed(
      shortLasso(new Reader(this.model, toBuchi(sought, budget)), graph, FIRST_PAIRS, fairness),
      budget,
    );
    space.states += graph.size;
    const answer: Answer =
      first === "undecided"
        ? await this.prove("ltl")
        : { value: (first !== "none") === proves, methods: ["search"], ...(first !== "none" && first) };
    return this.shownInLtl(answer);
  }

  private async shownInLtl(answer: Answer): Promise<Decision> {
    const { space, fairness, formula, options } = this;
    const { structure, budget } = space;
    const { sought, proves } = asRunQuestion(this.abstraction.formula)!;
    if (answer.value !== proves) return decided(answer);
    const shown = answer.path
      ? answer
      : await raceForWitness<Answer>(structure, budget, (portfolio, asker) =>
          addTactics(portfolio, temporalAttempts(structure, formula, "ltl", options), asker),
        );
    if (shown?.path === undefined) return withoutWitness(answer);
    const behaviour = {
      structure,
      formula: sought,
      atoms: conditionTests(structure, this.abstraction.atoms),
      fairness,
    };
    return this.shown(answer, behaviour, this.shortened(behaviour, { path: shown.path, loop: shown.loop }));
  }

  async ctl(): Promise<Decision> {
    const { space, formula } = this;
    const { structure, budget } = space;
    const search = this.ctlSearch(budget);
    const root = this.table.of(this.abstraction.formula);
    const truth = completed(search.value(root, 0, FIRST_CTL_EFFORT), budget);
    space.states += search.graph.size;
    const answer: Answer = truth === MAYBE ? await this.prove("ctl") : { value: truth === YES, methods: ["search"] };
    const shown = await withinBudget(async () => {
      if (truth !== MAYBE) return this.shownInCtl(answer, completed(ctlWitness(search, root, answer.value), budget));
      // Without X the two logics agree, and the searches of LTL find a run in a reduced net.
      if (asRunQuestion(this.abstraction.formula) !== undefined && !mentions(formula, "X"))
        return this.shownInLtl(answer);
      // A search could not show the parts that only the state equation settles.
      const simpler = space.reduces ? new Simplifier(structure, budget).formula(formula) : formula;
      return new FormulaCheck(space, simpler, abstracted(structure, simpler), []).searchCtlWitness(answer);
    });
    return shown instanceof OutOfBudget ? withoutWitness(answer) : shown;
  }

  private ctlSearch(budget: Budget, bias?: Bias): CtlSearch {
    return new CtlSearch(this.model, new LazyGraph(this.space.system, budget), this.table, bias);
  }

  private async searchCtlWitness(answer: Answer): Promise<Decision> {
    const root = this.table.of(this.abstraction.formula);
    if (!hasWitness(root, answer.value)) return decided(answer);
    function* witnessBy(search: CtlSearch): Steps<{ witness?: CtlWitness }> {
      return { witness: yield* ctlWitness(search, root, yield* search.decide(root)) };
    }
    const tactics = [new Bias(1), undefined].map((bias) => ({
      start: (budget: Budget) => attempting(witnessBy(this.ctlSearch(budget, bias))),
    }));
    const found = await raceForWitness<{ witness?: CtlWitness }>(
      this.space.structure,
      this.space.budget,
      (portfolio, asker) => addTactics(portfolio, tactics, asker),
    );
    return found === undefined ? withoutWitness(answer) : this.shownInCtl(answer, found.witness);
  }

  private async shownInCtl(answer: Answer, witness: CtlWitness | undefined): Promise<Decision> {
    if (witness === undefined) return decided(answer);
    const { net, structure, budget, reduces } = this.space;
    const tester = new ObservedNet(new NetSpace(net, budget, reduces), this.abstraction.atoms);
    const atoms = ctlTests(tester, this.table, witness.claims);
    return this.shown(answer, { structure, formula: witness.shows, atoms }, witness);
  }

  /** By every method, on the simplified formula. */
  private prove(logic: Logic): Promise<Answer> {
    const { space, options } = this;
    const { structure, budget } = space;
    const whole: Formula =
      logic === "ltl" && !isQuantified(this.formula) ? { op: "A", operand: this.formula } : this.formula;
    return race<Answer>(structure, budget, (portfolio, asker) => {
      if (!space.reduces) return addTactics(portfolio, temporalAttempts(structure, whole, logic, options), asker);
      new Formulas(portfolio, logic, options).ask(whole, asker);
    });
  }

  /** Dives make long detours, which can go if the run still shows the same. */
  private shortened({ structure, formula, atoms, fairness }: Behaviour, lasso: Lasso): Lasso {
    const { path, loop } = lasso;
    const stem = withoutCycles(structure, path.slice(0, loop), this.space.initial);
    const shorter = loop === undefined ? { path: stem } : { path: [...stem, ...path.slice(loop)], loop: stem.length };
    return valueOnLasso(structure, formula, atoms, shorter, fairness) === YES ? shorter : lasso;
  }

  /** Whether the run puts off a step for ever, and the user has not said which runs are fair. */
  private isUnfair({ path, loop = path.length }: Lasso): boolean {
    return this.fairness.length === 0 && loop < path.length && starved(this.space.structure, path, loop).length > 0;
  }

  private async fairRun(behaviour: Behaviour): Promise<Lasso | undefined> {
    const found = await withinBudget(async () => new BehaviourJudge(behaviour, this.space.budget).fairRun(FIRST_PAIRS));
    return found instanceof OutOfBudget ? undefined : found;
  }

  /** A run that puts nothing off is the more convincing one. */
  private async shown(answer: Answer, behaviour: Behaviour, found: Lasso): Promise<Decision> {
    const { space, abstraction } = this;
    const lasso = enteredEarly(
      space.structure,
      this.isUnfair(found) ? ((await this.fairRun(behaviour)) ?? found) : found,
    );
    const isLtl = asRunQuestion(this.abstraction.formula) !== undefined;
    const notes =
      !answer.value && isLtl && this.isUnfair(lasso)
        ? ["The run is unfair to a step that stays possible. --weak-fair rules out such runs."]
        : [];
    return { ...decisionOfRun(space, abstraction, answer.value, behaviour, lasso), notes };
  }
}

/** The decision that a run with the behaviour shows the formula to have this value. */
export function decisionOfRun(
  space: NetSpace,
  { atoms }: Abstraction,
  value: boolean,
  behaviour: Behaviour,
  lasso: Lasso,
): Decision {
  const { structure, net } = space;
  const { clause, named } = describeRun(structure, lasso);
  const read = atoms.flatMap((atom) => placesRead(structure, atom));
  const fault = behaviourFault(space, behaviour, lasso, {
    message: `The formula is ${value ? "met" : "broken"} ${clause}`,
    elements: unique([
      ...read.map((one) => net.places[one].origin.id),
      ...named.map((one) => net.transitions[one].origin.id),
    ]),
  });
  return { verdict: value ? "holds" : "violated", faults: [fault] };
}

function isQuantified(formula: Formula): boolean {
  return formula.op === "not" ? isQuantified(formula.operand) : formula.op === "A" || formula.op === "E";
}

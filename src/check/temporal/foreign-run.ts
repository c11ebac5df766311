import { OutOfBudget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { CtlTable, type Ctl } from "../../logic/ctl.js";
import type { Formula } from "../../logic/formula.js";
import { MAYBE, NO, YES } from "../../logic/ltl-evaluation.js";
import { asRunQuestion, isCtl, withoutNegations, type Temporal } from "../../logic/temporal.js";
import { isDead, replay } from "../../net/structure.js";
import { NetSpace } from "../../query/net-space.js";
import { abstracted, type Abstraction } from "../../query/temporal/atoms.js";
import { ctlTests, type Behaviour } from "../../query/temporal/behaviour.js";
import { ObservedNet } from "../../query/temporal/observed-net.js";
import { conditionTests, valueOnLasso, type MarkingTest } from "../../query/temporal/replay.js";
import type { Fairness, Lasso } from "../../search/temporal/fair-cycle.js";
import { undecided, type Decision } from "../decision.js";
import { CTL_STAR, decisionOfRun } from "./formula.js";

/** What a run must do to settle a formula, and the value that the formula then has. */
interface Demand {
  readonly behaviour: Behaviour;
  readonly value: boolean;
  /** In CTL a run that has ended has no next step; in LTL it stands still. */
  readonly needsStep?: boolean;
}

/** Explains another tool's run against a formula of CTL or LTL. Gives nothing if the run does not settle it. */
export function judgeRun(
  space: NetSpace,
  formula: Formula,
  given: Lasso,
  fairness: readonly Fairness[],
): Decision | undefined {
  const { structure, initial } = space;
  const abstraction = abstracted(structure, formula);
  const { behaviour, value, needsStep } = demandOf(space, abstraction, fairness);
  const { path } = given;
  if (needsStep && path.length === 0) return undefined;
  const endsDead = isDead(structure, replay(structure, initial, path)!);
  const lasso = { path, loop: endsDead ? path.length : given.loop };
  let hasDoubt = false;
  const watched = behaviour.atoms.map((test): MarkingTest => (marking, growth) => {
    const answer = test(marking, growth);
    hasDoubt ||= answer === MAYBE;
    return answer;
  });
  const truth = valueOnLasso(structure, behaviour.formula, watched, lasso, behaviour.fairness);
  if (truth === YES) return decisionOfRun(space, abstraction, value, behaviour, lasso);
  if (truth === NO || !hasDoubt) return undefined;
  space.budget.check();
  const reason = "The path alone does not show the formula's value, and a short search from it did not either.";
  return undecided(new OutOfBudget("bound", reason));
}

/** In CTL the run answers for the outer operator, and a search from its markings for the formulas inside that. */
function demandOf(space: NetSpace, { formula, atoms }: Abstraction, fairness: readonly Fairness[]): Demand {
  const { net, structure, budget, reduces } = space;
  const question = asRunQuestion(formula);
  const [quantified, isNegated] = withoutNegations(formula);
  const isBranching = isCtl(formula) && fairness.length === 0;
  if (question !== undefined && !isBranching) {
    const behaviour = { structure, formula: question.sought, atoms: conditionTests(structure, atoms), fairness };
    return { behaviour, value: question.proves };
  }
  if (!isCtl(formula)) throw new InputError(CTL_STAR);
  if (quantified.op !== "A" && quantified.op !== "E")
    throw new InputError("One run can settle a formula only if that starts with A or E. Give the part that it shows.");
  const table = new CtlTable();
  const root = table.of(quantified.op === "E" ? quantified : { op: "not", operand: quantified });
  const [first, second]: Temporal[] = [0, 1].map((atom) => ({ op: "atom", atom }));
  let shows: Temporal;
  let claims: Ctl[];
  if (root.op === "next") [shows, claims] = [{ op: "X", operand: first }, [root.operand]];
  else if (root.op === "until") {
    const until: Temporal = { op: "U", left: first, right: second };
    shows = root.isWeak ? { op: "or", operands: [until, { op: "G", operand: first }] } : until;
    claims = [root.hold, root.goal];
  } else throw new InputError("The formula's value does not depend on a run.");
  const tests = ctlTests(new ObservedNet(new NetSpace(net, budget, reduces), atoms), table, claims);
  const value = (quantified.op === "E") !== isNegated;
  return { behaviour: { structure, formula: shows, atoms: tests }, value, needsStep: root.op === "next" };
}

import { OutOfBudget, withinBudget } from "../../core/budget.js";
import { CtlTable } from "../../logic/ctl.js";
import { exactly, type Formula, type Predicate } from "../../logic/formula.js";
import { YES } from "../../logic/ltl-evaluation.js";
import { quoted } from "../../core/wording.js";
import { displayName } from "../../core/origin.js";
import { quotedTransitions } from "../../net/names.js";
import { replay } from "../../net/structure.js";
import { drawnNodes } from "../../net/symmetric/folding.js";
import { NetSpace } from "../../query/net-space.js";
import { finished } from "../../query/portfolio/attempt.js";
import type { Pausing, MarkingSets } from "../../query/symbolic/marking-sets.js";
import { holdsInitially, isLive } from "../../query/symbolic/ctl.js";
import { addTactics } from "../../query/temporal/ask.js";
import { abstracted } from "../../query/temporal/atoms.js";
import { ctlTests } from "../../query/temporal/behaviour.js";
import { firingGoals, HomeTactics, type HomeAnswer } from "../../query/temporal/home.js";
import { ObservedNet } from "../../query/temporal/observed-net.js";
import type { Decision } from "../decision.js";
import { behaviourFault } from "./behaviour-fault.js";
import { decided, race, raceForWitness, withoutWitness } from "./race.js";

/** Every transition can always fire again. A coloured one needs only some binding. */
export function decideLiveness(space: NetSpace): Promise<Decision> {
  const nodes = drawnNodes(space.net, "transitions");
  const groups = nodes.map(({ members }) => members);
  return decideHome(
    space,
    firingGoals(groups),
    (sets) => isLive(sets, groups),
    (lost, when, path) => ({
      message: `${quoted(displayName(nodes[lost].origin))} can never happen${path.some((step) => groups[lost].includes(step)) ? " again" : ""}${when}`,
      elements: [nodes[lost].origin.id],
    }),
  );
}

/** The initial marking can always be reached again. */
export function decideReversibility(space: NetSpace): Promise<Decision> {
  return decideAlwaysPossible(space, exactly(space.initial), "The net can never return to its initial marking");
}

/** Decides `AG EF goal`. `loss` says that the goal is out of reach. */
export function decideAlwaysPossible(space: NetSpace, goal: Predicate, loss: string): Promise<Decision> {
  const always: Formula = { op: "A", operand: { op: "G", operand: possible(goal) } };
  return decideHome(
    space,
    [goal],
    (sets) => holdsInitially(sets, always),
    (_, when) => ({ message: `${loss}${when}`, elements: [] }),
  );
}

function possible(goal: Predicate): Formula {
  return { op: "E", operand: { op: "F", operand: goal } };
}

async function decideHome(
  space: NetSpace,
  goals: readonly Predicate[],
  byDiagram: (sets: MarkingSets) => Pausing<boolean>,
  describe: (lost: number, when: string, path: readonly number[]) => { message: string; elements: string[] },
): Promise<Decision> {
  const { structure, budget, net } = space;
  const home = new HomeTactics(structure, goals, {
    reduce: space.reduces,
    onStates: (states) => (space.states += states),
  });
  const tactics = home.all;
  const quick = await withinBudget(() => finished(home.search(budget, true)));
  const answer =
    (quick instanceof OutOfBudget ? undefined : quick) ??
    (await race<HomeAnswer>(structure, budget, (portfolio, asker) => {
      addTactics(portfolio, tactics, asker);
      if (!space.reduces) return;
      portfolio.diagrams.use(asker, function* (sets) {
        return { value: yield* byDiagram(sets), methods: ["decision-diagrams"] as const };
      });
    }));
  if (answer.value) return decided(answer);
  const shown = answer.path
    ? answer
    : await raceForWitness<HomeAnswer>(structure, budget, (portfolio, asker) => addTactics(portfolio, tactics, asker));
  if (shown?.path === undefined) return withoutWitness(answer);

  const { formula, atoms } = abstracted(structure, { op: "not", operand: possible(goals[shown.lost!]) });
  const table = new CtlTable();
  const tests = ctlTests(new ObservedNet(new NetSpace(net, budget, space.reduces), atoms), table, [table.of(formula)]);
  const path = upToLoss(shown.path, (steps) => tests[0](replay(structure, space.initial, steps)!) === YES);
  const last = path.slice(-1);
  const { message, elements } = describe(
    shown.lost!,
    path.length === 0 ? "" : ` after ${quotedTransitions(structure, last)}`,
    path,
  );
  const fault = behaviourFault(
    space,
    { structure, formula: { op: "F", operand: { op: "atom", atom: 0 } }, atoms: tests },
    { path },
    {
      message,
      elements: [...new Set([...elements, ...last.map((one) => net.transitions[one].origin.id)])],
      events: [],
    },
  );
  return { verdict: "violated", faults: [fault] };
}

/** The path up to its point of no return. What is lost stays lost, so halving finds it. */
function upToLoss(path: readonly number[], isLost: (steps: readonly number[]) => boolean): number[] {
  let lost = path.length;
  for (let least = 0; least < lost;) {
    const middle = (least + lost) >> 1;
    if (isLost(path.slice(0, middle))) lost = middle;
    else least = middle + 1;
  }
  return path.slice(0, lost);
}

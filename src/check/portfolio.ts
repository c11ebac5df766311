/** The properties of `check` on nets that a quick search does not settle. It is loaded only for those. */
import { OutOfBudget, withinBudget } from "../core/budget.js";
import { holdAtLeast, holdAtMost } from "../logic/condition.js";
import { deadWith, exactly, type Predicate } from "../logic/formula.js";
import type { Completion } from "../net/workflow.js";
import { withoutBranchCycles } from "../query/cycles.js";
import { NetSpace } from "../query/net-space.js";
import { askJoined, once } from "../query/portfolio/askers.js";
import type { Answer, Method, Tactic } from "../query/portfolio/attempt.js";
import { Portfolio } from "../query/portfolio/portfolio.js";
import { Scheduler } from "../query/portfolio/scheduler.js";
import { boundedByWeights } from "../query/portfolio/structural-bounds.js";
import { predicateGoal, quickStates, reach, SHORTEST_WITHIN } from "../query/reach.js";
import { proved, searchProof, type Decision } from "./decision.js";
import { faultsOnPath, findFaults } from "./find-faults.js";
import type { Concerns } from "./survey.js";
import { race, type Entrants } from "./temporal/race.js";

/** A shortest witness is sought for at most this part of the time that is left. */
const SHORTENING_PART = 1 / 4;

/** Runs a portfolio on what `ask` puts to it, until the first answer. Throws `OutOfBudget`. */
function firstAnswer<Result>({ structure, budget }: NetSpace, ask: Entrants<Result>): Promise<Result> {
  return race(structure, budget, ask, { needsWitness: true });
}

/** Whether the predicate is reachable, with a path if so. */
export async function reachByPortfolio(space: NetSpace, predicate: Predicate): Promise<Answer> {
  const answer = await firstAnswer<Answer>(space, (portfolio, asker) => portfolio.ask(predicate, asker));
  return answer.path === undefined ? answer : { ...answer, path: await shortened(space, predicate, answer.path) };
}

/** A walk wanders, so a breadth-first search gets the chance to do better. */
async function shortened(space: NetSpace, predicate: Predicate, path: readonly number[]): Promise<number[]> {
  const { budget } = space;
  const own = new NetSpace(space.net, budget.slice(budget.secondsLeft * SHORTENING_PART));
  const found = await withinBudget(() => reach(own, predicateGoal(own, predicate), SHORTEST_WITHIN));
  space.states += own.states;
  const cut = withoutBranchCycles(space.structure, path);
  return Array.isArray(found) && found.length < cut.length ? found : cut;
}

/** Decides one concern: dead ends, overfills or pumps. */
export async function findFaultsByPortfolio(space: NetSpace, concerns: Concerns): Promise<Decision> {
  const { places } = space.net;
  const deadEnd = deadEndOf(space, concerns.completion);
  const overfills = places.map((_, place) => holdAtLeast([place], 2));
  const found = await firstAnswer<Decision | Answer>(space, (portfolio, asker) => {
    const add = (tactic: Tactic<Decision | Answer>): void =>
      portfolio.scheduler.add({ ...tactic, isWanted: asker.isOpen, onResult: asker.onAnswer });
    if (concerns.deadEnds) portfolio.ask(deadEnd, asker);
    if (concerns.overfills) askJoined("or", overfills, asker, (overfill, part) => portfolio.ask(overfill, part));
    if (concerns.pumps) {
      add({ start: () => boundedByWeights(space.structure) });
      portfolio.diagrams.use(asker, function* () {
        yield;
        return proved(["decision-diagrams"]);
      });
    }
    if (concerns.pumps || concerns.completion !== undefined) add(surveying(space, concerns));
  });
  if ("verdict" in found) return found;
  if (found.path === undefined) return proved(found.methods);
  const path = await shortened(space, concerns.deadEnds ? deadEnd : { op: "or", operands: overfills }, found.path);
  return { verdict: "violated", faults: faultsOnPath(space, concerns, path), mayHideFaults: true };
}

/** The survey cannot be paused, so it starts again with ever more states. */
function surveying(space: NetSpace, concerns: Concerns): Tactic<Decision> {
  return {
    delay: 100,
    async *start() {
      for (let limit = 4 * quickStates(space); ; limit *= 4) {
        const decision = await findFaults(space, concerns, limit);
        if (decision.stopped === undefined) return decision.verdict === "holds" ? proved(searchProof(true)) : decision;
        if (!decision.isPaused) throw decision.stopped;
        yield;
      }
    },
  };
}

function deadEndOf({ net }: NetSpace, completion: Completion | undefined): Predicate {
  if (completion === undefined) return { op: "deadlock" };
  const places = [...net.places.keys()];
  const finals: Predicate[] =
    completion.by === "marking"
      ? completion.markings.map(exactly)
      : [
          {
            op: "and",
            operands: [
              holdAtLeast(places, 1),
              holdAtMost(
                places.filter((place) => !completion.ends.has(place)),
                0,
              ),
            ],
          },
        ];
  return deadWith({ op: "not", operand: { op: "or", operands: finals } });
}

export interface Firability {
  /** The indices of the groups of which no member can fire. */
  readonly dead: number[];
  readonly methods: Method[];
  /** Why some groups are undecided. */
  readonly stopped?: OutOfBudget;
}

/** Once a group is known to be dead, the others get this many seconds more. */
const SECONDS_FOR_FURTHER_DEAD = 2;

export async function findDeadGroups(
  space: NetSpace,
  groups: readonly (readonly number[])[],
  knowsDead: boolean,
): Promise<Firability> {
  const { budget } = space;
  const scheduler = new Scheduler(budget);
  const portfolio = new Portfolio(space.structure, scheduler);
  const dead: number[] = [];
  const methods = new Set<Method>();
  let left = groups.length;
  let ends = knowsDead ? budget.seconds + SECONDS_FOR_FURTHER_DEAD : Infinity;
  const stopped = await withinBudget(async () => {
    groups.forEach((transitions, group) => {
      const onAnswer = (answer: Answer): void => {
        left--;
        for (const method of answer.methods) methods.add(method);
        if (answer.value) return;
        dead.push(group);
        ends = Math.min(ends, budget.seconds + SECONDS_FOR_FURTHER_DEAD);
      };
      portfolio.ask({ op: "fireable", transitions }, once({ isOpen: () => true, onAnswer }));
    });
    await scheduler.run(() => budget.seconds > ends);
    return scheduler.stopped ?? new OutOfBudget("bound");
  });
  return { dead, methods: [...methods], ...(left > 0 && { stopped }) };
}

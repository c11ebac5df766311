import { indicesWhere } from "../core/arrays.js";
import { OutOfBudget, withinBudget } from "../core/budget.js";
import type { Verdict } from "../core/verdict.js";
import type { Fault } from "../explain/fault.js";
import { exactly, strictlyCovering, type Predicate } from "../logic/formula.js";
import { isFreeChoice, isOrdinary } from "../net/clusters.js";
import { region } from "../net/flow.js";
import type { Marking } from "../net/net.js";
import type { Structure } from "../net/structure.js";
import { isUnfolded, whollyDead } from "../net/symmetric/folding.js";
import { endPlaces, type Completion } from "../net/workflow.js";
import { NetSpace } from "../query/net-space.js";
import { quickStates } from "../query/reach.js";
import { findDeadTransitions } from "./dead-transitions.js";
import { undecided, type Decision } from "./decision.js";
import { findFaults, findFaultsQuickly } from "./find-faults.js";
import { decideQuasiLiveness } from "./quasi-liveness.js";
import { reachAnyhow } from "./reachability.js";
import type { Concerns } from "./survey.js";

/** States for each transition that may be dead, once the net is known to be unsound. */
const STATES_FOR_A_DEAD_TRANSITION = 2_000;
/** The survey and the portfolio take turns, and each survey may visit this many times the states of the last. */
const GROWTH = 16;
const LEAST_PORTFOLIO_SECONDS = 3;

/** Completion stays possible and is proper, and no transition is dead. With several ends, proper means safe. */
export async function decideSoundness(space: NetSpace, completion: Completion): Promise<Decision> {
  const concerns = soundnessConcerns(space.structure, completion);
  const { overfills } = concerns;
  const finals = completion.by === "marking" ? completion.markings : [];
  const mayHandOver =
    finals.length > 0 && !overfills && space.reduces && space.net.places.every(({ room }) => room === undefined);
  let survey = await (mayHandOver ? findFaultsQuickly : findFaults)(space, concerns);
  for (let limit = GROWTH * quickStates(space); survey.verdict === "unknown" && survey.isPaused; limit *= GROWTH) {
    const completes = await alwaysCompletes(space, finals);
    if (completes === "holds") return decideTheRest(space, completion);
    survey = await findFaults(space, concerns, completes === "unknown" ? limit : Infinity);
  }
  if (survey.verdict === "unknown") return survey;

  const covers =
    survey.verdict === "holds" && !overfills ? await withinBudget(() => findCovers(space, completion)) : [];
  const faults = covers instanceof OutOfBudget ? survey.faults : [...survey.faults, ...covers];
  const { dead, isComplete } = survey.firedAll
    ? { dead: indicesWhere(survey.fired, (hasFired) => !hasFired), isComplete: true }
    : await findDeadTransitions(space, survey.fired, STATES_FOR_A_DEAD_TRANSITION);
  const deadNodes = isUnfolded(space.net) ? whollyDead(space.net.folding.transitions, dead) : undefined;
  if (faults.length === 0 && (deadNodes ?? dead).length === 0)
    return covers instanceof OutOfBudget ? undecided(covers) : { verdict: "holds", faults };
  const mayHideFaults = survey.mayHideFaults || !isComplete || covers instanceof OutOfBudget;
  return { verdict: "violated", faults, ...(deadNodes ? { deadNodes } : { deadTransitions: dead }), mayHideFaults };
}

/** Gives the portfolio as much time as has passed so far. If it finds a loss, the survey is still needed to tell why. */
async function alwaysCompletes(space: NetSpace, finals: readonly Marking[]): Promise<Verdict> {
  const { net, budget } = space;
  const { decideAlwaysPossible } = await import("./temporal/home.js");
  const seconds = Math.min(budget.secondsLeft / 2, Math.max(LEAST_PORTFOLIO_SECONDS, budget.seconds));
  const own = new NetSpace(net, budget.slice(seconds));
  const decision = await withinBudget(() => decideAlwaysPossible(own, { op: "or", operands: finals.map(exactly) }, ""));
  space.states += own.states;
  return decision instanceof OutOfBudget ? "unknown" : decision.verdict;
}

/** For a large net that can always complete. */
async function decideTheRest(space: NetSpace, completion: Completion): Promise<Decision> {
  const faults = await findCovers(space, completion);
  const firing = await decideQuasiLiveness(space);
  if (faults.length === 0) return { ...firing, proof: undefined };
  return { verdict: "violated", faults, deadNodes: firing.deadNodes, mayHideFaults: true };
}

export function soundnessConcerns(structure: Structure, completion: Completion): Concerns {
  const overfills = mustBeSafe(structure, completion);
  const overfillsReachEnds = overfills && (completion.by === "marking" || steersToEnds(structure, completion.ends));
  return { completion, deadEnds: true, livelocks: true, overfills, overfillsReachEnds, pumps: !overfills };
}

/**
 * By definition with several ends. A free-choice net that always completes with one token is safe too, if all its
 * paths lead to the end, since two tokens on a place could both be steered there. In such a net the place where
 * they meet tells more than the deadlock or the leftover that follows.
 */
export function mustBeSafe(structure: Structure, completion: Completion): boolean {
  if (completion.by === "ends") return true;
  const ends = endPlaces(structure);
  const isOneToken = (final: Marking): boolean => final.every((tokens, place) => tokens === Number(place === ends[0]));
  if (ends.length !== 1 || !completion.markings.every(isOneToken)) return false;
  return steersToEnds(structure, ends);
}

/** Whether, as long as the net can always complete, any two tokens on one place can be steered to the same end. */
function steersToEnds(structure: Structure, ends: Iterable<number>): boolean {
  if (!isOrdinary(structure) || !isFreeChoice(structure)) return false;
  return region(structure, [...ends], "upstream").transitions.every(Boolean);
}

/** For a net that can always complete: the final markings that it can hold with tokens to spare. */
async function findCovers(space: NetSpace, completion: Completion): Promise<Fault[]> {
  if (completion.by === "ends" || !canTidyUp(space.structure, completion.markings)) return [];
  const faults: Fault[] = [];
  for (const final of completion.markings) {
    const others = completion.markings
      .filter((other) => other !== final)
      .map((other): Predicate => ({ op: "not", operand: exactly(other) }));
    const { path } = await reachAnyhow(space, { op: "and", operands: [strictlyCovering(final), ...others] });
    if (path !== undefined) faults.push({ kind: "improper-completion", path, final });
  }
  return faults;
}

/** Whether spare tokens could vanish. If not, a covered final marking is one from which the net cannot complete. */
function canTidyUp({ rules, consumers, monotone }: Structure, finals: readonly Marking[]): boolean {
  return (
    finals.length > 1 ||
    rules.some(({ outputs }) => outputs.length === 0) ||
    finals[0].some((tokens, place) => tokens > 0 && (consumers[place].length > 0 || !monotone[place]))
  );
}

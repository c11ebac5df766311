import { cached, indicesWhere, unique } from "../core/arrays.js";
import { OutOfBudget, withinBudget } from "../core/budget.js";
import { pastOf, type Run } from "../core/run.js";
import { transitionName } from "../net/names.js";
import type { NetRun } from "../net/net-run.js";
import { fire } from "../net/structure.js";
import type { NetSpace } from "../query/net-space.js";
import { reach, type Goal } from "../query/reach.js";
import { essentialSteps, witnessSteps } from "./essential-path.js";
import type { Explanation } from "./explanation.js";
import type { Fault, Judge } from "./fault.js";
import { Forcing } from "./forcing.js";
import type { Site } from "./locate.js";
import { showingOf } from "./showing.js";

export interface ExplainOptions {
  /** Transitions to show wherever the witness fires them. */
  readonly keep?: ReadonlySet<number>;
  /** Add the whole witness as `run`. */
  readonly full?: boolean;
}

/** States for testing one alternative, and all the alternatives of one finding. */
const STATES_AN_ALTERNATIVE = 2_000;
const STATES_FOR_ALTERNATIVES = 50_000;
/** Starting a search costs a state for so many places. */
const PLACES_A_STATE = 100;

/** The essential path of a fault. If the budget ends, it keeps every decision that the fault depends on. */
export async function explainFault(
  space: NetSpace,
  fault: Fault,
  run: NetRun,
  site: Site,
  options: ExplainOptions,
): Promise<Explanation> {
  const origin = site.origin === undefined ? [] : [site.origin];
  const relevant = pastOf(run, [...site.anchors, ...origin]);
  const decisions = indicesWhere(
    run.events,
    ({ alternatives }, event) => alternatives.length > 0 && relevant[event] === 1,
  );
  const found = await withinBudget(async () => {
    const showing = fault.kind === "behaviour" ? fault.judge : showingOf(space, fault);
    const forcing = await new Forcing(space, showing, run).minimal(candidateSets(space, run, relevant));
    if (forcing !== undefined)
      return { causes: firstOccurrences(run, forcing.decisions, relevant), forced: forcing.isMinimal };
    const looping = decisions.filter((event) => "loop" in fault && event >= fault.loop);
    const leading = decisions.slice(0, decisions.length - looping.length);
    return {
      causes: [...(await withoutSpurious(space, run, leading, "goal" in showing ? showing.goal : showing)), ...looping],
      forced: false,
    };
  });
  const { causes, forced } = found instanceof OutOfBudget ? { causes: decisions, forced: false } : found;

  const kept = indicesWhere(run.events, ({ action }) => options.keep?.has(action) ?? false);
  const symptom = symptomOf(run, site.anchors, [...causes, ...origin]);
  const milestone = [...(site.milestones ?? []), ...kept];
  const nameOf = (action: number): string => transitionName(space.structure, action);
  const steps = essentialSteps(run, { cause: causes, origin, symptom, milestone }, nameOf);
  if (!options.full) return { steps, forced };
  return {
    steps,
    forced,
    run: witnessSteps(run, steps, pastOf(run, [...site.anchors, ...origin, ...causes, ...symptom]), nameOf),
  };
}

/** The last anchor; but if decisive steps come after it, the fault shows only when those have run their course. */
export function symptomOf(run: Run, anchors: readonly number[], decisive: readonly number[]): number[] {
  if (run.events.length === 0) return [];
  const last = anchors.reduce((latest, event) => Math.max(latest, event), -1);
  const isOvertaken =
    last < 0 ||
    pastOf(
      run,
      decisive.filter((event) => event !== last),
    )[last] === 1;
  return [isOvertaken ? run.events.length - 1 : last];
}

/**
 * Sets of the witness's decisions to test, likeliest first: none, those that the fault depends on, all, then each
 * alone. A cluster that decided in several ways is left open, or held to its first or its last decision.
 */
function* candidateSets(space: NetSpace, run: NetRun, relevant: Uint8Array): Generator<readonly number[]> {
  yield [];
  const all = indicesWhere(run.events, ({ action }) => space.clusters[action].length > 1);
  for (const events of [all.filter((event) => relevant[event]), all]) {
    const byCluster = new Map<readonly number[], Set<number>>();
    for (const event of events) {
      const { action } = run.events[event];
      cached(byCluster, space.clusters[action], () => new Set()).add(action);
    }
    const taken = [...byCluster.values()].map((actions) => [...actions]);
    yield taken.filter((actions) => actions.length === 1).flat();
    yield taken.map((actions) => actions[0]);
    yield taken.map((actions) => actions.at(-1)!);
  }
  const singles = unique(all.map((event) => run.events[event].action));
  for (const action of singles.slice(-MOST_SINGLES)) yield [action];
}

const MOST_SINGLES = 8;

function firstOccurrences(run: NetRun, actions: readonly number[], relevant: Uint8Array): number[] {
  const eventOf = new Map<number, number>();
  run.events.forEach(({ action }, event) => {
    const earlier = eventOf.get(action);
    if (earlier === undefined || relevant[event] > relevant[earlier]) eventOf.set(action, event);
  });
  return actions.map((action) => eventOf.get(action)!);
}

/** Lohmann and Fahland's test: a decision is spurious if the goal can be reached after each of its alternatives too. */
async function withoutSpurious(
  space: NetSpace,
  run: NetRun,
  decisions: readonly number[],
  goal: Goal | Judge,
): Promise<number[]> {
  let lastState = space.effort + STATES_FOR_ALTERNATIVES;
  const marking = space.initial.slice();
  const canShow = async (event: number, alternative: number): Promise<boolean> => {
    lastState -= Math.floor(marking.length / PLACES_A_STATE);
    if ("isPossibleAfter" in goal) {
      const before = run.events.slice(0, event).map(({ action }) => action);
      return goal.isPossibleAfter([...before, alternative], STATES_AN_ALTERNATIVE);
    }
    const from = marking.slice();
    fire(space.structure, alternative, from);
    return Array.isArray(await reach(space, goal, STATES_AN_ALTERNATIVE, from));
  };
  const isSpurious = async (event: number): Promise<boolean> => {
    for (const alternative of run.events[event].alternatives) {
      if (space.effort > lastState || !(await canShow(event, alternative))) return false;
    }
    return true;
  };
  const genuine: number[] = [];
  let next = 0;
  for (const event of decisions) {
    for (; next < event; next++) fire(space.structure, run.events[next].action, marking);
    if (!(await isSpurious(event))) genuine.push(event);
  }
  return genuine;
}

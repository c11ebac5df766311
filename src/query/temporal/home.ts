import { indicesWhere } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import type { Predicate } from "../../logic/formula.js";
import type { Marking } from "../../net/net.js";
import { holdsNow, satisfies } from "../../net/predicate.js";
import { compile, isDead, replay, type Structure } from "../../net/structure.js";
import type { Exploration, Outcome, Visitor } from "../../search/exploration.js";
import { lubySequence } from "../../search/temporal/bias.js";
import { labelsFrom, terminalLoops } from "../../search/terminal-loops.js";
import { withoutCycles } from "../cycles.js";
import { NetSpace, type NetSearch } from "../net-space.js";
import type { Answer, Attempt, Tactic } from "../portfolio/attempt.js";
import { StateEquation } from "../portfolio/state-equation.js";
import { Walker } from "../portfolio/walker.js";
import { toCondition } from "../../net/conditions.js";
import { extraWorkFor, quickStates } from "../reach.js";
import type { TemporalOptions } from "./question.js";

/** If it is false, `path` leads to a marking from which the goal with the index `lost` cannot be reached. */
export interface HomeAnswer extends Answer {
  readonly lost?: number;
}

/** A small net is done before the walks begin, and so gets the same short witness every time. */
const PROBE_DELAY_MS = 50;
const STATES_A_TURN = 500;
const SHORTEST_WALK = 500;
const SHORTEST_SEARCH = 100;
/** Goals to look into after one walk. */
const SUSPECTS = 4;

export function firingGoals(groups: readonly (readonly number[])[]): Predicate[] {
  return groups.map((transitions) => ({ op: "fireable", transitions }));
}

/** Decides whether each of some goals can be reached from every reachable marking, as liveness and reversibility ask. */
export class HomeTactics {
  constructor(
    private readonly structure: Structure,
    private readonly goals: readonly Predicate[],
    private readonly options: TemporalOptions = {},
  ) {}

  get all(): Tactic<HomeAnswer>[] {
    return [
      { start: (budget) => this.search(budget) },
      { delay: PROBE_DELAY_MS, start: (budget) => this.probe(budget) },
    ];
  }

  /** One marking of each terminal component tells. A quick search gives up where that of `check` would. */
  async *search(budget: Budget, isQuick = false): Attempt<HomeAnswer> {
    const space = new NetSpace(this.structure.net, budget, this.options.reduce);
    const methods = space.reduces ? (["search", "stubborn-sets"] as const) : (["search"] as const);
    const lostAt = (marking: Marking): number =>
      this.goals.findIndex((goal) => !satisfies(space.structure, marking, goal));
    const stop: Visitor = (_, enabledCount) => (enabledCount === 0 && lostAt(space.marking) >= 0 ? "stop" : "expand");
    const limit = isQuick ? quickStates(space) : Infinity;
    const exploration = yield* searchEnds(space, stop, this.options, limit);
    if (exploration === undefined) return undefined;
    if (exploration.stoppedAt >= 0) {
      exploration.enter(exploration.stoppedAt);
      return { value: false, methods, path: exploration.pathTo(exploration.stoppedAt), lost: lostAt(space.marking) };
    }
    for (const loop of terminalLoops(exploration.graph)) {
      const fired = labelsFrom(exploration.graph, loop);
      exploration.enter(loop[0]);
      const from = space.marking.slice();
      for (const lost of this.unmet((transition) => fired.has(transition))) {
        const isReached = yield* canReach(space, this.goals[lost], from, 2 * limit - space.states);
        if (isReached === undefined) return undefined;
        if (!isReached) return { value: false, methods, path: exploration.pathTo(loop[0]), lost };
      }
    }
    return { value: true, methods };
  }

  /** Walks far into the net, and tries to prove that a goal which the walk has long missed is out of reach from there. */
  async *probe(budget: Budget): Attempt<HomeAnswer> {
    const { structure, goals } = this;
    const space = new NetSpace(structure.net, budget, this.options.reduce);
    const walker = new Walker(structure, [{ op: "deadlock" }], 1);
    let turn = 0;
    for (const length of lubySequence()) {
      for (let part = 0; part < length && walker.advance(SHORTEST_WALK).length === 0; part++) yield;
      const { trail } = walker;
      const from = replay(structure, space.initial, trail)!;
      const fired = new Set(isDead(structure, from) ? [] : trail.slice(trail.length >> 1));
      const suspects = this.unmet((transition) => fired.has(transition));
      for (let tries = 0; tries < Math.min(SUSPECTS, suspects.length); tries++) {
        const lost = suspects[turn++ % suspects.length];
        const isReached = yield* canReach(space, goals[lost], from, length * SHORTEST_SEARCH);
        const isExcluded = isReached === undefined && length > 4 && (yield* this.excludes(goals[lost], from, budget));
        if (isReached !== false && !isExcluded) continue;
        const path = withoutCycles(structure, trail, space.initial);
        return { value: false, methods: ["walk", isExcluded ? "state-equation" : "search"], path, lost };
      }
      yield;
    }
  }

  private *excludes(goal: Predicate, from: Marking, budget: Budget): Generator<void, boolean> {
    const { places, transitions, arcs } = this.structure.net;
    const moved = places.map((place, index) => ({ ...place, tokens: from[index] }));
    const structure = compile({ places: moved, transitions, arcs, finalMarkings: [] });
    return (yield* new StateEquation(structure, budget).solve(toCondition(structure, goal))).kind === "excluded";
  }

  /** The goals that the firing of some transitions does not show to be met. */
  private unmet(hasFired: (transition: number) => boolean): number[] {
    return indicesWhere(this.goals, (goal) => goal.op !== "fireable" || !goal.transitions.some(hasFired));
  }
}

/**
 * A reduced graph that meets every dead marking, and has a terminal loop in every real one, unless `visit` stops it.
 * Nothing if it takes more than `limit` states.
 */
export async function* searchEnds(
  space: NetSpace,
  visit: Visitor,
  { onStates }: TemporalOptions,
  limit = Infinity,
): Attempt<Exploration> {
  const search = space.search({ reduction: space.keepingEnds(), keep: "graph", visit, extraWork: extraWorkFor(limit) });
  return (yield* inTurns(search, limit, onStates)) === "paused" ? undefined : search.exploration;
}

/** Whether the goal can be reached from a marking; nothing if `limit` states do not tell. */
async function* canReach(space: NetSpace, goal: Predicate, from: Marking, limit = Infinity): Attempt<boolean> {
  const search = space.search({
    reduction: space.towards(goal),
    visit: () => (holdsNow(space.system, goal) ? "stop" : "expand"),
    from,
    extraWork: extraWorkFor(limit),
  });
  const outcome = yield* inTurns(search, limit);
  return outcome === "paused" ? undefined : outcome === "stopped";
}

async function* inTurns(
  { exploration, run }: NetSearch,
  limit: number,
  onStates?: (states: number) => void,
): AsyncGenerator<void, Outcome> {
  for (; exploration.visited < limit; yield) {
    const before = exploration.visited;
    const outcome = await run(Math.min(limit, before + STATES_A_TURN));
    onStates?.(exploration.visited - before);
    if (outcome !== "paused" || exploration.visited === before) return outcome;
  }
  return "paused";
}

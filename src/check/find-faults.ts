import { OutOfBudget, withinBudget } from "../core/budget.js";
import { pastOf } from "../core/run.js";
import { firstCollision, pathToCollision } from "../explain/collision.js";
import type { Fault } from "../explain/fault.js";
import { showingOf } from "../explain/showing.js";
import { atLeast } from "../logic/formula.js";
import { holders, runOf } from "../net/net-run.js";
import { replay } from "../net/structure.js";
import { NetSpace } from "../query/net-space.js";
import {
  deadMarkingGoal,
  extraWorkFor,
  predicateGoal,
  quickStates,
  reach,
  SHORTEST_WITHIN,
  statesOfAProcess,
} from "../query/reach.js";
import { labelsFrom } from "../search/terminal-loops.js";
import { faultsOfDeadEnd, finalTest } from "./dead-ends.js";
import { undecided, type Decision } from "./decision.js";
import { Survey, type Concerns } from "./survey.js";

/** States for shortening a witness, or for confirming a fault that lay behind another. */
const STATES_FOR_SHORTENING = 400;
const STATES_FOR_CONFIRMING = 2_000;
const MOST_FAULTS = 40;
/** Telling the faults apart replays their paths, which together may have this many steps and places. */
const MOST_REPLAYED = 3_000_000;

export interface Surveyed extends Decision {
  /** Flags the transitions seen to fire. */
  readonly fired: Uint8Array;
  /** No other transition can fire. */
  readonly firedAll: boolean;
  /** A queue that outgrew its room, so the states behind that were not searched. */
  readonly overflowing?: number;
  /** The search was ended by its limit of states. */
  readonly isPaused: boolean;
}

/**
 * Decides whether any of the concerns can come about, and gives each distinct fault with a witness.
 * @param limit States after which the verdict is `unknown`.
 */
export async function findFaults(
  space: NetSpace,
  concerns: Concerns,
  limit = Infinity,
  extraWork?: number,
): Promise<Surveyed> {
  const survey = (await faultlessSurvey(space, concerns, limit)) ?? new Survey(space, concerns, { extraWork });
  const faults = new DistinctFaults(space, concerns);
  const broadly = Math.max(SHORTEST_WITHIN, statesOfAProcess(space));
  let outcome = await survey.run(Math.min(broadly, limit));
  if (outcome === "paused" && !survey.hasFault && limit > broadly) await withinBudget(() => faults.probe());
  if (outcome === "paused" && faults.all.size === 0) outcome = await survey.run(limit);

  faults.takeCertain(survey, outcome === "exhausted");
  const refined = await withinBudget(() => faults.refine());
  const fired = new Uint8Array(space.net.transitions.length);
  survey.exploration.graph.flagLabels(fired);
  const { overflowing } = survey;
  const seen = {
    fired,
    firedAll: outcome === "exhausted" && !survey.isPruned,
    overflowing,
    isPaused: outcome === "paused",
  };
  if (faults.all.size === 0) {
    if (outcome instanceof OutOfBudget) return { ...seen, ...undecided(outcome) };
    if (outcome === "paused" || overflowing !== undefined) return { ...seen, ...undecided(new OutOfBudget("bound")) };
    return { ...seen, verdict: "holds", faults: [] };
  }
  const mayHideFaults =
    outcome !== "exhausted" ||
    refined instanceof OutOfBudget ||
    faults.all.size > MOST_FAULTS ||
    faults.isCutShort ||
    (survey.merged.size > 0 && space.keepsFewPeaks);
  return { ...seen, verdict: "violated", faults: [...faults.all.values()].slice(0, MOST_FAULTS), mayHideFaults };
}

/** Peaks tell where tokens meet, and are dear in a large net. So where the verdict does not need them, it comes first. */
async function faultlessSurvey(space: NetSpace, concerns: Concerns, limit: number): Promise<Survey | undefined> {
  if (!concerns.overfillsReachEnds || space.net.transitions.length < NetSpace.leastLarge) return undefined;
  const survey = new Survey(space, concerns, { isForVerdict: true });
  const outcome = await survey.run(Math.min(limit, quickStates(space)));
  return outcome === "exhausted" && !survey.hasFault && survey.livelocks().length === 0 ? survey : undefined;
}

/** As `findFaults`, with the effort that is due before other methods get their turn. */
export function findFaultsQuickly(space: NetSpace, concerns: Concerns): Promise<Surveyed> {
  const limit = quickStates(space);
  return findFaults(space, concerns, limit, 2 * extraWorkFor(limit));
}

/** The faults of a path that ends in a dead end or, if that is the concern, with two tokens on a place. */
export function faultsOnPath(space: NetSpace, concerns: Concerns, path: readonly number[]): Fault[] {
  const faults = new DistinctFaults(space, concerns);
  if (concerns.overfills) faults.addOverfill(path);
  else faults.addDeadEnd(path);
  return [...faults.all.values()].slice(0, MOST_FAULTS);
}

/** Turns the states that a survey noted into faults of the real net, one for each place where something goes wrong. */
class DistinctFaults {
  readonly all = new Map<string, Fault>();
  /** Some of the states that the survey noted were not looked at. */
  isCutShort = false;
  /** Dead ends that the survey met after merging tokens. */
  private readonly doubtful = new Map<string, Fault>();
  private replayed = 0;

  constructor(
    private readonly space: NetSpace,
    private readonly concerns: Concerns,
  ) {}

  /** Looks deep into a state space that is too broad to survey quickly. */
  async probe(): Promise<void> {
    const { space, concerns } = this;
    if (concerns.deadEnds) {
      const isFinal = finalTest(concerns.completion);
      const path = await reach(
        space,
        deadMarkingGoal(space, (marking, marked) => !isFinal(marking, marked)),
        SHORTEST_WITHIN,
      );
      if (Array.isArray(path)) this.addDeadEnd(path);
    }
    if (concerns.overfills) {
      const operands = space.net.places.flatMap(({ room }, place) => (room === undefined ? [atLeast(place, 2)] : []));
      const path = await reach(space, predicateGoal(space, { op: "or", operands }), SHORTEST_WITHIN);
      if (Array.isArray(path)) this.addOverfill(path);
    }
  }

  takeCertain(survey: Survey, isExhausted: boolean): void {
    const { exploration } = survey;
    const pathTo = (state: number): number[] => {
      const path = exploration.pathTo(state);
      this.replayed += path.length + this.space.net.places.length;
      return path;
    };
    for (const [place, state] of survey.overfills) if (this.mayGoOn()) this.addOverfill(pathTo(state), place);
    for (const { path, loop, places } of survey.pumps.values()) this.add({ kind: "unbounded", path, loop, places });
    for (const state of survey.deadEnds) {
      if (!this.mayGoOn()) break;
      const path = pathTo(state);
      if (!survey.isPastMerge(state)) this.addDeadEnd(path);
      else {
        exploration.enter(state);
        for (const fault of this.faultsAt(this.space.marking, path))
          if (fault.kind === "deadlock") this.doubtful.set(keyOf(fault), fault);
      }
    }
    if (!isExhausted || !this.concerns.livelocks) return;
    const looping = new Set<number>();
    for (const loop of survey.livelocks()) {
      if (!this.mayGoOn()) break;
      if (survey.isPastMerge(loop[0]) || loop.some((state) => survey.merged.has(state))) continue;
      const transitions = [...labelsFrom(exploration.graph, loop)];
      if (transitions.every((transition) => looping.has(transition))) continue;
      for (const transition of transitions) looping.add(transition);
      const stem = pathTo(loop[0]);
      this.add({
        kind: "livelock",
        path: [...stem, ...exploration.graph.pathBetween(loop[0], loop[0])!],
        loop: stem.length,
      });
    }
  }

  /** The survey's order of steps suits the search, so a search aimed at each overfull place may find a shorter way. */
  async refine(): Promise<void> {
    const { space } = this;
    for (const fault of [...this.all.values()].slice(0, MOST_FAULTS)) {
      if (fault.kind !== "lack-of-synchronization" || fault.path.length > STATES_FOR_SHORTENING / 2) continue;
      const path = await reach(space, predicateGoal(space, atLeast(fault.place, 2)), STATES_FOR_SHORTENING);
      if (Array.isArray(path)) this.addOverfill(path, fault.place);
    }
    for (const [key, fault] of [...this.doubtful].slice(0, MOST_FAULTS)) {
      if (this.all.has(key) || fault.kind !== "deadlock") continue;
      const path = await reach(space, showingOf(space, fault).goal, STATES_FOR_CONFIRMING);
      if (Array.isArray(path)) this.add({ ...fault, path });
    }
  }

  /** A second token travels on, so the fault is taken back to the first place where two can meet. */
  addOverfill(path: readonly number[], overfull?: number): void {
    const { structure, initial } = this.space;
    if (replay(structure, initial, path) === undefined) return;
    const run = runOf(structure, path);
    const place =
      overfull ?? run.marking.findIndex((tokens, at) => tokens > 1 && run.net.places[at].room === undefined);
    if (run.marking[place] < 2) return;
    const collision = firstCollision(run, pastOf(run, holders(run, [place]).slice(-2)));
    const shorter = collision && pathToCollision(run, collision);
    const holdsTwo = shorter !== undefined && (replay(structure, initial, shorter)?.[collision!.place] ?? 0) > 1;
    this.add({
      kind: "lack-of-synchronization",
      ...(holdsTwo ? { path: shorter, place: collision!.place } : { path, place }),
    });
  }

  /** A token that is stuck only because an earlier fault doubled it is no fault of its own. */
  addDeadEnd(path: readonly number[]): void {
    const { structure, initial } = this.space;
    for (const fault of this.faultsAt(replay(structure, initial, path)!, path)) {
      if (this.all.has(keyOf(fault))) continue;
      if (this.concerns.overfills && this.all.size > 0) {
        const run = runOf(structure, path);
        const collision = firstCollision(run, new Uint8Array(path.length).fill(1));
        if (collision !== undefined && this.all.has(`lack-of-synchronization ${collision.place}`)) {
          continue;
        }
      }
      this.add(fault);
    }
  }

  /** The verdict needs one fault. Others are sought while that takes little, and there is time. */
  private mayGoOn(): boolean {
    this.isCutShort ||= this.all.size > 0 && (this.replayed > MOST_REPLAYED || this.space.budget.secondsLeft < 0);
    return !this.isCutShort;
  }

  private faultsAt(marking: Float64Array, path: readonly number[]): Fault[] {
    const { completion, livelocks } = this.concerns;
    const faults = faultsOfDeadEnd(this.space, completion, marking, path);
    // Asked for deadlocks alone, a dead marking with tokens to spare is one.
    return livelocks || faults[0].kind === "deadlock"
      ? faults
      : [{ kind: "deadlock", path, isFinal: finalTest(completion) }];
  }

  private add(fault: Fault): void {
    const key = keyOf(fault);
    if (fault.path.length < (this.all.get(key)?.path.length ?? Infinity)) this.all.set(key, fault);
  }
}

/** Faults with the same key are one finding. */
export function keyOf(fault: Fault): string {
  if ("place" in fault) return `${fault.kind} ${fault.place}`;
  if ("places" in fault) return `${fault.kind} ${fault.places[0]}`;
  if ("loop" in fault) return `${fault.kind} ${fault.path[fault.loop]}`;
  return `${fault.kind} ${"join" in fault ? fault.join : ""}`;
}

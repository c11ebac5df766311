import type { FaultKind } from "./fault-kind.js";
import { unique } from "../core/arrays.js";
import { OutOfBudget, withinBudget } from "../core/budget.js";
import { Exploration } from "../search/exploration.js";
import { labelsFrom, runFairly, terminalLoops } from "../search/terminal-loops.js";
import { isFinished } from "./composition.js";
import { findPump } from "./pump.js";
import type { Witness } from "./replay.js";
import { Space, type Setting } from "./space.js";
import { mayHideTrap } from "./time/traps.js";

/** A state that is dead, or one of a loop that cannot be left. */
export interface Ending {
  readonly state: number;
  /** The states of its loop. */
  readonly loop?: readonly number[];
  /** Undefined if it is a proper end, or a loop in which machines that never end all go on. */
  readonly kind?: "deadlock" | "orphan-message" | "livelock";
  /** What is wrong: for a deadlock the places of the tokens that wait, else messages, or the loop's transitions. */
  readonly culprits: readonly number[];
  /** No party waits for ever, and no message does. */
  readonly isSafe: boolean;
}

export interface Fault extends Witness {
  readonly kind: FaultKind;
  /** As for an `Ending`; the queues that grow; the place with two tokens; or the transition that fails. */
  readonly culprits: readonly number[];
  /** The data may rule it out. */
  readonly unconfirmed?: boolean;
  /** If it is only some implementations of the services that allow this run: the assumption that rules it out. */
  readonly needs?: string;
}

/** After the path, a queue holds back a step that the most general model allows. */
export interface Miss {
  readonly path: readonly number[];
  readonly transition: number;
}

export interface SurveyOptions {
  /** What to do about adequacy: `stop` at the first miss, or `ignore` the question, which allows more reduction. */
  readonly misses?: "stop" | "ignore";
  /** Sees each ending, as the system's current state. */
  readonly onEnding?: (ending: Ending, space: Space) => void;
}

export interface Survey {
  readonly space: Space;
  readonly search: Exploration;
  /** Each distinct fault once, the nearest first. */
  readonly faults: readonly Fault[];
  readonly endings: readonly Ending[];
  readonly miss?: Miss;
  /** Undefined if the search does not tell. */
  readonly isBounded?: boolean;
  /** Every state that matters was seen. */
  readonly isComplete: boolean;
  /** Why the search ended early, unless a miss or a growing queue is the reason. */
  readonly stop?: OutOfBudget;
}

/** Where a loop may fill it, the search does not go on from a queue of this length, nor from a shorter one once it is known to be unbounded. */
const LONGEST_QUEUE = 1000;
export const LONGEST_UNBOUNDED_QUEUE = 3;
/** Nor from a place with more tokens than this, which only a BPMN model that is not safe can have. */
const MOST_TOKENS = 24;
/** States per new length of a queue whose paths are searched for a pump. */
const PUMP_TRIES = 16;

/** One reduced search for deadlocks, livelocks, orphan messages, unbounded queues and a step that the model misses. */
export async function survey(setting: Setting, options: SurveyOptions = {}): Promise<Survey> {
  const result = await new Surveyor(setting, options, false).run();
  const { space, search, endings, faults, isComplete } = result;
  const isSettled =
    !isComplete || !space.hasCycles || !space.system.clocks.isTimed || faults.some(({ kind }) => kind === "livelock");
  if (
    isSettled ||
    !mayHideTrap(
      search,
      space.system,
      endings.map(({ state }) => state),
    )
  )
    return result;
  const exact = await new Surveyor(setting, options, true).run();
  return exact.isComplete ? exact : { ...result, stop: exact.stop };
}

class Surveyor {
  private readonly space: Space;
  private readonly search: Exploration;
  private readonly selectors: ReturnType<Space["selectors"]>;
  private readonly faults: Fault[] = [];
  private readonly endings: Ending[] = [];
  private readonly reported = new Set<string>();
  private readonly offered: Int32Array;
  private readonly seeksMiss: boolean;
  private readonly failing: boolean;
  /** Per queue: the length past which states are skipped, the greatest so far, and the pumps tried at that length. */
  private readonly watches: { limit: number; record: number; tries: number }[];
  private replays: Space | undefined;
  private miss: Miss | undefined;
  private hasSkipped = false;
  private limit: OutOfBudget | undefined;
  /** Two tokens on one flow go on to the next, so only the first such flow is reported. */
  private isUnsafe = false;

  constructor(
    private readonly setting: Setting,
    private readonly options: SurveyOptions,
    splitsZones: boolean,
  ) {
    const space = (this.space = new Space(setting));
    const { queues } = setting.communication;
    space.system.splitsZones = splitsZones;
    this.seeksMiss = options.misses !== "ignore" && !isPlainlyAdequate(setting);
    this.failing = setting.composition.duties.some(({ fails }) => fails !== undefined);
    this.watches = queues.map(({ bound }) => ({
      limit: space.hasCycles && bound === Infinity ? LONGEST_QUEUE : Infinity,
      record: 1,
      tries: PUMP_TRIES,
    }));
    this.offered = new Int32Array(space.system.groups);
    this.selectors = space.selectors({ misses: this.seeksMiss, peaks: space.repeating });
    this.search = new Exploration(space.system, {
      budget: setting.budget,
      keep: "graph",
      select: this.selectors(),
      visit: (state, count) => this.visit(state, count),
    });
  }

  async run(): Promise<Survey> {
    const { space, search, faults, endings, setting } = this;
    const outcome = await withinBudget(() => runFairly(search, this.selectors, setting.budget));
    setting.tally.states += search.size;
    if (outcome === "exhausted") for (const loop of terminalLoops(search.graph)) this.end(loop[0], loop);
    const isComplete = outcome === "exhausted" && !this.hasSkipped;
    const grows = faults.some(({ kind }) => kind === "unbounded-queue");
    const cannotGrow = !space.hasCycles || setting.communication.queues.every(({ bound }) => bound < Infinity);
    const tooLong = new OutOfBudget(
      "bound",
      `A queue grew past ${LONGEST_QUEUE} messages, or a flow past ${MOST_TOKENS} tokens.`,
    );
    const stop = outcome instanceof OutOfBudget ? outcome : this.hasSkipped && !grows ? tooLong : this.limit;
    const isBounded = grows ? false : isComplete || cannotGrow || undefined;
    return { space, search, faults, endings, miss: this.miss, isBounded, isComplete, stop };
  }

  private visit(state: number, enabledCount: number): "expand" | "skip" | "stop" {
    const { space, offered, search } = this;
    const { system, queues } = space;

    if (state % 16 === 0) this.setting.budget.check();
    const seeksMiss = this.seeksMiss && this.miss === undefined;
    const count = seeksMiss || this.failing ? system.coloured.control.enabled(offered) : 0;
    for (let index = 0; index < count; index++) {
      const transition = offered[index];
      const { fails } = this.setting.composition.duties[transition];
      if (fails && queues.firings(transition, system.values).length > 0) {
        this.report(fails.kind, [transition], () => ({ path: [...search.pathTo(state), transition] }));
      }
      if (!seeksMiss || !queues.holdsBack(transition, system.values)) continue;
      this.miss ??= { path: search.pathTo(state), transition };
      if (this.options.misses === "stop") return "stop";
    }
    const { flows } = this.setting.composition;
    const { marked, markedCount } = system.coloured.control;
    for (const place of flows ? marked.subarray(0, markedCount) : []) {
      if (system.marking[place] > 1 && flows!.has(place) && !this.isUnsafe) {
        this.isUnsafe = true;
        this.report("lack-of-synchronization", [place], () => ({ path: search.pathTo(state) }));
      }
    }
    if (enabledCount === 0) this.end(state);
    else if (this.isOverfull(state)) return "skip";
    return "expand";
  }

  private isOverfull(state: number): boolean {
    const { space, watches } = this;
    const { marked, markedCount, marking } = space.system.coloured.control;
    for (let index = 0; index < markedCount; index++) {
      const place = marked[index];
      if (marking[place] > MOST_TOKENS) return (this.hasSkipped = true);
    }
    for (let queue = 0; queue < watches.length; queue++) {
      const watch = watches[queue];
      const { length } = space.queues.lettersIn(queue, space.system.values);
      if (length > watch.limit) return (this.hasSkipped = true);
      if (length > watch.record) [watch.record, watch.tries] = [length, 0];
      if (length < watch.record || watch.tries++ >= PUMP_TRIES || watch.limit < LONGEST_QUEUE) continue;
      if (this.setting.communication.queues[queue].bound < Infinity || !space.hasCycles) continue;
      const path = this.search.pathTo(state);
      const pump = findPump((this.replays ??= new Space(this.setting)), path);
      if (pump === undefined) continue;
      for (const growing of pump.queues)
        watches[growing].limit = Math.max(LONGEST_UNBOUNDED_QUEUE, watches[growing].record);
      this.report("unbounded-queue", pump.queues, () => ({ path, loop: pump.loop }));
    }
    return false;
  }

  /** Without a `loop`, the state must be the current one. */
  private end(state: number, loop?: readonly number[]): void {
    const { space, search } = this;
    const { system, queues } = space;
    const { parties, duties, language } = this.setting.composition;
    if (loop) search.enter(state);
    const fired = unique([...labelsFrom(search.graph, loop ?? [])].map((label) => system.transitionOf(label)));
    const moving = new Set(fired.map((transition) => duties[transition].party));
    const read = new Set(fired.map((transition) => duties[transition].receives));
    const waiting = parties
      .filter((party, index) => !moving.has(index) && !isFinished(party, system.marking))
      .flatMap(({ places }) => places.filter((place) => system.marking[place] > 0));
    const unread = unique(
      this.watches.flatMap((_, queue) => queues.lettersIn(queue, system.values).map((each) => queues.messageOf(each))),
    ).filter((message) => !read.has(message));
    const [kind, culprits]: [Ending["kind"], number[]] =
      loop && language !== "machines"
        ? ["livelock", fired]
        : waiting.length > 0
          ? ["deadlock", waiting]
          : [unread.length > 0 ? "orphan-message" : undefined, unread];
    const ending = { state, loop, kind, culprits, isSafe: waiting.length + unread.length === 0 };
    this.endings.push(ending);
    this.options.onEnding?.(ending, space);
    if (kind === undefined) return;
    const service = duties.find(({ creates, receives }) => creates && unread.includes(receives!))?.party;
    if (service !== undefined && !isFinished(parties[service], system.marking)) {
      const message = `A run needs two instances of ${parties[service].name} at once, which is not supported.`;
      return void (this.limit ??= new OutOfBudget("bound", message));
    }
    // What follows from a party's own fault is not reported again.
    if (this.failing && search.pathTo(state).some((label) => duties[system.transitionOf(label)].fails)) return;
    this.report(kind, culprits, () => {
      const path = search.pathTo(state);
      return loop ? { path: [...path, ...search.graph.pathBetween(state, state)!], loop: path.length } : { path };
    });
  }

  /** A fault is new if one of its culprits is. */
  private report(kind: FaultKind, culprits: readonly number[], witness: () => Witness): void {
    const known = this.reported.size;
    for (const culprit of culprits) this.reported.add(`${kind} ${culprit}`);
    if (this.reported.size > known) this.faults.push({ kind, culprits, ...witness() });
  }
}

/** No queue can hold a step back: each is unbounded, and is unordered or carries letters that are all alike. */
export function isPlainlyAdequate({ composition, communication }: Setting): boolean {
  const carrying = new Set(composition.duties.map(({ sends, carries }) => (carries ? sends : undefined)));
  return communication.queues.every(
    ({ bound, ordered, messages }) =>
      bound === Infinity && (!ordered || (messages.length <= 1 && !messages.some((each) => carrying.has(each)))),
  );
}

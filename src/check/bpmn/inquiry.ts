import { indicesWhere } from "../../core/arrays.js";
import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import { capitalised } from "../../core/wording.js";
import type { Fault } from "../../explain/fault.js";
import { MOST_ROUNDS } from "../../formats/bpmn/net/activities.js";
import { isControl, type PlaceKind } from "../../formats/bpmn/net/draft.js";
import type { TranslateOptions, Translation } from "../../formats/bpmn/net/translate.js";
import { WIDEST_CHOICE } from "../../formats/bpmn/net/wiring.js";
import { mention, mentionMessage } from "../../formats/bpmn/wording.js";
import { atLeast } from "../../logic/formula.js";
import { compile, replay, type Structure } from "../../net/structure.js";
import type { NetPlan, NetSearch, Reduction } from "../../query/net-space.js";
import { predicateGoal, reach } from "../../query/reach.js";
import { findFaults, type Surveyed } from "../find-faults.js";
import { AbsorbingSpace } from "./absorbing-space.js";
import { conclusiveSteps } from "./conclusive.js";
import type { Compiled } from "./counting.js";
import { withForgetfulQueues } from "./endless-queues.js";
import { isSafeByThreads } from "./threads.js";

/** What one search looks for. */
export interface Question {
  /** The kinds of place on which a second token is a fault. */
  readonly single: readonly PlaceKind[];
  readonly deadEnds?: boolean;
  readonly livelocks?: boolean;
  /** States. */
  readonly limit: number;
}

export interface Inquiry {
  readonly translation: Translation;
  readonly space: BpmnSpace;
  readonly faults: readonly Fault[];
  readonly fired: Uint8Array;
  /** No other transition can fire. */
  readonly firedAll: boolean;
  /** Of the faults that were asked for, no other kind exists. */
  readonly isComplete: boolean;
  readonly mayHideFaults: boolean;
  /** Why it is not complete, if it has no fault to show for that. */
  readonly stopped?: OutOfBudget;
  readonly states: number;
}

export interface Means {
  readonly budget: Budget;
  readonly reduce?: boolean;
  /** Makes gateways remember their conditions. No branch then stands for another. */
  readonly amend?: TranslateOptions["amend"];
}

/** Messages on one flow that a first and a second search follow. */
const FEW_MESSAGES = 4;
const MANY_MESSAGES = 40;
const STATES_FOR_A_WITNESS = 2_000;
/** That search reads every single place in each state. */
const PLACES_FOR_A_WITNESS = 2_000_000;
const STATES_WITH_MANY_MESSAGES = 100_000;

/** The net of a translation, ready to be searched. It notes the messages that are left when all has ended. */
export class BpmnSpace extends AbsorbingSpace {
  readonly leftOver = new Set<number>();
  /** Whether a search took a conclusive step alone, and so may have missed steps that can fire. */
  hasCutShort = false;
  private conclusive: Uint8Array | undefined;
  private knownSafe: boolean | undefined;

  constructor(
    readonly translation: Translation,
    structure: Structure,
    { budget, reduce }: Means,
  ) {
    super(structure.net, budget, reduce, structure);
  }

  private get isSafe(): boolean {
    return (this.knownSafe ??= isSafeByThreads(this.translation));
  }

  /** An end event's count is only raised and reset, so where the flows are safe, every reduction keeps its peak. */
  override keepingPeaks(postponed?: Uint8Array): Reduction {
    return this.isSafe ? this.keepingEnds(postponed) : super.keepingPeaks(postponed);
  }

  /** Within `work`, a conclusive step is taken as soon as it can be. That keeps faults, but not all that can fire. */
  async concluding<T>(work: () => Promise<T>): Promise<T> {
    const flags = conclusiveSteps(this.translation, this.structure);
    if (flags.includes(1) && this.isSafe) this.conclusive = flags;
    try {
      return await work();
    } finally {
      this.conclusive = undefined;
    }
  }

  override keepingEnds(postponed?: Uint8Array): Reduction {
    const { conclusive } = this;
    const reduction = super.keepingEnds(postponed);
    if (!conclusive || postponed) return reduction;
    return (seeds) => {
      const select = reduction(seeds)!;
      if (seeds !== undefined) return select;
      return (enabled, count) => {
        const at = enabled.subarray(0, count).findIndex((step) => conclusive[step] === 1);
        if (at < 0 || count === 1) return select(enabled, count);
        this.hasCutShort = true;
        [enabled[0], enabled[at]] = [enabled[at], enabled[0]];
        return 1;
      };
    };
  }

  override search(plan: NetPlan): NetSearch {
    const { spots } = this.translation;
    const visit: NetPlan["visit"] = (state, enabledCount) => {
      if (enabledCount === 0 && plan.forbidden === undefined) {
        const marked = [...this.system.marked.subarray(0, this.system.markedCount)].filter((place) => spots[place]);
        if (!marked.some((place) => isControl(spots[place])))
          for (const place of marked) if (spots[place].message) this.leftOver.add(place);
      }
      return plan.visit?.(state, enabledCount) ?? "expand";
    };
    return super.search({ ...plan, visit });
  }
}

/** Searches a translation for faults, and says how far their absence is proved. */
export async function inquire(translation: Compiled, question: Question, means: Means): Promise<Inquiry> {
  const { spots, tooWide } = translation;
  let states = 0;
  const survey = async (structure: Structure, limit: number): Promise<{ space: BpmnSpace; found: Surveyed }> => {
    const space = new BpmnSpace(translation, structure, means);
    const ends = new Set(
      indicesWhere(space.net.places, (_, place) => place >= spots.length || !isControl(spots[place])),
    );
    const { deadEnds, livelocks, single } = question;
    const concerns = { deadEnds, livelocks, overfills: single.length > 0, completion: { by: "ends", ends } } as const;
    const found = await space.concluding(() => findFaults(space, concerns, limit));
    states += space.states;
    return { space, found };
  };
  let { space, found } = await survey(withRooms(translation, question, FEW_MESSAGES), question.limit);
  let isComplete = found.firedAll;
  // Forgetting tokens too is sound only for what can be reached, since a token more may prevent completion.
  const growing: readonly PlaceKind[] = question.deadEnds ? ["message"] : ["message", "flow", "busy"];
  const isFlooded = found.overflowing !== undefined && growing.includes(spots[found.overflowing].kind);
  if (isFlooded && found.faults.length === 0 && found.stopped?.stoppedBy === "bound") {
    const queues = indicesWhere(spots, ({ kind }) => growing.includes(kind) && !question.single.includes(kind));
    const limit = Math.min(question.limit, STATES_WITH_MANY_MESSAGES);
    const outcome = await withinBudget(async () => {
      const forgetful = compile(withForgetfulQueues(space.structure, queues), means.budget);
      isComplete = (await survey(forgetful, limit)).found.verdict === "holds";
      if (isComplete) return;
      ({ space, found } = await survey(withRooms(translation, question, MANY_MESSAGES), limit));
      isComplete = found.firedAll;
    });
    if (outcome instanceof OutOfBudget) found = { ...found, stopped: outcome };
  }
  if (!isComplete && found.faults.length === 0 && question.single.length > 0 && found.stopped?.stoppedBy === "bound") {
    // Tokens that pile up elsewhere can keep a survey from the fault, but not a search that heads for it.
    const single = indicesWhere(spots, ({ kind }) => question.single.includes(kind));
    const goal = predicateGoal(space, { op: "or", operands: single.map((place) => atLeast(place, 2)) });
    const path = await withinBudget(() =>
      reach(space, goal, Math.min(STATES_FOR_A_WITNESS, Math.ceil(PLACES_FOR_A_WITNESS / single.length))),
    );
    const marking = Array.isArray(path) && replay(space.structure, space.initial, path);
    if (marking)
      found = {
        ...found,
        faults: [{ kind: "lack-of-synchronization", path, place: single.find((at) => marking[at] > 1)! }],
      };
  }
  const { hasCutShort } = space;
  // An end event that fires twice is explained from the first flow on which two tokens meet.
  if (found.faults.length > 0 && question.single.join() === "count")
    space = new BpmnSpace(
      translation,
      withRooms(translation, { ...question, single: ["flow", "count"] }, MANY_MESSAGES),
      means,
    );
  const faults = found.faults.filter((fault) => tooWide.size === 0 || isRealInWholeNet(space, fault));
  isComplete &&= tooWide.size === 0;
  const stopped = isComplete || faults.length > 0 ? undefined : reasonOf(translation, found);
  const firedAll = found.firedAll && isComplete && !hasCutShort;
  return {
    translation,
    space,
    faults,
    fired: found.fired,
    firedAll,
    isComplete,
    mayHideFaults: !!found.mayHideFaults,
    stopped,
    states,
  };
}

/** Every place but the single ones is a queue. */
function withRooms({ structure, spots }: Compiled, { single }: Question, messages: number): Structure {
  const places = structure.net.places.map((place, index) => {
    const kind = spots.at(index)?.kind;
    if (kind === undefined || single.includes(kind)) return place;
    const { id, origin, tokens } = place;
    const others = spots[index].suffix === "rounds" ? MOST_ROUNDS : spots.length + MANY_MESSAGES;
    return { id, origin, tokens, room: kind === "message" ? messages : others };
  });
  return { ...structure, net: { ...structure.net, places } };
}

/** A net that lacks some steps does nothing that the whole one could not, but may be stuck where that is not. */
function isRealInWholeNet({ structure, initial, translation }: BpmnSpace, fault: Fault): boolean {
  if (fault.kind !== "deadlock") return fault.kind === "lack-of-synchronization";
  const marking = replay(structure, initial, fault.path)!;
  return !translation.steps.some(
    ({ node, from }) => node && translation.tooWide.has(node) && from.some((place) => marking[place] > 0),
  );
}

function reasonOf({ tooWide, spots }: Translation, { stopped, overflowing }: Surveyed): OutOfBudget {
  if (stopped && stopped.stoppedBy !== "bound") return stopped;
  const [wide] = tooWide;
  if (wide) {
    const message = `${capitalised(mention(wide))} (line ${wide.origin.line}) combines more than ${WIDEST_CHOICE} flows or listeners that differ, and only some combinations were tried.`;
    return new OutOfBudget("bound", message);
  }
  if (overflowing === undefined) return new OutOfBudget("bound", "There are too many states to try them all.");
  const { message } = spots[overflowing];
  const what = message ? `Copies of ${mentionMessage(message)}` : "Tokens";
  return new OutOfBudget("bound", `${what} pile up, so there are too many states to try them all.`);
}

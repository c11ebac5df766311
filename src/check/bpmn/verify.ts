import { OutOfBudget, withinBudget } from "../../core/budget.js";
import type { Verdict } from "../../core/verdict.js";
import type { Fault } from "../../explain/fault.js";
import type { Definitions, FlowNode, MessageFlow, SequenceFlow } from "../../formats/bpmn/elements.js";
import { translate, type Translation } from "../../formats/bpmn/net/translate.js";
import { findDeadTransitions } from "../dead-transitions.js";
import type { BpmnProperties } from "../result.js";
import { doubtAbout } from "./certainty.js";
import { compiled, counting, type Compiled, type Counts } from "./counting.js";
import { withOverlapDoubt } from "./held-back.js";
import { inquire, type Inquiry, type Means, type Question } from "./inquiry.js";
import { entersTrap } from "./trapped.js";
import { byWaitingNode } from "./waiting.js";

export type Aim = "soundness" | "safe" | "deadlock" | "quasi-live";

export interface VerifyOptions extends Means {
  readonly aim: Aim;
  /** States for the first search. */
  readonly limit?: number;
  /** Tells the elements that every run must be able to show. */
  readonly isKept?: (element: FlowNode | SequenceFlow) => boolean;
}

export interface Verification {
  readonly verdict: Verdict;
  readonly properties: BpmnProperties;
  /** The first has the net that decided the verdict. */
  readonly inquiries: readonly Inquiry[];
  readonly dead: readonly FlowNode[];
  readonly inTransit: readonly MessageFlow[];
  /** Why something is undecided. */
  readonly stopped?: OutOfBudget;
  readonly states: number;
}

/** States for each other property, once the model is known to be unsound. */
const STATES_A_PROPERTY = 30_000;
/** The tokens in those states, since a state costs as much as it holds. */
const TOKENS_A_PROPERTY = 10_000_000;
const STATES_FOR_A_DEAD_STEP = 2_000;

/** Decides the four properties. One search settles them all unless it meets a fault; then each open one gets its own. */
export function verify(definitions: Definitions, options: VerifyOptions): Promise<Verification> {
  return new Verifier(definitions, options).verification();
}

export function verdictOf(answers: readonly (boolean | null)[]): Verdict {
  return answers.includes(false) ? "violated" : answers.includes(null) ? "unknown" : "holds";
}

export function propertyOf({ spots }: Translation, fault: Fault): keyof BpmnProperties {
  if (fault.kind !== "lack-of-synchronization") return "optionToComplete";
  return spots[fault.place].kind === "count" ? "properCompletion" : "safe";
}

class Verifier {
  private readonly properties: Record<keyof BpmnProperties, boolean | null> = {
    safe: null,
    optionToComplete: null,
    properCompletion: null,
    noDeadActivities: null,
  };
  private readonly inquiries: Inquiry[] = [];
  /** By whether it is the lean one, which serves for both if it leaves nothing out. */
  private readonly translations = new Map<boolean, Compiled>();
  private dead: FlowNode[] = [];
  private isExact = true;
  private stopped: OutOfBudget | undefined;

  constructor(
    private readonly definitions: Definitions,
    private readonly options: VerifyOptions,
  ) {}

  async verification(): Promise<Verification> {
    const { properties, inquiries } = this;
    const { aim, limit = Infinity } = this.options;
    const all = { single: ["flow", "count"], deadEnds: true, livelocks: true, limit } as const;
    const asked = aim === "safe" ? { single: ["flow"] as const, limit } : all;
    const first = await this.ask(await this.translation("doubtful", true), asked);
    if (first.isComplete) {
      properties.safe ??= true;
      if (asked === all) properties.optionToComplete ??= true;
      if (asked === all) properties.properCompletion ??= true;
    }
    const outcome = await withinBudget(() => this.decideRest(first));
    if (outcome instanceof OutOfBudget) this.stopped = outcome;

    const shown = inquiries.map((inquiry) => ({
      ...inquiry,
      faults: inquiry.faults.filter((one) => isAimedAt(aim, inquiry, one)),
    }));
    const isStuck = shown.some(({ faults }) => faults.length > 0);
    const isFree = properties.optionToComplete === true || (aim === "deadlock" && inquiries.at(-1)!.isComplete);
    const answers = {
      soundness: Object.values(properties),
      safe: [properties.safe],
      deadlock: [isStuck ? false : isFree || null],
      "quasi-live": [properties.noDeadActivities],
    }[aim];
    const verdict = verdictOf(answers);
    // A search that went on from merged tokens may have seen ends that the model does not have.
    const sure = inquiries.filter(({ translation, faults }) =>
      faults.every((one) => propertyOf(translation, one) === "optionToComplete"),
    );
    const left = sure.flatMap(({ space, translation }) =>
      [...space.leftOver].map((place) => translation.spots[place].message!),
    );
    return {
      verdict,
      properties,
      inquiries: shown,
      dead: this.dead,
      inTransit: [...new Set(left)],
      stopped: answers.includes(null) ? (this.stopped ?? new OutOfBudget("bound")) : undefined,
      states: inquiries.reduce((sum, { states }) => sum + states, 0),
    };
  }

  private async decideRest(first: Inquiry): Promise<void> {
    const { properties } = this;
    const { aim } = this.options;
    if (first.stopped && !["bound", "abstraction"].includes(first.stopped.stoppedBy)) return;
    const widestFork = first.translation.steps.reduce((most, { to }) => Math.max(most, to.length), 1);
    const effort = Math.min(STATES_A_PROPERTY + 4 * first.fired.length, Math.ceil(TOKENS_A_PROPERTY / widestFork));
    const limit = Math.min(this.options.limit ?? Infinity, aim === "soundness" ? effort : Infinity);
    const decide = async (property: keyof BpmnProperties, counts: Counts, question: Question): Promise<void> => {
      const inquiry = await this.ask(
        await this.translation(counts, property === "safe" || properties.safe === true),
        question,
      );
      if (inquiry.isComplete) properties[property] ??= true;
    };
    const isOpen = (property: keyof BpmnProperties): boolean =>
      properties[property] === null && (first.faults.length > 0 || aim !== "soundness");
    if (aim === "safe") return;
    if (aim === "deadlock") {
      if (!first.isComplete)
        await this.ask(await this.translation("none", false), { single: [], deadEnds: true, limit });
      return;
    }
    if (aim === "soundness") {
      if (isOpen("safe")) await decide("safe", "none", { single: ["flow"], limit });
      if (isOpen("properCompletion")) await decide("properCompletion", "all", { single: ["count"], limit });
      if (isOpen("optionToComplete"))
        await decide("optionToComplete", "none", { single: [], deadEnds: true, livelocks: true, limit });
      if (isOpen("optionToComplete") && entersTrap(this.inquiries.at(-1)!)) properties.optionToComplete = false;
    }
    await this.decideDeadActivities();
  }

  private async decideDeadActivities(): Promise<void> {
    const { definitions, inquiries, properties } = this;
    const handlers = new Map(
      definitions.nodes.flatMap((node) => (node.isEventSubProcess ? [[node.body, node] as const] : [])),
    );
    const activityOf = (node?: FlowNode): string | undefined =>
      (node?.kind === "start" ? handlers.get(node.container) : node)?.origin.id;
    const alive = new Set<string | undefined>();
    const noteFired = ({ steps, omitted }: Translation, fired: Uint8Array): void => {
      steps.forEach(({ node, role }, step) => fired[step] && role === "run" && alive.add(activityOf(node)));
      for (const [{ origin }, split] of omitted) if (alive.has(split.origin.id)) alive.add(origin.id);
    };
    const findUnseen = (): FlowNode[] =>
      definitions.nodes.filter(
        (node) => node.kind === "activity" && !alive.has(node.origin.id) && (node.body || !node.isEventSubProcess),
      );
    // Steps after a merge of tokens can fire with the tokens unmerged too, since only monotone nets are merged.
    for (const { translation, fired } of inquiries) noteFired(translation, fired);
    let unseen = findUnseen();
    let undecided = new Set<string | undefined>();
    if (unseen.length > 0 && !inquiries.some(({ firedAll }) => firedAll)) {
      const question = { single: [], limit: 0 };
      const { space, translation } = await inquire(
        await this.translation("none", properties.safe === true),
        question,
        this.options,
      );
      const wanted = new Set<string | undefined>(unseen.map(({ origin }) => origin.id));
      for (const [{ origin }, split] of translation.omitted) if (wanted.has(origin.id)) wanted.add(split.origin.id);
      const isWanted = translation.steps.map(({ node, role }) => role === "run" && wanted.has(activityOf(node)));
      const fired = Uint8Array.from(isWanted, (flag) => Number(!flag));
      const { dead, stopped } = await findDeadTransitions(space, fired, STATES_FOR_A_DEAD_STEP);
      this.stopped ??= stopped;
      noteFired(
        translation,
        fired.map((flag, step) => Number(flag && isWanted[step])),
      );
      unseen = findUnseen();
      const never = new Set(translation.tooWide.size === 0 ? dead : []);
      undecided = new Set(
        translation.steps.flatMap(({ node }, step) => (isWanted[step] && !never.has(step) ? [activityOf(node)] : [])),
      );
      for (const [{ origin }, split] of translation.omitted)
        if (undecided.has(split.origin.id)) undecided.add(origin.id);
    }
    // Where the net lacks runs of the model, only an activity that nothing leads to is sure to be dead.
    const isLoose = ({ incoming, isEventSubProcess, isForCompensation, container }: FlowNode): boolean =>
      incoming.length === 0 && !isEventSubProcess && !isForCompensation && withStart.has(container);
    const withStart = new Set(
      definitions.nodes.filter(({ kind }) => kind === "start").map(({ container }) => container),
    );
    this.dead = unseen.filter((node) => !undecided.has(node.origin.id) && (this.isExact || isLoose(node)));
    properties.noDeadActivities = this.dead.length > 0 ? false : unseen.length === 0 || null;
  }

  private async ask(translation: Compiled, question: Question): Promise<Inquiry> {
    const found = await inquire(translation, question, this.options);
    const faults = byWaitingNode(found.space, found.faults);
    const doubts = faults.map((fault) => doubtAbout(found, fault));
    const [general] = translation.doubts;
    const doubt = doubts.find(Boolean) ?? (general && new OutOfBudget("abstraction", general.message));
    if (doubt) this.isExact = false;
    const inquiry: Inquiry = {
      ...found,
      faults: faults.filter((_, index) => !doubts[index]),
      isComplete: found.isComplete && !doubt,
      stopped: found.stopped ?? doubt,
    };
    for (const fault of inquiry.faults) this.properties[propertyOf(translation, fault)] = false;
    this.stopped ??= inquiry.stopped;
    this.inquiries.push(inquiry);
    return inquiry;
  }

  /** @param isLean Leave out what makes no difference while no flow holds two tokens. */
  private async translation(counts: Counts, isLean: boolean): Promise<Compiled> {
    const { budget, reduce = true, amend, isKept = () => false } = this.options;
    const mayOmit = reduce && !amend && this.translations.get(true)?.omitted.size !== 0;
    let whole = this.translations.get(isLean || !mayOmit);
    if (!whole) {
      const made = translate(this.definitions, { budget, amend, omitUnless: isLean && mayOmit ? isKept : undefined });
      const matters = (node: FlowNode): boolean => made.reach.mindsOverlap(node);
      whole = compiled(await withOverlapDoubt(made, budget, { matters, reduce }), budget);
      this.translations.set(isLean || !mayOmit, whole);
    }
    return counting(whole, counts === "doubtful" && !reduce ? "all" : counts);
  }
}

function isAimedAt(aim: Aim, { translation }: Inquiry, fault: Fault): boolean {
  if (aim === "safe") return propertyOf(translation, fault) === "safe";
  return aim === "soundness" || (aim === "deadlock" && fault.kind === "deadlock");
}

import { unique } from "../../core/arrays.js";
import { displayName } from "../../core/origin.js";
import { listed, quoted } from "../../core/wording.js";
import { triggerOf, type Definitions, type FlowNode } from "../../formats/bpmn/elements.js";
import { doubtAt, type Doubt } from "../../formats/bpmn/net/doubts.js";
import type { Step } from "../../formats/bpmn/net/draft.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import { durationAttribute, readDuration } from "../../formats/wiring/duration.js";
import type { XmlElement } from "../../formats/xml/element.js";
import { ANY_TIME, type Span } from "../composition.js";

/** The time that each step of a collaboration takes. */
export class Timing {
  private readonly annotated = new Map<string, Span>();
  private readonly vague = new Set<FlowNode>();
  /** The activities on which, or around which, a timer is attached. */
  private readonly watched = new Set<FlowNode>();
  private readonly isTimed: boolean;
  private readonly finishing: Set<FlowNode | undefined>;

  constructor(
    { nodes }: Definitions,
    root: XmlElement,
    private readonly translation: Translation,
  ) {
    const elements = [root];
    for (const element of elements) {
      const { attributes, line, column, children } = element;
      const duration = durationAttribute(element);
      if (duration !== undefined && /task$/i.test(element.name))
        this.annotated.set(attributes.id ?? "", readDuration(duration, { line, column, element: attributes.id }));
      for (const inner of children) elements.push(inner);
    }
    const isTimer = (node: FlowNode): boolean => triggerOf(node, "timer") !== undefined;
    for (const node of nodes) {
      if (isTimer(node) && node.host) this.watched.add(node.host);
      if (!node.isEventSubProcess || !node.body?.nodes.some((inner) => inner.kind === "start" && isTimer(inner)))
        continue;
      for (const beside of node.container.nodes) if (beside !== node) this.watched.add(beside);
    }
    for (const node of this.watched) for (const inner of node.body?.nodes ?? []) this.watched.add(inner);
    this.isTimed = this.annotated.size > 0 || nodes.some(isTimer);
    this.finishing = new Set(translation.steps.flatMap(({ node, role }) => (role === "finish" ? node : [])));
  }

  get notes(): string[] {
    const names = listed([...this.vague].map(({ origin }) => quoted(displayName(origin))));
    return this.vague.size === 0 ? [] : [`No fixed duration is given for ${names}, so any time may pass there.`];
  }

  /** The net runs an activity once if it exchanges nothing, although more rounds would take more time. */
  get doubts(): Doubt[] {
    const { steps, reach } = this.translation;
    const slow = new Set(steps.flatMap((step) => ((this.spanOf(step) ?? ANY_TIME) === ANY_TIME ? [] : step.node!)));
    const takesTime = (activity: FlowNode): boolean => {
      const nodes = new Set([activity]);
      for (const node of nodes) for (const inner of node.body?.nodes ?? []) nodes.add(inner);
      return [...nodes].some((node) => slow.has(node));
    };
    return unique(steps.flatMap(({ node }) => node ?? [])).flatMap((node) => {
      const { repetition } = node;
      if (!repetition?.isSequential || repetition.count === 1 || reach.talks(node) || !takesTime(node)) return [];
      const mayRunOnce = repetition.kind === "loop" || repetition.count === undefined;
      return doubtAt(node, "takes time in each of its rounds, and only one was tried", mayRunOnce ? Infinity : 0);
    });
  }

  /** Undefined if it is instant. */
  spanOf({ node, role, from }: Step): Span | undefined {
    if (node === undefined || role === "route" || !this.isTimed) return undefined;
    const inputs = from.map((place) => this.translation.spots[place]);
    const isPrompted = inputs.some(({ kind, suffix }) => kind === "message" || suffix === "caught");
    if (node.kind === "activity") {
      if (node.body || (role === "run" && this.finishing.has(node))) return undefined;
      const annotated = this.annotated.get(node.origin.id);
      if (annotated || isPrompted) return annotated;
      if (node.messagesIn.length > 0 || node.tag === "receiveTask") return ANY_TIME;
      const isOwnTimer = node.boundaries.some((event) => triggerOf(event, "timer"));
      return isOwnTimer || (this.watched.has(node) && node.messagesOut.length === 0) ? this.unknown(node) : undefined;
    }
    if (isPrompted || !["start", "catch", "boundary"].includes(node.kind) || triggerOf(node, "link")) return undefined;
    const timer = triggerOf(node, "timer");
    if (timer === undefined) return node.triggers.length > 0 ? ANY_TIME : undefined;
    const { form, text = "" } = timer.expression ?? {};
    const period =
      form === "timeCycle" ? /^R\d*\/(P[^/]*)$/i.exec(text.trim())?.[1] : text.trim().replace(/^(["'])(.*)\1$/, "$2");
    if (!period || form === "timeDate" || /^=|[$#]\{|\(/.test(period)) return this.unknown(node);
    const { id, line, column } = node.origin;
    const span = readDuration(period, { line, column, element: id });
    return node.triggers.length > 1 && !node.needsAll ? { ...span, least: 0 } : span;
  }

  private unknown(node: FlowNode): Span {
    this.vague.add(node);
    return ANY_TIME;
  }
}

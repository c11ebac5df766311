import { cached, unique } from "../../../core/arrays.js";
import type { Budget } from "../../../core/budget.js";
import type { Origin } from "../../../core/origin.js";
import { listed } from "../../../core/wording.js";
import {
  awaitedMessages,
  isInclusive,
  sentMessages,
  triggerOf,
  type Definitions,
  type FlowNode,
  type MessageFlow,
  type SequenceFlow,
} from "../elements.js";
import { branchLabel, labelOf } from "../wording.js";
import { Draft, type PlaceKind, type Scope, type Step } from "./draft.js";
import { Reach } from "./reach.js";

/** Flows, or listeners, of which every subset gets a transition. */
export const WIDEST_CHOICE = 10;

/** One way in which a node passes tokens on. */
export interface Outcome {
  readonly to: readonly number[];
  readonly chosen?: readonly SequenceFlow[];
}

/** Where an activity gets its token, and where that goes afterwards. */
export interface Ports {
  readonly inputs: readonly number[];
  readonly outcomes: readonly Outcome[];
}

export type Arcs = Omit<Step, "node" | "origin" | "role">;

/** The places for `count` tokens on each. */
export function times(count: number, places: number[]): number[] {
  return count === 1 ? places : places.flatMap((place) => Array<number>(count).fill(place));
}

function renamed(origin: Origin, name: string): Origin {
  return name === origin.name ? origin : { id: origin.id, name, line: origin.line, column: origin.column };
}

/** What all parts of the translation share: the places that elements stand for, and the ways to leave a node. */
export class Wiring extends Draft {
  /** Nodes that got only some of their choices, since they have too many. */
  readonly tooWide = new Set<FlowNode>();
  /** Ways in which a token moves on by the step of another node, as when an activity's boundary event is thrown. */
  readonly leads: Pick<Step, "node" | "from" | "to">[] = [];
  readonly reach: Reach;
  private readonly labels = new Map<FlowNode, string>();

  constructor(
    readonly definitions: Definitions,
    readonly omitted: ReadonlyMap<FlowNode | SequenceFlow, FlowNode>,
    budget: Budget | undefined,
  ) {
    super(budget);
    this.reach = new Reach(definitions);
  }

  /** The events behind an event-based gateway compete for one token, so its flows are one place. */
  flow(scope: Scope, flow: SequenceFlow): number {
    if (flow.source.kind === "eventBased") return this.of(scope, flow.source, "flow");
    return cached(this.placesOfSort(scope, "flow"), flow, () => {
      const origin = renamed(flow.origin, flow.origin.name ?? `to ${this.labelOf(flow.target)}`);
      return this.place(scope, { kind: "flow", origin, flow });
    });
  }

  of(scope: Scope | undefined, node: FlowNode, kind: PlaceKind, suffix?: string): number {
    return this.shared(scope, node, { kind, origin: node.origin, node, suffix });
  }

  message(message: MessageFlow): number {
    return this.shared(undefined, message, { kind: "message", origin: message.origin, message });
  }

  /** Marked while the scope runs. It lies in the scope around. */
  running({ parent, owner, container }: Scope): number {
    if (owner) return this.of(parent, owner, "busy", "running");
    return this.shared(undefined, container, { kind: "busy", origin: container.origin, suffix: "running" });
  }

  /** Marked from when a scope is entered until one of its start events fires. */
  starting(scope: Scope): number {
    const { owner: node, container } = scope;
    return this.shared(scope, scope, {
      kind: "busy",
      origin: (node ?? container).origin,
      node,
      suffix: "start",
    });
  }

  /** Marked while the scope's event sub-processes can start. */
  listening(scope: Scope): number {
    const { origin } = scope.owner ?? scope.container;
    return this.shared(scope, scope, { kind: "memory", origin, suffix: "listening" });
  }

  inputs(scope: Scope, node: FlowNode): number[] {
    return this.flows(scope, this.present(node.incoming));
  }

  sent(node: FlowNode): number[] {
    return sentMessages(node).map((message) => this.message(message));
  }

  /** The sets of messages of which the node needs one. It needs none if a pool without details may send, or if it has a timer or a condition as well. */
  awaited(node: FlowNode): number[][] {
    const places = awaitedMessages(node).map((message) => this.message(message));
    if (node.needsAll || places.length === 0) return [places];
    const hasOtherTrigger = triggerOf(node, "message") && (triggerOf(node, "timer") ?? triggerOf(node, "conditional"));
    const needsNone = places.length < node.messagesIn.length || hasOtherTrigger;
    return [...places.map((place) => [place]), ...(needsNone ? [[]] : [])];
  }

  outcomes(scope: Scope, node: FlowNode): Outcome[] {
    const flows = this.present(node.outgoing);
    const choices = this.choices(node, flows);
    return choices.map((chosen) => ({
      to: times(node.completionQuantity, this.flows(scope, chosen)),
      chosen: choices.length > 1 ? chosen : undefined,
    }));
  }

  /** The subsets that are not empty; of too many items only some, which `tooWide` records. */
  subsets<T>(node: FlowNode, items: readonly T[]): T[][] {
    if (items.length > WIDEST_CHOICE) {
      this.tooWide.add(node);
      return [...items.map((item) => [item]), items.slice(0, 2), [...items]];
    }
    const subsets: T[][] = [[]];
    for (const item of items) subsets.push(...subsets.map((subset) => [...subset, item]));
    return subsets.slice(1).sort((left, right) => left.length - right.length);
  }

  /** Adds a step of a node. `wording` turns the node's label into the step's. */
  step(node: FlowNode, role: Step["role"], arcs: Arcs, wording: (label: string) => string = String): void {
    this.budget?.check();
    const choice = arcs.chosen && ` → ${listed(arcs.chosen.map(branchLabel)) || "nothing"}`;
    const origin = renamed(node.origin, wording(this.labelOf(node)) + (choice ?? ""));
    const { from, to, chosen, unless, clears, wipes, closes } = arcs;
    // A list that was spread together has room for 17 items, and its copy has none to spare.
    this.steps.push({ node, origin, role, from: from.slice(), to: to.slice(), chosen, unless, clears, wipes, closes });
  }

  present<T extends FlowNode | SequenceFlow>(elements: readonly T[]): readonly T[] {
    return this.omitted.size === 0 ? elements : elements.filter((element) => !this.omitted.has(element));
  }

  private flows(scope: Scope, flows: readonly SequenceFlow[]): number[] {
    const places = flows.map((flow) => this.flow(scope, flow));
    return places.length > 1 ? unique(places) : places;
  }

  /** A node without a name looks through its neighbours for one, and may have thousands. */
  private labelOf(node: FlowNode): string {
    return node.origin.name ?? cached(this.labels, node, () => labelOf(node));
  }

  /** Conditions are free, but some flow is always taken, and a default flow only if no condition holds. */
  private choices(node: FlowNode, flows: readonly SequenceFlow[]): (readonly SequenceFlow[])[] {
    if (flows.length < 2 || node.kind === "parallel" || node.kind === "eventBased") return [flows];
    if (node.kind === "exclusive") return flows.map((flow) => [flow]);
    const isOptional = ({ isDefault, condition }: SequenceFlow): boolean =>
      !isDefault && (isInclusive(node) || condition !== undefined);
    const optional = flows.filter(isOptional);
    const otherwise = flows.filter((flow) => !isOptional(flow));
    const always = otherwise.filter(({ isDefault }) => !isDefault);
    const some = this.subsets(node, optional).map((subset) => [...always, ...subset]);
    return otherwise.length > 0 ? [...some, otherwise] : some;
  }
}

import type { Origin } from "../../core/origin.js";
import type { XmlElement } from "../xml/element.js";

export type GatewayKind = "exclusive" | "parallel" | "inclusive" | "complex" | "eventBased";
export type NodeKind = "activity" | "start" | "end" | "catch" | "throw" | "boundary" | GatewayKind;

export const TRIGGER_KINDS = [
  "message",
  "timer",
  "conditional",
  "signal",
  "error",
  "escalation",
  "cancel",
  "compensate",
  "link",
  "terminate",
] as const;

/** An event definition. */
export interface Trigger {
  readonly kind: (typeof TRIGGER_KINDS)[number];
  /** What matches a throw with a catch: a code or a name. For compensation, the id of the activity. */
  readonly key?: string;
  /** An error or an escalation that has a name but no code, and so catches any other as well. */
  readonly lacksCode?: boolean;
  /** A compensation that goes on without waiting for its handlers. */
  readonly goesOn?: boolean;
  /** A terminate event that ends the whole process from any depth, as Flowable's `terminateAll` does. */
  readonly endsAll?: boolean;
  /** A timer's or a condition's expression, with the name of its element, such as `timeDuration`. */
  readonly expression?: { readonly form: string; readonly text: string };
}

export interface Repetition {
  readonly kind: "loop" | "instances";
  /** A loop's maximum or the number of instances, if the file gives a number. */
  readonly count?: number;
  readonly testsFirst: boolean;
  readonly isSequential: boolean;
  /** A loop's condition, or the one on which instances end early. */
  readonly condition?: string;
}

/** A process, or the inside of a sub-process. */
export interface Container {
  readonly origin: Origin;
  readonly nodes: FlowNode[];
  readonly flows: SequenceFlow[];
}

export interface FlowNode {
  readonly kind: NodeKind;
  /** The name of its XML element, such as `userTask`. */
  readonly tag: string;
  readonly source: XmlElement;
  readonly origin: Origin;
  container: Container;
  incoming: SequenceFlow[];
  outgoing: SequenceFlow[];
  readonly messagesIn: MessageFlow[];
  readonly messagesOut: MessageFlow[];
  readonly triggers: readonly Trigger[];
  /** It waits for all of its triggers, and not for any one. */
  readonly needsAll: boolean;
  /** For a boundary event, or the start of an event sub-process. */
  readonly interrupts: boolean;
  /** A receive task or an event-based gateway that starts its process. */
  readonly instantiates: boolean;
  readonly isEventSubProcess: boolean;
  /** By its own attribute, or because a compensation event is associated with it. */
  isForCompensation: boolean;
  readonly repetition?: Repetition;
  /** The tokens that an activity needs to start, and that it puts on each flow when it completes. */
  readonly startQuantity: number;
  readonly completionQuantity: number;
  /** What a sub-process holds, or the process that a call activity calls. Missing if that is empty or elsewhere. */
  body?: Container;
  /** A boundary event's activity. */
  host?: FlowNode;
  readonly boundaries: FlowNode[];
  /** The activity that undoes this one. */
  compensation?: FlowNode;
  /** The data objects and stores that its associations read and write, by name. */
  readonly reads: string[];
  readonly writes: string[];
}

export interface SequenceFlow {
  readonly origin: Origin;
  readonly source: FlowNode;
  readonly target: FlowNode;
  /** As the file spells it, which may be "". */
  readonly condition?: string;
  readonly isDefault: boolean;
}

export interface Pool {
  readonly origin: Origin;
  /** Missing for a black box. */
  readonly process?: Container;
}

/** An end that lies on a pool, and not on one of its nodes, is missing. */
export interface MessageFlow {
  readonly origin: Origin;
  readonly source?: FlowNode;
  readonly target?: FlowNode;
  readonly sourcePool?: Pool;
  readonly targetPool?: Pool;
}

/** What a BPMN file says. */
export interface Definitions {
  readonly name?: string;
  readonly processes: readonly Container[];
  readonly pools: readonly Pool[];
  readonly messageFlows: readonly MessageFlow[];
  /** Every flow node, at any depth, in the file's order. */
  readonly nodes: readonly FlowNode[];
  readonly data: readonly Origin[];
}

export function triggerOf(node: FlowNode, kind: Trigger["kind"]): Trigger | undefined {
  return node.triggers.find((trigger) => trigger.kind === kind);
}

export function isGateway({ tag }: FlowNode): boolean {
  return tag.endsWith("Gateway");
}

/** A complex gateway's condition is not evaluated, so it splits and joins as an inclusive one. */
export function isInclusive({ kind }: FlowNode): boolean {
  return kind === "inclusive" || kind === "complex";
}

export function startEventsOf(container: Container | undefined): FlowNode[] {
  return container?.nodes.filter(({ kind }) => kind === "start") ?? [];
}

/** The message flows that bring it something from a node of the model. */
export function awaitedMessages(node: FlowNode): MessageFlow[] {
  return node.messagesIn.filter(({ source }) => source !== undefined);
}

export function sentMessages(node: FlowNode): MessageFlow[] {
  return node.messagesOut.filter(({ target }) => target !== undefined);
}

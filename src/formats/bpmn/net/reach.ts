import { cached } from "../../../core/arrays.js";
import { awaitedMessages, sentMessages, triggerOf, type Definitions, type FlowNode } from "../elements.js";

/** Tells how far the doings of a node are felt, and so whether it matters how often it happens. */
export class Reach {
  private readonly thrown = new Set<string | undefined>();
  private readonly caught = new Set<string | undefined>();
  /** Some escalation leaves running the work that threw it. */
  private readonly escalatesOn: boolean;
  private readonly insides = new Map<FlowNode, Exchange>();

  constructor({ nodes }: Definitions) {
    for (const node of nodes) for (const key of signalsOf(node)) (throws(node) ? this.thrown : this.caught).add(key);
    this.escalatesOn = nodes.some((node) => !node.interrupts && triggerOf(node, "escalation"));
  }

  /** Whether the node, or anything inside it, exchanges a message, a signal or an escalation with the rest. */
  talks(node: FlowNode): boolean {
    const { sends, receives } = this.exchangeOf(node);
    return sends || receives;
  }

  /** Whether two instances of an activity can do side by side what they cannot in turn. Sent messages keep no order. */
  mindsOverlap(activity: FlowNode): boolean {
    const nodes = new Set([activity, ...activity.boundaries]);
    for (const node of nodes) {
      const isTrigger = activity.isEventSubProcess && node.kind === "start" && node.container === activity.body;
      const broadcasts = throws(node) && signalsOf(node).some((key) => this.caught.has(key));
      if (broadcasts || (!isTrigger && (awaitedMessages(node).length > 0 || this.hearsSignal(node)))) return true;
      for (const inner of node.body?.nodes ?? []) nodes.add(inner);
    }
    return false;
  }

  hearsSignal(node: FlowNode): boolean {
    return !throws(node) && signalsOf(node).some((key) => this.thrown.has(key));
  }

  exchangeOf(outer: FlowNode): Exchange {
    return cached(this.insides, outer, () => {
      let [sends, receives] = [false, false];
      const nodes = new Set([outer]);
      for (const node of nodes) {
        const signals = signalsOf(node).some((key) => this.caught.has(key));
        const escalates = this.escalatesOn && triggerOf(node, "escalation") !== undefined;
        sends ||= sentMessages(node).length > 0 || (throws(node) && (signals || escalates));
        receives ||= awaitedMessages(node).length > 0 || this.hearsSignal(node);
        for (const inner of node.body?.nodes ?? []) nodes.add(inner);
      }
      return { sends, receives };
    });
  }

  /** Whether a token from `start` can send something without passing `waiting`. */
  sendsBefore(start: FlowNode, waiting?: FlowNode): boolean {
    const nodes = new Set([start]);
    for (const node of nodes) {
      if (this.exchangeOf(node).sends) return true;
      if (node !== waiting)
        for (const next of [...node.outgoing.map(({ target }) => target), ...node.boundaries]) nodes.add(next);
    }
    return false;
  }

  /** Whether the tokens that an event sends out end without talking, and without meeting any others. */
  keepsToItself(event: FlowNode): boolean {
    const nodes = new Set(event.kind === "start" ? event.container.nodes : [event]);
    for (const node of nodes) {
      if (this.talks(node) || (event.host && triggerOf(node, "link"))) return false;
      for (const next of [...node.outgoing.map(({ target }) => target), ...node.boundaries]) nodes.add(next);
    }
    return [...nodes].every(({ incoming }) => incoming.every(({ source }) => nodes.has(source)));
  }
}

interface Exchange {
  readonly sends: boolean;
  readonly receives: boolean;
}

function throws({ kind }: FlowNode): boolean {
  return kind === "throw" || kind === "end";
}

/** A signal without a name reaches nothing. */
export function signalsOf({ triggers }: FlowNode): string[] {
  return triggers.flatMap(({ kind, key }) => (kind === "signal" && key !== undefined ? [key] : []));
}

/** Whether the event's trigger can come again. A timer does only if it has a cycle of more than one round. */
export function recurs({ triggers }: FlowNode): boolean {
  return triggers.some(
    ({ kind, expression }) =>
      kind !== "timer" || (expression?.form === "timeCycle" && /^(?!R[01]\/)./.test(expression.text)),
  );
}

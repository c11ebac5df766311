import { capitalised, grouped } from "../../../core/wording.js";
import type { Predicate } from "../../../logic/formula.js";
import { child } from "../../xml/element.js";
import type { FlowNode } from "../elements.js";
import { mention } from "../wording.js";
import { MOST_INSTANCES, MOST_ROUNDS } from "./activities.js";
import type { Wiring } from "./wiring.js";

/** A node that the net does not follow exactly, in a way that can change a verdict. */
export interface Doubt {
  readonly node: FlowNode;
  readonly message: string;
  /** A run of the net that comes to the node no more often than this is one of the model. */
  readonly trusted: number;
  /** Where the model could start a further instance, and so is not stuck. */
  readonly waits?: Predicate;
}

export function doubtAt(node: FlowNode, what: string, trusted: number): Doubt {
  return { node, message: `${capitalised(mention(node))} (line ${node.origin.line}) ${what}.`, trusted };
}

/** It bears only on a deadlock in which a message waits at this start event of a process. */
export function furtherInstance(start: FlowNode): Doubt {
  return doubtAt(
    start,
    "can start an instance while another waits, and instances side by side are not followed",
    Infinity,
  );
}

/** Whether the model may lack a run that comes to the doubt's node so often, or in a cycle. */
export function distrusts({ trusted }: Doubt, visits: number, isInCycle: boolean): boolean {
  return (isInCycle ? Infinity : visits) > trusted;
}

/**
 * @param recursive Calls of a process from within itself, which run like tasks.
 * @param cutShort Starts of event sub-processes that fire once, and could do so again.
 */
export function doubtsOf(
  { definitions, reach }: Wiring,
  recursive: ReadonlySet<FlowNode>,
  cutShort: ReadonlySet<FlowNode>,
): Doubt[] {
  const doubts: Doubt[] = [];
  const isRepeatable = ({ kind, isEventSubProcess }: FlowNode): boolean => kind === "activity" && !isEventSubProcess;
  for (const node of definitions.nodes) {
    const doubt = (what: string, trusted: number): number => doubts.push(doubtAt(node, what, trusted));
    const { repetition, body, kind, incoming } = node;
    if (recursive.has(node)) doubt("calls a process from within itself, which is not followed", 0);
    if (cutShort.has(node)) doubt("can start its event sub-process again and again, and only once was tried", Infinity);
    if (kind === "complex" && incoming.length > 1 && child(node.source, "activationCondition")?.text.trim())
      doubt("joins by an activation condition, which is not evaluated", 0);
    if (node.needsAll && node.triggers.length > 1 && reach.hearsSignal(node))
      doubt("waits for a signal together with other triggers, which is not followed", 0);
    if (node.tag === "adHocSubProcess" && body?.nodes.some(isRepeatable) && reach.exchangeOf(node).sends)
      doubt("may repeat activities that send messages or signals, and only one round was tried", Infinity);
    if (repetition?.kind === "loop" && (repetition.count ?? 0) > MOST_ROUNDS && reach.talks(node))
      doubt(
        `exchanges messages or signals in up to ${grouped(repetition.count!)} rounds, which are not counted`,
        repetition.count!,
      );
    if (repetition?.kind !== "instances" || !reach.talks(node)) continue;
    const { sends, receives } = reach.exchangeOf(node);
    if (repetition.count === undefined)
      doubt(
        "exchanges messages or signals in a number of instances that the file does not give, and only one was tried",
        Infinity,
      );
    else if (repetition.count > MOST_INSTANCES)
      doubt(`exchanges messages or signals in more than ${MOST_INSTANCES} instances, which are not followed`, 0);
    else if (repetition.count > 1 && !repetition.isSequential && body && sends && receives)
      doubt("sends and receives in instances that run side by side, which is not followed", 0);
  }
  return doubts;
}

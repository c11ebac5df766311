import { capitalised } from "../../../core/wording.js";
import { child } from "../../xml/element.js";
import type { FlowNode } from "../elements.js";
import { mention } from "../wording.js";
import { MOST_ROUNDS } from "./activities.js";
import type { Wiring } from "./wiring.js";

/** A node that the net does not follow exactly, in a way that can change a verdict. */
export interface Doubt {
  readonly node: FlowNode;
  readonly message: string;
  /** The model can do whatever the net does there, so the net's faults are real. */
  readonly keepsFaults: boolean;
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
    const doubt = (what: string, keepsFaults: boolean): number =>
      doubts.push({ node, message: `${capitalised(mention(node))} (line ${node.origin.line}) ${what}.`, keepsFaults });
    const { repetition, body, kind, incoming } = node;
    if (recursive.has(node)) doubt("calls a process from within itself, which is not followed", false);
    if (cutShort.has(node)) doubt("can start its event sub-process again and again, and only once was tried", true);
    if (kind === "complex" && incoming.length > 1 && child(node.source, "activationCondition")?.text.trim())
      doubt("joins by an activation condition, which is not evaluated", false);
    if (node.needsAll && node.triggers.length > 1 && reach.hearsSignal(node))
      doubt("waits for a signal together with other triggers, which is not followed", false);
    if (node.tag === "adHocSubProcess" && body?.nodes.some(isRepeatable) && reach.exchangeOf(node).sends)
      doubt("may repeat activities that send messages or signals, and only one round was tried", true);
    if (repetition?.kind !== "instances" || !reach.talks(node)) continue;
    const { sends, receives } = reach.exchangeOf(node);
    if (repetition.count === undefined)
      doubt(
        "exchanges messages or signals in a number of instances that the file does not give, and only one was tried",
        true,
      );
    else if (repetition.count > MOST_ROUNDS)
      doubt(`exchanges messages or signals in more than ${MOST_ROUNDS} instances, which are not followed`, false);
    else if (repetition.count > 1 && !repetition.isSequential && body && sends && receives)
      doubt("sends and receives in instances that run side by side, which is not followed", false);
  }
  return doubts;
}

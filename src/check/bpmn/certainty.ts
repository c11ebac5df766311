import { OutOfBudget } from "../../core/budget.js";
import { capitalised } from "../../core/wording.js";
import type { Fault } from "../../explain/fault.js";
import type { FlowNode } from "../../formats/bpmn/elements.js";
import type { Reach } from "../../formats/bpmn/net/reach.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import { mention } from "../../formats/bpmn/wording.js";
import { replay } from "../../net/structure.js";
import type { Inquiry } from "./inquiry.js";
import { waitingNode } from "./waiting.js";

/** Why a fault of the net need not be one of the model; nothing if it is. */
export function doubtAbout(inquiry: Inquiry, fault: Fault): OutOfBudget | undefined {
  const message = inexactStep(inquiry.translation, fault) ?? heldBackInstance(inquiry, fault);
  return message === undefined ? undefined : new OutOfBudget("abstraction", message);
}

function inexactStep({ doubts, steps, spots }: Translation, fault: Fault): string | undefined {
  const inexact = doubts.filter(({ keepsFaults }) => !keepsFaults);
  if (inexact.length === 0) return undefined;
  const reached = new Set<FlowNode | undefined>();
  for (const step of fault.path) {
    reached.add(steps[step].node);
    for (const place of steps[step].to) reached.add(spots[place].flow?.target);
  }
  return inexact.find(({ node }) => reached.has(node))?.message;
}

/** The net runs one instance of a process at a time. One that waits to start might send what a deadlock lacks. */
function heldBackInstance({ translation, space }: Inquiry, fault: Fault): string | undefined {
  if (fault.kind !== "deadlock" || fault.join === undefined) return undefined;
  const { steps, spots, reach } = translation;
  if (!steps[fault.join].from.some((place) => spots[place].kind === "message")) return undefined;
  const marking = replay(space.structure, space.initial, fault.path)!;
  const waiting = waitingNode(translation, fault.join, marking);
  const start = steps.find(
    ({ node, from, unless }) =>
      node?.kind === "start" &&
      unless?.some((place) => spots[place].suffix === "running" && marking[place] > 0) &&
      from.every((place) => marking[place] > 0) &&
      sendsBefore(node, waiting, reach),
  )?.node;
  return (
    start &&
    `${capitalised(mention(start))} (line ${start.origin.line}) can start an instance while another waits, and instances side by side are not followed.`
  );
}

function sendsBefore(start: FlowNode, waiting: FlowNode | undefined, reach: Reach): boolean {
  const nodes = new Set([start]);
  for (const node of nodes) {
    if (reach.exchangeOf(node).sends) return true;
    if (node !== waiting)
      for (const next of [...node.outgoing.map(({ target }) => target), ...node.boundaries]) nodes.add(next);
  }
  return false;
}

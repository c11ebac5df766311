import { OutOfBudget } from "../../core/budget.js";
import type { Fault } from "../../explain/fault.js";
import type { FlowNode } from "../../formats/bpmn/elements.js";
import { distrusts, furtherInstance } from "../../formats/bpmn/net/doubts.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import type { Formula } from "../../logic/formula.js";
import { asReachability } from "../../logic/reachability.js";
import { asRunQuestion } from "../../logic/temporal.js";
import { satisfies } from "../../net/predicate.js";
import { replay } from "../../net/structure.js";
import type { NetSpace } from "../../query/net-space.js";
import { abstracted } from "../../query/temporal/atoms.js";
import { undecided, type Decision } from "../decision.js";
import type { Property } from "../properties.js";
import { withOverlapDoubt } from "./held-back.js";
import { waitingNode } from "./waiting.js";

type Searched = { readonly translation: Translation; readonly space: NetSpace };

/** Why a fault of the net need not be one of the model; nothing if it is. */
export function doubtAbout(searched: Searched, fault: Fault): OutOfBudget | undefined {
  const message =
    inexactStep(searched.translation, fault) ?? heldBackActivity(searched, fault) ?? heldBackInstance(searched, fault);
  return message === undefined ? undefined : new OutOfBudget("abstraction", message);
}

/** What a decision on the whole net says of the model. Under a doubt, only a run that the model has too settles it. */
export async function decisionOnModel(
  whole: Translation,
  space: NetSpace,
  question: Property | Formula,
  decision: Decision,
): Promise<Decision> {
  if (decision.verdict === "unknown") return decision;
  const translation = await withOverlapDoubt(whole, space.budget, { reduce: space.reduces });
  const doubts = decision.faults.map((fault) => doubtAbout({ translation, space }, fault));
  const [general] = translation.doubts;
  const doubt = doubts.find(Boolean) ?? (general && new OutOfBudget("abstraction", general.message));
  if (!doubt) return decision;
  const faults = isShownByOneRun(space, question) ? decision.faults.filter((_, index) => !doubts[index]) : [];
  return faults.length > 0 ? { verdict: decision.verdict, faults, notes: decision.notes } : undecided(doubt);
}

function isShownByOneRun({ structure }: NetSpace, question: Property | Formula): boolean {
  if (typeof question === "string") return ["soundness", "deadlock", "safe", "bounded"].includes(question);
  return asReachability(question) !== undefined || asRunQuestion(abstracted(structure, question).formula) !== undefined;
}

function inexactStep({ doubts, steps, spots }: Translation, fault: Fault): string | undefined {
  if (doubts.length === 0) return undefined;
  const visits = new Map<FlowNode | undefined, number>();
  const inCycle = new Set<FlowNode | undefined>();
  fault.path.forEach((step, index) => {
    const { node, to } = steps[step];
    for (const one of [node, ...to.map((place) => spots[place].flow?.target)])
      visits.set(one, (visits.get(one) ?? 0) + 1);
    if ("loop" in fault && index >= fault.loop) inCycle.add(node);
  });
  return doubts.find((doubt) => distrusts(doubt, visits.get(doubt.node) ?? 0, inCycle.has(doubt.node)))?.message;
}

/** A run that ends, or goes round, where a further instance could start is not all that the model does from there. */
function heldBackActivity({ translation, space }: Searched, fault: Fault): string | undefined {
  const doubt = translation.doubts.find(({ waits }) => waits);
  if (!doubt || fault.kind === "lack-of-synchronization" || fault.kind === "unbounded") return undefined;
  if ("loop" in fault) return doubt.message;
  const marking = replay(space.structure, space.initial, fault.path)!;
  return satisfies(space.structure, marking, doubt.waits!) ? doubt.message : undefined;
}

/** The net runs one instance of a process at a time. One that waits to start might send what a deadlock lacks. */
function heldBackInstance({ translation, space }: Searched, fault: Fault): string | undefined {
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
      reach.sendsBefore(node, waiting),
  )?.node;
  return start && furtherInstance(start).message;
}

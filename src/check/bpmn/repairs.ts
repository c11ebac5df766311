import { OutOfBudget, withinBudget } from "../../core/budget.js";
import type { Fault } from "../../explain/fault.js";
import { locate } from "../../explain/locate.js";
import { applyEdit, type BpmnEdit } from "../../formats/bpmn/edit.js";
import { isGateway, type FlowNode, type GatewayKind } from "../../formats/bpmn/elements.js";
import { readBpmn, type BpmnModel } from "../../formats/bpmn/read.js";
import { mention } from "../../formats/bpmn/wording.js";
import { runOf, type NetRun } from "../../net/net-run.js";
import { replay } from "../../net/structure.js";
import type { Repair } from "../repair-edits.js";
import { EFFORTS, type RepairEffort } from "../repairs.js";
import type { Inquiry, Means } from "./inquiry.js";
import { propertyOf, verify, type Verification } from "./verify.js";
import { waitingNode } from "./waiting.js";

/** Flow nodes times checks. A check costs as much as reading the file, so a huge one gets none unless it is to be fixed. */
const MOST_WORK = 3_000;
const MOST_ROUNDS = 50;
const STATES_A_NODE = 4;

interface Candidate {
  readonly description: string;
  readonly edit: BpmnEdit;
}

/** A model with its verification. */
export interface Checked {
  readonly model: BpmnModel;
  readonly verification: Verification;
}

/** Tries small edits on the file's text, and checks each result as a model of its own. */
export class Repairer {
  private readonly tried = new Map<string, Checked | undefined>();
  private readonly before: Set<string>;
  private statesLeft: number;

  constructor(
    private readonly checked: Checked,
    private readonly means: Means,
    private readonly effort: (typeof EFFORTS)[RepairEffort],
    private checksLeft = Math.min(effort.checks, Math.floor(MOST_WORK / checked.model.bpmn.nodes.length)),
  ) {
    this.before = faultKeys(checked.verification);
    this.statesLeft = effort.statesInAll + STATES_A_NODE * checked.model.bpmn.nodes.length;
  }

  /** The edits that remove the fault and bring no other in. Those that make the model sound come first. */
  async repairsOf(inquiry: Inquiry, fault: Fault): Promise<{ repair: Repair; after: Checked }[]> {
    const { effort } = this;
    const found: { repair: Repair; after: Checked }[] = [];
    if (this.checksLeft <= 0 && this.tried.size === 0) return found;
    const key = keyOf(inquiry, fault);
    for (const { description, edit } of candidates(inquiry, fault)) {
      if (found.filter(({ repair }) => repair.sound).length === effort.repairs) break;
      const after = await this.check(edit);
      if (!after || after.verification.stopped || after.verification.inquiries[0].mayHideFaults) continue;
      if (this.bringsFaults(after.verification, edit) || faultKeys(after.verification).has(key)) continue;
      found.push({ repair: { description, sound: after.verification.verdict === "holds", edits: [edit] }, after });
    }
    return found.sort((a, b) => Number(b.repair.sound) - Number(a.repair.sound)).slice(0, effort.repairs);
  }

  /** A fault that is made where no token came before was there already, and only lay hidden. */
  private bringsFaults({ inquiries, dead, properties }: Verification, edit: BpmnEdit): boolean {
    const { verification } = this.checked;
    const wasDead = new Set(verification.dead.map(({ origin }) => origin.id));
    const fired = verification.inquiries.flatMap(({ translation, fired }) =>
      translation.steps.filter((_, step) => fired[step]),
    );
    const unreached = new Set(this.checked.model.bpmn.nodes.map(({ origin }) => origin.id));
    for (const id of [edit.node, ...fired.map(({ origin }) => origin.id)]) unreached.delete(id);
    const isNew = (inquiry: Inquiry, fault: Fault): boolean =>
      !this.before.has(keyOf(inquiry, fault)) && !unreached.has(siteOf(inquiry, fault).origin?.origin.id ?? "");
    const isTrapped = inquiries.every(({ translation, faults }) =>
      faults.every((one) => propertyOf(translation, one) !== "optionToComplete"),
    );
    return (
      dead.some(({ origin }) => !wasDead.has(origin.id)) ||
      inquiries.some((inquiry) => inquiry.faults.some((fault) => isNew(inquiry, fault))) ||
      (isTrapped && properties.optionToComplete === false && verification.properties.optionToComplete !== false)
    );
  }

  private async check(edit: BpmnEdit): Promise<Checked | undefined> {
    const key = JSON.stringify(edit);
    if (this.tried.has(key) || this.statesLeft <= 0 || this.checksLeft-- <= 0) return this.tried.get(key);
    const { means, checked } = this;
    const outcome = await withinBudget(async () => {
      const text = means.budget.interruptibly(() => applyEdit(checked.model.text, edit));
      const model = await readBpmn(text, means.budget);
      const limit = this.effort.states + STATES_A_NODE * model.bpmn.nodes.length;
      return { model, verification: await verify(model.bpmn, { ...means, aim: "soundness", limit }) };
    });
    if (!(outcome instanceof OutOfBudget)) this.statesLeft -= outcome.verification.states;
    this.tried.set(key, outcome instanceof OutOfBudget ? undefined : outcome);
    return this.tried.get(key);
  }
}

/** Makes the best repair of one fault after the other, for as long as there is one. */
export async function repairAll(start: Checked, means: Means): Promise<Checked & { repairs: Repair[] }> {
  const repairs: Repair[] = [];
  let checked = start;
  const nextRepair = async (): Promise<{ repair: Repair; after: Checked } | undefined> => {
    const repairer = new Repairer(checked, means, EFFORTS.full, EFFORTS.full.checks);
    for (const inquiry of checked.verification.inquiries) {
      for (const fault of inquiry.faults) {
        const [best] = await repairer.repairsOf(inquiry, fault);
        if (best) return best;
      }
    }
    return undefined;
  };
  for (let next; repairs.length < MOST_ROUNDS && (next = await nextRepair()); checked = next.after)
    repairs.push(next.repair);
  return { ...checked, repairs };
}

function keyOf({ translation, space }: Inquiry, fault: Fault): string {
  const property = propertyOf(translation, fault);
  if ("place" in fault) return `${property} ${translation.spots[fault.place].origin.id}`;
  if (fault.kind !== "deadlock" || fault.join === undefined) return fault.kind;
  const marking = replay(space.structure, space.initial, fault.path)!;
  return `${property} ${waitingNode(translation, fault.join, marking)?.origin.id}`;
}

function faultKeys({ inquiries }: Verification): Set<string> {
  return new Set(inquiries.flatMap((inquiry) => inquiry.faults.map((fault) => keyOf(inquiry, fault))));
}

/** The nodes at which a fault is made, and at which two tokens meet. */
function siteOf({ translation, space }: Inquiry, fault: Fault): { run: NetRun; origin?: FlowNode; meeting?: FlowNode } {
  const run = runOf(space.structure, fault.path);
  const { origin, meeting } = locate(space, fault, run);
  const nodeAt = (event?: number): FlowNode | undefined =>
    event === undefined ? undefined : translation.steps[run.events[event].action].node;
  return { run, origin: nodeAt(origin), meeting: nodeAt(meeting) };
}

/** Edits where the fault shows and where it is made, the least daring first. */
function candidates(inquiry: Inquiry, fault: Fault): Candidate[] {
  const { translation } = inquiry;
  const { run, origin, meeting } = siteOf(inquiry, fault);
  if (fault.kind === "lack-of-synchronization") {
    return [...joining(meeting, "parallel"), ...joining(meeting, "inclusive"), ...splitting(origin, "exclusive")];
  }
  if (fault.kind !== "deadlock")
    return run.events
      .slice("loop" in fault ? fault.loop : 0)
      .flatMap(({ action }) => splitting(translation.steps[action].node, "exclusive"));
  const waiting = fault.join === undefined ? undefined : waitingNode(translation, fault.join, run.marking);
  if (waiting && !isGateway(waiting)) {
    const deciders = waiting.incoming.map(({ source }) => source).filter(({ kind }) => kind === "exclusive");
    const waits = ({ kind, tag }: FlowNode): boolean => kind === "catch" || tag === "receiveTask";
    const racing = deciders.filter(({ outgoing }) => outgoing.every(({ target }) => waits(target)));
    return [...racing.flatMap((decider) => splitting(decider, "eventBased")), ...splitting(origin, "parallel")];
  }
  return [...joining(waiting, "exclusive"), ...splitting(origin, "parallel"), ...joining(waiting, "inclusive")];
}

function joining(node: FlowNode | undefined, gateway: GatewayKind): Candidate[] {
  if (!node || node.incoming.length < 2) return [];
  const isPlainJoin = isGateway(node) && node.outgoing.length < 2;
  return isPlainJoin ? changing(node, gateway) : [adding("add-join", node, gateway, "Join the flows into")];
}

function splitting(node: FlowNode | undefined, gateway: GatewayKind): Candidate[] {
  if (!node || node.outgoing.length < 2) return [];
  if (isGateway(node)) return changing(node, gateway);
  return gateway === "exclusive" ? [adding("add-split", node, gateway, "Choose among the flows out of")] : [];
}

function changing(node: FlowNode, gateway: GatewayKind): Candidate[] {
  const description = `Make ${mention(node)} ${gateway === "eventBased" ? "event-based" : gateway}`;
  return node.kind === gateway
    ? []
    : [{ description, edit: { action: "change-gateway", node: node.origin.id, gateway } }];
}

function adding(action: BpmnEdit["action"], node: FlowNode, gateway: GatewayKind, verb: string): Candidate {
  return {
    description: `${verb} ${mention(node)} with a new ${gateway} gateway`,
    edit: { action, node: node.origin.id, gateway },
  };
}

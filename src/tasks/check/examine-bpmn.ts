import { explainVerification, type BpmnExplained } from "../../check/bpmn/findings.js";
import type { Means } from "../../check/bpmn/inquiry.js";
import type { Checked } from "../../check/bpmn/repairs.js";
import { verify, type Aim, type Verification } from "../../check/bpmn/verify.js";
import { verifyWithConditions } from "../../check/bpmn/with-conditions.js";
import { EFFORTS } from "../../check/repairs.js";
import { unique } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import type { Origin } from "../../core/origin.js";
import { listed } from "../../core/wording.js";
import type { Definitions } from "../../formats/bpmn/elements.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import type { BpmnModel } from "../../formats/bpmn/read.js";
import { readings } from "../../formats/bpmn/readings.js";
import { mentionMessage } from "../../formats/bpmn/wording.js";
import type { CheckOptions, Examiner } from "./checking.js";
import { MORE_FAULTS, sizeOf, type Examination } from "./examination.js";
import { keptBy } from "./kept.js";

const AIMS: readonly string[] = ["soundness", "safe", "deadlock", "quasi-live"] satisfies Aim[];

/** Checks a BPMN model. A formula, or a property that only nets have, is put to its net by `examineNet`. */
export async function examineBpmn(
  model: BpmnModel,
  options: CheckOptions,
  budget: Budget,
  examineNet: Examiner,
): Promise<Examination> {
  const aim = (options.property ?? "soundness") as Aim;
  if (options.formula !== undefined || !AIMS.includes(aim)) return examineNet(model, options, budget);
  const isNamed = keptBy(options.keep ?? [], originsOf(model.bpmn), "element");
  const isKept = (element?: { origin: Origin }): boolean => element !== undefined && isNamed(element.origin);
  const asked = { aim, budget, reduce: options.reduce, isKept };
  const { verification, amend } = options.ignoreData
    ? { verification: await verify(model.bpmn, asked), amend: undefined }
    : await verifyWithConditions(model.bpmn, asked);
  const keep = ({ steps, spots }: Translation): Set<number> =>
    new Set(
      steps.flatMap(({ node, to }, step) =>
        isKept(node) || to.some((place) => isKept(spots[place].flow)) ? [step] : [],
      ),
    );
  const found = await explainVerification(verification, { keep, full: options.full });
  const checked = { model, verification };
  const explained = aim === "soundness" ? await withRepairs(checked, found, options, { budget, amend }) : found;
  const fixed =
    options.fix === undefined
      ? undefined
      : await (await import("./fix-bpmn.js")).fixBpmn(checked, options.fix, { budget, amend });

  const { verdict, properties, inquiries, inTransit, stopped, states } = verification;
  const [{ translation }] = inquiries;
  const { net } = translation;
  const outcome = {
    property: aim,
    verdict,
    ...(verdict === "unknown" && { stoppedBy: stopped!.stoppedBy }),
    properties,
    messagesInTransit: inTransit.map(({ origin }) => origin.id),
    net: sizeOf(net),
    findings: explained.map(({ finding }) => finding),
    ...(fixed?.fix && { fix: fixed.fix }),
    notes: unique([
      ...(fixed ? [fixed.note] : []),
      ...remarks(verification),
      ...readings(model, translation, amend !== undefined),
    ]),
  };
  return { outcome, states, origins: originsOf(model.bpmn), subject: { kind: "bpmn", model, explained } };
}

async function withRepairs(
  checked: Checked,
  found: readonly BpmnExplained[],
  { repairs: effortName = "normal" }: CheckOptions,
  means: Means,
): Promise<readonly BpmnExplained[]> {
  const faults = checked.verification.inquiries[0].faults.length;
  if (faults === 0 || faults > EFFORTS[effortName].faults) return found;
  const { Repairer } = await import("../../check/bpmn/repairs.js");
  const repairer = new Repairer(checked, means, EFFORTS[effortName]);
  const explained: BpmnExplained[] = [];
  for (const one of found) {
    const repairs = one.fault ? (await repairer.repairsOf(one.inquiry!, one.fault)).map(({ repair }) => repair) : [];
    explained.push(repairs.length === 0 ? one : { ...one, finding: { ...one.finding, repairs } });
  }
  return explained;
}

function remarks({ verdict, stopped, inTransit, inquiries }: Verification): string[] {
  const partly = verdict === "unknown" ? [] : ["Not every property was decided."];
  const notes = stopped ? [...partly, stopped.message] : [];
  if (inTransit.length > 0)
    notes.push(
      `A run can end without anyone receiving ${listed(inTransit.map(mentionMessage), "or")}. That breaks none of the four properties.`,
    );
  if (inquiries[0].mayHideFaults) notes.push(MORE_FAULTS);
  return notes;
}

function* originsOf({ nodes, messageFlows }: Definitions): Generator<Origin> {
  for (const node of nodes) for (const { origin } of [node, ...node.outgoing]) yield origin;
  for (const { origin } of messageFlows) yield origin;
}

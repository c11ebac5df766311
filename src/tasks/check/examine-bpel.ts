import { decideBpel } from "../../check/bpel/soundness.js";
import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import type { BpelModel } from "../../formats/bpel/model.js";
import { COPIES } from "../../process/bpel/control.js";
import { constantRounds } from "../../process/bpel/for-each.js";
import { allActivities } from "../../process/bpel/tree.js";
import type { CheckOptions } from "./checking.js";
import { MORE_FAULTS, sizeOf, type Examination } from "./examination.js";
import { keptTransitions } from "./kept.js";

/** Checks one instance of a BPEL process against partners that may do all that their WSDL allows. */
export async function examineBpel(model: BpelModel, options: CheckOptions, budget: Budget): Promise<Examination> {
  const { property = "soundness", formula, reduce, full } = options;
  if (formula !== undefined || (property !== "soundness" && property !== "deadlock")) {
    throw new InputError(
      'A BPEL process is checked for "soundness" or "deadlock". For other questions, "convert" gives its net.',
    );
  }
  const { net } = model;
  const keep = keptTransitions({ ...net, places: [], arcs: [] }, options.keep);
  const deadlocksOnly = property === "deadlock";
  const asked = { keep, full, reduce, deadlocksOnly };
  const free = await decideBpel(model, asked, budget);
  // Conditions can only rule faults out, so they are read if there is one.
  const mayRuleOut = !options.ignoreData && free.findings.some(({ finding }) => finding.witness);
  const control = mayRuleOut
    ? (await import("../../process/memory/of-bpel.js")).rememberingBpel(model.control, budget)
    : undefined;
  const { verdict, findings, states, stopped } = control
    ? await decideBpel({ ...model, control }, asked, budget)
    : free;
  const outcome = {
    property,
    verdict,
    ...(verdict === "unknown" && { stoppedBy: stopped!.stoppedBy }),
    net: sizeOf(net),
    findings: findings.map(({ finding }) => finding),
    notes: [
      ...(stopped ? [verdict === "unknown" ? stopped.message : MORE_FAULTS] : []),
      ...model.notes,
      ...assumptions(model, control !== undefined),
    ],
  };
  const origins = findings.flatMap((found) => [...found.origins, ...found.witness]);
  return { outcome, states, origins, subject: { kind: "bpel", model, explained: findings } };
}

function assumptions({ bpel, control }: BpelModel, remembers: boolean): string[] {
  const notes = [
    "Values are left open: no step fails on bad data, and a partner raises only the faults that its WSDL declares.",
  ];
  const isOpen = control.inscriptions.some(
    ({ action }) => action.kind === "bpel" && action.effect?.kind === "test" && !action.effect.isConstant,
  );
  if (remembers)
    notes.push("Conditions on one variable agree until it is written again. --ignore-data lets each go either way.");
  else if (isOpen) notes.push("A condition that is not constant may go either way.");
  if (control.inscriptions.some(({ action }) => action.kind === "bpel" && action.effect?.kind === "ring")) {
    notes.push("Durations are not compared: each timer may ring at any moment.");
  }
  const isCut = allActivities([bpel.scope]).some(
    (node) => node.kind === "forEach" && node.parallel && (constantRounds(node) ?? Infinity) > COPIES,
  );
  if (isCut) notes.push(`A parallel forEach is checked with up to ${COPIES} rounds.`);
  return notes;
}

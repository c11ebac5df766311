import { decideProperty } from "../../check/properties.js";
import { decideFormula } from "../../check/reachability.js";
import type { CheckResult } from "../../check/result.js";
import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { isBpel } from "../../formats/bpel/model.js";
import type { BpmnModel } from "../../formats/bpmn/read.js";
import type { Model } from "../../formats/model.js";
import type { ProcModel } from "../../formats/proc/read.js";
import { checkWith, type CheckOptions, type Examiner } from "./checking.js";
import { netExaminer } from "./examine-net.js";
import type { BadInput, Source } from "../task.js";

const examineNet = netExaminer((space, question, _, options) =>
  typeof question === "string" ? decideProperty(space, question, options) : decideFormula(space, question, options),
);

const examine: Examiner = async (model, options, budget) => {
  if ("bpmn" in model)
    return (await import("./examine-bpmn.js")).examineBpmn(model as BpmnModel, options, budget, examineNet);
  if (options.fix !== undefined) throw new InputError("--fix is for BPMN models only.");
  if (isBpel(model)) return (await import("./examine-bpel.js")).examineBpel(model, options, budget);
  if (!options.ignoreData && model.data?.transitions.some(({ guard }) => guard !== undefined))
    return (await import("./examine-data-net.js")).examineDataNet(model, options, budget);
  if ("coloured" in model && options.formula !== undefined && !options.ignoreData)
    return examineNet(await remembering(model as ProcModel, budget), options, budget);
  return examineNet(model, options, budget);
};

/** A `.proc` process is always sound, so its conditions matter only to a formula. */
async function remembering(model: ProcModel, budget: Budget): Promise<Model> {
  const net = (await import("../../process/memory/of-process.js")).rememberingProcess(model.coloured, budget);
  if (net === undefined) return model;
  const notes = model.notes.filter((note) => !note.includes("either way"));
  return {
    net,
    notes: ["Conditions on one variable agree until it is set again. --ignore-data lets each go either way.", ...notes],
  };
}

/** Decides a property or a formula of one model, and explains each distinct fault. */
export function check(source: Source, options: CheckOptions = {}): Promise<CheckResult | BadInput> {
  return checkWith(examine, source, options);
}

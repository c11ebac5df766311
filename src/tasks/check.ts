import { decideProperty } from "../check/properties.js";
import { decideFormula } from "../check/reachability.js";
import type { CheckResult } from "../check/result.js";
import { InputError } from "../core/errors.js";
import { isBpel } from "../formats/bpel/model.js";
import type { BpmnModel } from "../formats/bpmn/read.js";
import { checkWith, type CheckOptions, type Examiner } from "./checking.js";
import { netExaminer } from "./examine-net.js";
import type { BadInput, Source } from "./task.js";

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
  return examineNet(model, options, budget);
};

/** Decides a property or a formula of one model, and explains each distinct fault. */
export function check(source: Source, options: CheckOptions = {}): Promise<CheckResult | BadInput> {
  return checkWith(examine, source, options);
}

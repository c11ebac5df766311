import { decideProperty } from "../check/properties.js";
import { decideFormula } from "../check/reachability.js";
import type { CheckResult } from "../check/result.js";
import { checkWith, type CheckOptions } from "./checking.js";
import { netExaminer } from "./examine-net.js";
import type { BadInput, Source } from "./task.js";

const examineNet = netExaminer((space, question, _, options) =>
  typeof question === "string" ? decideProperty(space, question, options) : decideFormula(space, question, options),
);

/** Decides a property or a formula of one model, and explains each distinct fault. */
export function check(source: Source, options: CheckOptions = {}): Promise<CheckResult | BadInput> {
  return checkWith(examineNet, source, options);
}

import type { CheckResult } from "./check/result.js";
import { guarded, sourceOf, type Content } from "./tasks/arguments.js";
import { check as checkSource } from "./tasks/check/check.js";
import type { CheckOptions as AllCheckOptions } from "./tasks/check/checking.js";
import { explain as explainSource, type ExplainOptions as AllExplainOptions } from "./tasks/check/explain.js";
import type { BadInput } from "./tasks/task.js";

export * from "./portable.js";

type NeedsNode = "report" | "fix" | "threads";
export type CheckOptions = Omit<AllCheckOptions, NeedsNode>;
export type ExplainOptions = Omit<AllExplainOptions, NeedsNode>;

/** Decides a property or a formula of one model, and explains each distinct fault. */
export function check(model: Content, options: CheckOptions = {}): Promise<CheckResult | BadInput> {
  return guarded(model, options, (checked) => checkSource(sourceOf(model), checked));
}

/** Explains a witness that another tool found, as `check` would explain its own. */
export function explain(
  model: Content,
  witness: Content,
  options: ExplainOptions = {},
): Promise<CheckResult | BadInput> {
  return guarded(model, options, (checked) => explainSource(sourceOf(model), sourceOf(witness), checked));
}

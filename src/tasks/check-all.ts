import type { CheckResult } from "../check/result.js";
import { check } from "./check.js";
import type { CheckOptions } from "./checking.js";
import { findModels } from "./input.js";
import { isPagePath } from "./report-target.js";
import type { BadInput } from "./task.js";

/** Above this many models, repairs are sought only briefly unless a report or more effort is asked for. */
const MANY_MODELS = 20;

export interface CheckAllOptions extends CheckOptions {
  /** Called before each model. */
  readonly onModel?: (model: string) => void;
}

/**
 * Checks files, and the models in folders, in order. A `report` that is no `.html` file is a folder, which gets a page
 * a model and `index.html`. If that cannot be written, a last result says so.
 */
export async function* checkAll(
  paths: readonly string[],
  options: CheckAllOptions = {},
): AsyncGenerator<CheckResult | BadInput> {
  const models = findModels(paths);
  const { report, onModel, fix } = options;
  if (fix !== undefined && models.length > 1)
    return yield { model: fix, error: { message: "--fix writes one file, so it takes one model." } };
  if (report !== undefined && (models.length > 1 || !isPagePath(report))) {
    const { checkIntoFolder } = await import("./report-folder.js");
    return yield* checkIntoFolder(models, report, (model, page) => {
      onModel?.(model);
      return check(model, { ...options, report: page });
    });
  }
  const repairs = options.repairs ?? (models.length > MANY_MODELS ? "quick" : undefined);
  for (const model of models) {
    onModel?.(model);
    yield await check(model, { ...options, repairs });
  }
}

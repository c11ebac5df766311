import type { CheckResult } from "../../check/result.js";
import { check } from "./check.js";
import { cutShort, type CheckOptions } from "./checking.js";
import { findModels } from "../input.js";
import { eachModel, ON_A_MODEL, type Listing } from "../jobs/each-model.js";
import type { CampaignOptions, Command } from "../jobs/job.js";
import { DEFAULT_TIMEOUT, sourceName, type BadInput } from "../task.js";

/** Above this many models, repairs are sought only briefly unless a report or more effort is asked for. */
const MANY_MODELS = 20;

export interface CheckAllOptions extends CheckOptions, CampaignOptions {}

export const CHECK: Command<CheckOptions, CheckResult | BadInput> = {
  ...ON_A_MODEL,
  name: "check",
  perform: check,
  undecided: ({ input, options }, stop) => ({
    model: sourceName(input),
    ...cutShort(stop, input, options).outcome,
    stats: { states: 0, seconds: 0 },
  }),
};

const LISTING: Listing<CheckResult> = {
  noun: "model",
  entryOf: async (result) => (await import("../../report/html/index-page.js")).checkEntry(result),
};

/**
 * Checks files, and the models in folders, in order. A `report` that is no `.html` file is a folder, which gets a page
 * a model and `index.html`. If that cannot be written, a last result says so.
 */
export async function* checkAll(
  paths: readonly string[],
  options: CheckAllOptions = {},
): AsyncGenerator<CheckResult | BadInput> {
  const models = findModels(paths);
  const { report, fix, timeout = DEFAULT_TIMEOUT } = options;
  if (fix !== undefined && models.length > 1)
    return yield { model: fix, error: { message: "--fix writes one file, so it takes one model." } };
  const repairs = options.repairs ?? (models.length > MANY_MODELS && report === undefined ? "quick" : undefined);
  yield* eachModel(CHECK, models, { ...options, repairs, timeout }, LISTING);
}

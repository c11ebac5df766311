import type { StatesResult } from "../query/states-result.js";
import { findModels } from "./input.js";
import { eachModel, ON_A_MODEL } from "./jobs/each-model.js";
import type { CampaignOptions, Command } from "./jobs/job.js";
import { states, type StatesOptions } from "./states.js";
import { sourceName, type BadInput } from "./task.js";

export interface StatesAllOptions extends StatesOptions, CampaignOptions {}

export const STATES: Command<StatesOptions, StatesResult | BadInput> = {
  ...ON_A_MODEL,
  name: "states",
  perform: states,
  undecided: ({ input }, { stoppedBy, message }) => ({
    model: sourceName(input),
    verdict: "unknown",
    stoppedBy,
    message,
    notes: [],
    stats: { states: 0, seconds: 0 },
  }),
};

/** Counts the markings of files, and of the models in folders, in order. */
export function statesAll(
  paths: readonly string[],
  options: StatesAllOptions = {},
): AsyncGenerator<StatesResult | BadInput> {
  return eachModel(STATES, findModels(paths), options);
}

import type { LocalizeResult } from "../../localize/result.js";
import { localizeSummary } from "../../report/text/localize.js";
import { findModels } from "../input.js";
import { eachModel, ON_A_MODEL, type Listing } from "../jobs/each-model.js";
import type { CampaignOptions, Command } from "../jobs/job.js";
import { localize, type LocalizeOptions } from "./localize.js";
import { sourceName, type BadInput } from "../task.js";

export interface LocalizeAllOptions extends LocalizeOptions, CampaignOptions {}

export const LOCALIZE: Command<LocalizeOptions, LocalizeResult | BadInput> = {
  ...ON_A_MODEL,
  name: "localize",
  perform: localize,
  undecided: ({ input, options }, { stoppedBy, message }) => ({
    model: sourceName(input),
    verdict: "unknown",
    method: options.method ?? "best",
    statements: 0,
    candidates: [],
    stoppedBy,
    message,
    notes: [],
    stats: { seconds: 0 },
  }),
};

const LISTING: Listing<LocalizeResult> = {
  noun: "process",
  entryOf: async (result) => ({ name: result.model, verdict: result.verdict, summary: localizeSummary(result) }),
};

/** Localises the faults of files, and of the `.proc` and BPEL processes in folders, in order. `report` is as for `checkAll`. */
export function localizeAll(
  paths: readonly string[],
  options: LocalizeAllOptions = {},
): AsyncGenerator<LocalizeResult | BadInput> {
  const models = paths.flatMap((path) => {
    const all = findModels([path]);
    const processes = all.filter((model) => /\.(proc|bpel)$/i.test(model));
    return processes.length > 0 ? processes : all;
  });
  return eachModel(LOCALIZE, models, options, LISTING);
}

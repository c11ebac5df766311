import type { IndexEntry } from "../../report/html/index-page.js";
import { reportFolderFor } from "../report-folder.js";
import { isBadInput, sourceName, type BadInput } from "../task.js";
import { badInputOf, type CampaignOptions, type Command, type Job, type JobOptions } from "./job.js";
import { runJobs } from "./run-jobs.js";
import { placesOf, Shard } from "./shard.js";

/** What the commands have in common whose job is one model. */
export const ON_A_MODEL = {
  lead: 512,
  refused: ({ input }: Job, error: BadInput["error"]): BadInput => ({ model: sourceName(input), error }),
};

/** How the index of a report folder lists the results. */
export interface Listing<Result> {
  /** What each input is. */
  readonly noun: string;
  entryOf(result: Result): Promise<IndexEntry>;
}

/**
 * The command's result for each model of the shard, in order. A `report` folder gets a page for each, and an index.
 * What stops the whole, such as a bad shard, a queue out of reach or an index that cannot be written, is a last result.
 */
export async function* eachModel<Options extends JobOptions, Result extends object>(
  command: Command<Options, Result | BadInput>,
  models: readonly string[],
  options: Options & CampaignOptions,
  listing?: Listing<Result>,
): AsyncGenerator<Result | BadInput> {
  try {
    const shard = Shard.of(options.shard);
    const folder = listing && reportFolderFor(options.report, models.length);
    // Pages are named before the shard is taken, so that the folders of all shards can be merged.
    const all = models.map((input) => ({
      input,
      options: {
        ...options,
        shard: undefined,
        report: folder?.pageFor(input) ?? options.report,
        ...(folder?.sharesScripts && { inFolder: true }),
      },
    }));
    const places = options.shard === undefined ? undefined : placesOf(models);
    const jobs = places ? all.filter((_, index) => shard.has(places[index])) : all;
    let done = 0;
    for await (const result of runJobs(command, jobs, options)) {
      const { report } = jobs[done++].options;
      if (isBadInput(result)) folder?.addBadInput(result);
      else folder?.add(await listing!.entryOf(result), "report" in result && result.report ? report : undefined);
      yield result;
    }
    await folder?.finish(listing!.noun);
  } catch (error) {
    yield badInputOf(error, models[0] ?? "");
  }
}

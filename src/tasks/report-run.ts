import type { Budget } from "../core/budget.js";
import type { History } from "../core/history.js";
import { runPage, runSummary } from "../report/html/events/page.js";
import type { RunResult } from "../run/result.js";
import { writeOutput } from "./output.js";
import { ReportFolder } from "./report-folder.js";
import { forPictures } from "./report-target.js";
import { isBadInput, type BadInput } from "./task.js";

export async function writeRunReport(
  path: string,
  result: RunResult,
  history: History,
  source: string,
  budget: Budget,
  signal?: AbortSignal,
): Promise<void> {
  if (!signal?.aborted) await writeOutput(path, await runPage(result, history, source, forPictures(budget)));
}

/** A report folder with a page for each program. */
export class RunFolder extends ReportFolder {
  addRun(result: RunResult | BadInput, page: string): void {
    if (isBadInput(result))
      return this.add({ name: result.model, verdict: "bad input", summary: result.error.message }, undefined);
    const verdict = result.races.length > 0 ? "violated" : result.stoppedBy ? "unknown" : "holds";
    this.add({ name: result.model, verdict, summary: runSummary(result) }, page);
  }
}

import type { Budget } from "../../core/budget.js";
import type { History } from "../../core/history.js";
import { runPage, runSummary } from "../../report/html/events/page.js";
import type { IndexEntry } from "../../report/html/index-page.js";
import type { RunResult } from "../../run/result.js";
import { writeOutput } from "../output.js";
import { forPictures } from "../report-target.js";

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

/** A program's row in the index of a report folder. */
export function runEntry(result: RunResult): IndexEntry {
  const verdict = result.races.length > 0 ? "violated" : result.stoppedBy ? "unknown" : "holds";
  return { name: result.model, verdict, summary: runSummary(result) };
}

import { once } from "node:events";
import { statSync } from "node:fs";
import { counted, listed } from "../../core/wording.js";
import { diagnosisLine, diagnosisText, summaryText } from "../../report/text/diagnosis.js";
import { printable } from "../../report/text/style.js";
import {
  BlameTally,
  diagnoseCases,
  type DiagnoseOptions,
  type DiagnoseOutcome,
  type DiagnoseResult,
} from "../../tasks/diagnose.js";
import { isPagePath } from "../../tasks/report-target.js";
import { isBadInput } from "../../tasks/task.js";
import { findLogs, pairWithTraces } from "../../tasks/trace-pairs.js";
import type { CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

/** In text, so many of a log's cases that did not pass get a line. */
const MOST_LINES = 20;

export interface DiagnoseCommandOptions extends CommonOptions, DiagnoseOptions {
  readonly activity?: DiagnoseOptions["activities"];
  readonly attribute?: DiagnoseOptions["attributes"];
  readonly summary?: boolean;
}

export async function runDiagnose(model: string, traces: string[], given: DiagnoseCommandOptions): Promise<void> {
  const options = { ...given, activities: given.activity, attributes: given.attribute };
  const printer = new Printer(options);
  const pairs = traces.length > 0 ? [{ process: model, traces: traces.flatMap(findLogs) }] : pairWithTraces(model);
  if (pairs.every((pair) => pair.traces.length === 0)) {
    const stats = statSync(model, { throwIfNoEntry: false });
    const message =
      stats === undefined
        ? "There is no such file or folder."
        : stats.isDirectory()
          ? "No process in this folder has a log of the same name beside it."
          : "Name a trace after the process, or put a log of the same name beside it.";
    return printer.print({ model, error: { message } }, () => []);
  }
  const unpaired = pairs.filter((pair) => pair.traces.length === 0).map((pair) => pair.process);
  if (unpaired.length > 0)
    process.stderr.write(`Skipped for want of a log of the same name: ${printable(listed(unpaired))}.\n`);
  const { report } = options;
  const isFolder = report !== undefined && (!isPagePath(report) || pairs.flatMap((pair) => pair.traces).length > 1);
  const folder = isFolder ? new (await import("../../tasks/report-diagnosis.js")).DiagnosisFolder(report) : undefined;
  if (folder?.refusal) return printer.print(folder.refusal, () => []);
  for (const pair of pairs) {
    const total = new BlameTally();
    for (const trace of pair.traces) {
      const page = folder?.pageFor(trace) ?? report;
      const { tally, isUnwritten } = await diagnoseLog(pair.process, trace, page, printer, total);
      folder?.addLog(trace, tally.summary(), isUnwritten ? undefined : page);
    }
    const summary = total.summary();
    if (pair.traces.length > 1) printer.say((paint) => ["", ...summaryText("All logs", summary, paint)]);
  }
  const failure = await folder?.finish("log");
  if (failure) printer.print(failure, () => []);
}

async function diagnoseLog(
  model: string,
  trace: string,
  report: string | undefined,
  printer: Printer<DiagnoseCommandOptions>,
  total: BlameTally,
): Promise<{ tally: BlameTally; isUnwritten: boolean }> {
  const options = { ...printer.optionsFor(trace), report };
  let isUnwritten = false;
  const tally = new BlameTally();
  // Text tells a lone case in full, and many in a line each, so the first waits until a second comes.
  let first: DiagnoseOutcome | undefined;
  let count = 0;
  let notPassed = 0;
  const briefly = (result: DiagnoseOutcome): void => {
    if (isBadInput(result) || (result.verdict !== "holds" && ++notPassed <= MOST_LINES)) {
      printer.print<DiagnoseResult>(result, (diagnosed, paint) => [diagnosisLine(diagnosed, paint)]);
    } else printer.raiseExitCode(result.verdict);
  };
  for await (const result of diagnoseCases(model, trace, options)) {
    if (isBadInput(result) && report !== undefined && result.error.file === report) {
      isUnwritten = true;
      printer.print(result, () => []);
      continue;
    }
    tally.add(result);
    total.add(result);
    if (options.summary && !isBadInput(result)) printer.raiseExitCode(result.verdict);
    else if (options.json || options.summary) printer.print(result, () => []);
    else if (++count === 1) first = result;
    else {
      if (count === 2) briefly(first!);
      briefly(result);
    }
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
  }
  if (count === 1) printer.print(first!, diagnosisText);
  const summary = tally.summary();
  if (count === 1 || (options.json && !options.summary) || summary.unreadable === summary.cases)
    return { tally, isUnwritten };
  printer.print({ model, trace, ...summary }, (_, paint) => [
    ...(notPassed > MOST_LINES ? [`… and ${counted(notPassed - MOST_LINES, "case")} more, which --json lists.`] : []),
    ...(notPassed > 0 ? [paint("faint", "--case <id> explains a case in full."), ""] : []),
    ...summaryText(trace, summary, paint),
  ]);
  return { tally, isUnwritten };
}

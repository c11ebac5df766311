import { counted } from "../../core/wording.js";
import { BlameTally } from "../../diagnose/blame.js";
import { diagnosisLine, diagnosisText, summaryText } from "../../report/text/diagnosis.js";
import { diagnoseLogs, type LogOutcomes } from "../../tasks/diagnose/diagnose-all.js";
import type { DiagnoseOptions, DiagnoseOutcome, DiagnoseResult } from "../../tasks/diagnose/diagnose.js";
import { isBadInput } from "../../tasks/task.js";
import type { CommonOptions } from "../options.js";
import { printing, type Printer } from "../printer.js";

/** In text, so many of a log's cases that did not pass get a line. */
const MOST_LINES = 20;

export interface DiagnoseCommandOptions extends CommonOptions, DiagnoseOptions {
  readonly activity?: DiagnoseOptions["activities"];
  readonly attribute?: DiagnoseOptions["attributes"];
  readonly summary?: boolean;
}

export function diagnoseEach(path: string, traces: string[], given: DiagnoseCommandOptions): Promise<void> {
  const showsNoCase = given.summary && (given.report ?? given.sarif ?? given.junit) === undefined;
  const options = { ...given, activities: given.activity, attributes: given.attribute, conflicts: !showsNoCase };
  return printing(options, async (printer) => {
    let current = { model: path, logs: 0, total: new BlameTally() };
    const sumUp = (): void => {
      if (current.logs > 1) printer.say((paint) => ["", ...summaryText("All logs", current.total.summary(), paint)]);
    };
    let isEmpty = true;
    for await (const log of diagnoseLogs(path, traces, { ...options, ...printer.hooks(path) })) {
      if (isBadInput(log)) {
        isEmpty = false;
        await printer.print(log, () => []);
        continue;
      }
      if (log.model !== current.model) {
        sumUp();
        current = { model: log.model, logs: 0, total: new BlameTally() };
      }
      if ((await printLog(log, options, printer, current.total)) === 0) continue;
      current.logs++;
      isEmpty = false;
    }
    sumUp();
    if (isEmpty && !process.exitCode) printer.sayEmptyShard();
    printer.sayReport();
  });
}

/** Returns the number of cases. Text tells a lone case in full, and many in a line each and a summary. */
async function printLog(
  { model, trace, page, outcomes }: LogOutcomes,
  { json, summary: isBrief }: DiagnoseCommandOptions,
  printer: Printer,
  total: BlameTally,
): Promise<number> {
  const tally = new BlameTally();
  const tellsCases = !json && !isBrief;
  let first: DiagnoseOutcome | undefined;
  let [count, notPassed] = [0, 0];
  const tell = (outcome: DiagnoseOutcome): Promise<void> | void => {
    const isListed =
      isBadInput(outcome) || (!isBrief && (json || (outcome.verdict !== "holds" && ++notPassed <= MOST_LINES)));
    if (!isListed) return printer.record(outcome);
    return printer.print<DiagnoseResult>(outcome, (result, paint) => [diagnosisLine(result, paint)]);
  };
  let unwritten: DiagnoseOutcome | undefined;
  for await (const outcome of outcomes) {
    if (isBadInput(outcome) && page !== undefined && outcome.error.file === page) {
      unwritten = outcome;
      continue;
    }
    tally.add(outcome);
    total.add(outcome);
    // The first case waits until it is known whether a second comes.
    if (++count === 1 && tellsCases) first = outcome;
    else {
      if (count === 2 && first) await tell(first);
      await tell(outcome);
    }
  }
  const summary = tally.summary();
  if (count === 1 && first) await printer.print(first, diagnosisText);
  else if ((isBrief || !json) && summary.unreadable < summary.cases) {
    await printer.print({ model, trace, ...summary }, (_, paint) => [
      ...(notPassed > MOST_LINES ? [`… and ${counted(notPassed - MOST_LINES, "case")} more, which --json lists.`] : []),
      ...(notPassed > 0 ? [paint("faint", "--case <id> explains a case in full."), ""] : []),
      ...summaryText(trace, summary, paint),
    ]);
  }
  if (unwritten) await printer.print(unwritten, () => []);
  return count;
}

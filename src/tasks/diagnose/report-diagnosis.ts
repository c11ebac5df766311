import { Budget, OutOfBudget, withinBudget } from "../../core/budget.js";
import { BlameTally } from "../../diagnose/blame.js";
import { casePage, caseRow, logPage, type CaseRow } from "../../report/html/diagnosis/pages.js";
import { NO_PICTURE, processPicture } from "../../report/html/diagnosis/process.js";
import type { DiagnoseOptions, DiagnoseOutcome, DiagnoseResult } from "./diagnose.js";
import { loadModel, loadText } from "../input.js";
import { writeOutput } from "../output.js";
import { forPictures, validateReport } from "../report-target.js";
import { isBadInput, runTask, sourceName, type BadInput, type Source } from "../task.js";

/** The cases of a log that did not pass which its page lists, and which it explains in full. */
const MOST_LISTED = 1_000;
const MOST_EXPLAINED = 10;
const LEAST_SECONDS = 0.1;

/**
 * Passes on the outcomes, which have their details, and writes their page at the end. If that fails, a last outcome
 * says so and names the page as its `file`. Memory does not grow with the log.
 */
export async function* reportDiagnosis(
  outcomes: AsyncIterable<DiagnoseOutcome>,
  process: Source,
  trace: Source,
  options: DiagnoseOptions & { readonly report: string },
): AsyncGenerator<DiagnoseOutcome> {
  const { report } = options;
  const files = { model: sourceName(process), trace: sourceName(trace) };
  const failure = ({ error }: BadInput): DiagnoseOutcome => ({ ...files, error: { ...error, file: report } });
  const refusal = await runTask(process, {}, async () => validateReport(options));
  if (refusal) return yield failure(refusal);

  const clock = new Budget({ timeout: options.timeout });
  const tally = new BlameTally();
  const rows: CaseRow[] = [];
  const explained: DiagnoseResult[] = [];
  let last: DiagnoseResult | undefined;
  for await (const outcome of outcomes) {
    tally.add(outcome);
    if (isBadInput(outcome)) {
      const row = {
        id: outcome.case ?? "",
        verdict: "bad input",
        group: "bad input",
        summary: outcome.error.message,
      } as const;
      if (rows.length < MOST_LISTED) rows.push(row);
      yield outcome;
      continue;
    }
    last = outcome;
    if (outcome.verdict !== "holds" && rows.length < MOST_LISTED) rows.push(caseRow(outcome));
    if (outcome.verdict === "violated" && explained.length < MOST_EXPLAINED) explained.push(outcome);
    const { executions: _, ...brief } = outcome;
    yield options.details ? outcome : brief;
  }
  if (last === undefined || options.signal?.aborted) return;

  const [only, summary] = [last, tally.summary()];
  // The page has what is left of the log's time, or a moment if that is none.
  const timeout = Math.max(clock.secondsLeft, LEAST_SECONDS);
  const written = await runTask(process, { ...options, timeout }, async (budget) => {
    const model = await withinBudget(() => loadModel(process, options, budget));
    const slice = forPictures(budget);
    const picture = model instanceof OutOfBudget ? NO_PICTURE : await processPicture(model, loadText(process), slice);
    const page =
      summary.cases === 1
        ? casePage(files, only, picture, slice)
        : logPage(files, { summary, rows, explained }, picture, slice);
    await writeOutput(report, await page);
  });
  if (written) yield failure(written);
}

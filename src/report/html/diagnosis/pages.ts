import type { Budget } from "../../../core/budget.js";
import type { Verdict } from "../../../core/verdict.js";
import { counted, grouped } from "../../../core/wording.js";
import type { LogSummary, ServiceBlame } from "../../../diagnose/blame.js";
import { percent } from "../../../diagnose/ranking.js";
import type { CaseDiagnosis } from "../../../diagnose/result.js";
import { diagnosisLine, headline, summaryText } from "../../text/diagnosis.js";
import { plain } from "../../text/style.js";
import { outcome, type IndexEntry } from "../index-page.js";
import { markup, prose, type Content, type Html } from "../markup.js";
import { fileName, renderPage } from "../page.js";
import { meter, table } from "../table.js";
import { caseView } from "./case.js";
import type { ProcessPicture } from "./process.js";
import style from "./style.generated.js";

/** The paths of the process and of the log. */
export interface Files {
  readonly model: string;
  readonly trace: string;
}

export type NamedCase = CaseDiagnosis & { readonly case?: string };

/** A case that did not pass, in a line. */
export interface CaseRow {
  readonly id: string;
  readonly verdict: IndexEntry["verdict"];
  readonly group: string;
  readonly summary: string;
}

export interface Log {
  readonly summary: LogSummary;
  /** The first cases that did not pass, and the first of those in full. */
  readonly rows: readonly CaseRow[];
  readonly explained: readonly NamedCase[];
}

export async function casePage(
  files: Files,
  result: NamedCase,
  process: ProcessPicture,
  budget: Budget,
): Promise<string> {
  return renderPage({
    subject: files.trace,
    facts: [files.model],
    verdict: result.verdict,
    headline: headline({ ...result, trace: fileName(files.trace) }, plain),
    body: (await caseView(result, process, budget)).needing(style),
    notes: result.notes,
  });
}

export async function logPage(files: Files, log: Log, process: ProcessPicture, budget: Budget): Promise<string> {
  const { summary, rows, explained } = log;
  const cases: Html[] = [];
  for (const [index, result] of explained.entries()) {
    const notes = result.notes?.map((note) => markup`<p class="aside">${prose(note)}</p>`);
    cases.push(markup`<details class="case"${index === 0 && markup` open`}><summary><b>Case <bdi>${result.case}</bdi></b> ${prose(withoutName((named) => headline(named, plain), result))}</summary>
<div id="case-${index + 1}">${await caseView(result, process, budget)}${notes}</div></details>`);
  }
  const notPassed = summary.cases - summary.passed;
  const body = markup`${blameTable(summary)}${caseTable(log)}${
    cases.length > 0 &&
    markup`<section><h2>${cases.length < notPassed ? "The first cases" : "Each case"} in full</h2>${cases}</section>`
  }`;
  const notes = [
    ...(rows.length < notPassed
      ? [`The table lists the first ${grouped(rows.length)} of ${counted(notPassed, "case")}; --json has all.`]
      : []),
    ...(cases.length < notPassed ? ["--case <id> with --report explains any case in full."] : []),
  ];
  return renderPage({
    subject: files.trace,
    facts: [files.model],
    verdict: verdictOf(summary),
    headline: summaryText(fileName(files.trace), summary, plain)[0],
    body: body.needing(style),
    notes,
  });
}

export function caseRow(result: NamedCase): CaseRow {
  const group = result.verdict === "unknown" ? "undecided" : result.deviation ? "left the process" : "failed";
  return {
    id: result.case ?? "",
    verdict: result.verdict,
    group,
    summary: withoutName((named) => diagnosisLine(named, plain), result),
  };
}

/** A log's row in the index of a folder. */
export function logEntry(trace: string, summary: LogSummary): IndexEntry {
  const { cases, failed, unreadable, services } = summary;
  return {
    name: trace,
    verdict: unreadable === cases ? "bad input" : verdictOf(summary),
    summary: summaryText("", summary, plain)[0].slice(": ".length),
    more: { Failed: failed, "Most to blame": services[0]?.blame > 0 ? services[0].service : undefined },
  };
}

/** A line of the text report without the name with which it begins. */
function withoutName(line: (named: CaseDiagnosis & { trace: string }) => string, result: NamedCase): string {
  const unnamed = { ...result, trace: "", case: undefined };
  return line(unnamed).slice(": ".length);
}

function verdictOf({ cases, passed, failed, deviating }: LogSummary): Verdict {
  return failed + deviating > 0 ? "violated" : passed < cases ? "unknown" : "holds";
}

function blameTable({ services, failed }: LogSummary): Content {
  if (services.length === 0) return undefined;
  const sheet = table<ServiceBlame>(
    [
      { title: "Service", value: ({ service }) => service },
      {
        title: "Blame",
        value: ({ blame }) => blame,
        show: ({ blame }) => meter(blame / failed, blame > 0 ? percent(blame / failed) : "0%"),
      },
      { title: "Surely at fault", value: ({ certain }) => certain },
      { title: "Suspected", value: ({ suspected }) => suspected },
      { title: "Cleared", value: ({ cleared }) => cleared },
    ],
    services,
  );
  return markup`<section class="blame"><h2>Who is to blame</h2><p class="aside">Blame is the expected share of the ${counted(failed, "failed case")} in which the service was at fault. The other columns count cases.</p>${sheet}</section>`;
}

function caseTable({ rows, explained }: Log): Content {
  if (rows.length === 0) return undefined;
  const anchors = new Map(explained.map((result, index) => [result.case, `#case-${index + 1}`]));
  const sheet = table<CaseRow>(
    [
      {
        title: "Case",
        value: ({ id }) => id,
        show: ({ id }) => (anchors.has(id) ? markup`<a href="${anchors.get(id)}">${id}</a>` : id),
      },
      { title: "Outcome", value: ({ group }) => group, show: ({ verdict, group }) => outcome(verdict, group) },
      { title: "What happened", value: ({ summary }) => summary },
    ],
    rows,
    { groupOf: ({ group }) => group },
  );
  return markup`<section class="cases"><h2>Cases that did not pass</h2>${sheet}</section>`;
}

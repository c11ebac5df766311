import type { Finding } from "../../check/finding.js";
import type { CheckResult } from "../../check/result.js";
import type { Budget } from "../../core/budget.js";
import { checkPage } from "../../report/html/check-page.js";
import type { Html } from "../../report/html/markup.js";
import { netView } from "../../report/html/net/view.js";
import type { Subject } from "./examination.js";
import { writeOutput } from "../output.js";
import { forPictures, type ReportOptions } from "../report-target.js";

/** Writes the page of a result that has whole witnesses, and returns it without them unless they are wanted. */
export async function reportCheck(
  result: CheckResult,
  subject: Subject | undefined,
  { report, full, inFolder }: ReportOptions & { readonly report: string; readonly full?: boolean },
  budget: Budget,
): Promise<CheckResult> {
  const brief = full ? result : { ...result, findings: result.findings.map(withoutRun) };
  if (result.stoppedBy === "signal") return { ...brief, report: undefined };
  const view = subject && (await viewOf(subject, result, forPictures(budget)));
  await writeOutput(report, checkPage(result, view, inFolder));
  return brief;
}

async function viewOf(subject: Subject, result: CheckResult, budget: Budget): Promise<Html> {
  switch (subject.kind) {
    case "net":
      return netView(subject.net, subject.explained, budget);
    case "bpmn":
      return (await import("../../report/html/bpmn/view.js")).bpmnView(
        subject.model,
        subject.explained,
        result,
        budget,
      );
    case "bpel":
      return (await import("../../report/html/bpel/view.js")).bpelView(subject.model, subject.explained, budget);
  }
}

function withoutRun(finding: Finding): Finding {
  if (finding.explanation === undefined) return finding;
  const { run: _, ...explanation } = finding.explanation;
  return { ...finding, explanation };
}

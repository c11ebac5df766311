import type { Finding } from "../check/finding.js";
import type { CheckResult } from "../check/result.js";
import type { Budget } from "../core/budget.js";
import { checkPage } from "../report/html/check-page.js";
import type { Html } from "../report/html/markup.js";
import { netView } from "../report/html/net/view.js";
import type { Net } from "../net/net.js";
import type { Explained } from "../check/findings.js";
import { writeOutput } from "./output.js";
import { SECONDS_FOR_PICTURES } from "./report-target.js";

/** What a report needs of an examination. */
export interface Reportable {
  /** The net that was searched, and each finding in its numbering. */
  readonly net: Net;
  readonly explained: readonly Explained[];
  /** Shows the findings on the model, in place of a picture of the net. The result has each whole witness. */
  readonly view?: (result: CheckResult, budget: Budget) => Promise<Html>;
}

/** Writes the page of a result that has whole witnesses, and returns it without them unless they are wanted. */
export async function reportCheck(
  result: CheckResult,
  examined: Reportable | undefined,
  { report, full }: { readonly report: string; readonly full?: boolean },
  budget: Budget,
): Promise<CheckResult> {
  const brief = full ? result : { ...result, findings: result.findings.map(withoutRun) };
  if (result.stoppedBy === "signal") return { ...brief, report: undefined };
  const slice = budget.slice(SECONDS_FOR_PICTURES);
  const view = examined && (await (examined.view?.(result, slice) ?? netView(examined.net, examined.explained, slice)));
  await writeOutput(report, checkPage(result, view));
  return brief;
}

function withoutRun(finding: Finding): Finding {
  if (finding.explanation === undefined) return finding;
  const { run: _, ...explanation } = finding.explanation;
  return { ...finding, explanation };
}

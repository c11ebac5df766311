import type { CheckResult } from "../../check/result.js";
import type { ComposeResult } from "../../compose/result.js";
import type { ErrorSite } from "../../core/errors.js";
import type { LocalizeResult } from "../../localize/result.js";
import type { RunResult } from "../../run/result.js";
import type { Assessment } from "./assessment.js";
import { assessCase, assessContracts, assessRun, type DiagnosedCase } from "./executions.js";
import { assessCheck, assessComposition } from "./findings.js";

interface Refusal {
  readonly model: string;
  readonly trace?: string;
  readonly case?: string;
  readonly error: ErrorSite & { readonly message: string };
}

/** What `check`, `explain`, `diagnose`, `localize`, `compose` or `run` returns, a bad input included. */
export type AnyResult = CheckResult | DiagnosedCase | LocalizeResult | ComposeResult | RunResult | Refusal;

/** Tells the command by the result's shape. Undefined for anything else, such as the summary of a log. */
export function assess(given: object): Assessment[] | undefined {
  const result = given as AnyResult;
  if ("error" in result) return [assessRefusal(result)];
  if ("property" in result) return assessCheck(result);
  if ("diagnoses" in result) return assessCase(result);
  if ("candidates" in result) return assessContracts(result);
  if ("parties" in result) return assessComposition(result);
  if ("races" in result) return assessRun(result);
  return undefined;
}

function assessRefusal({ model, trace, case: id, error }: Refusal): Assessment {
  const { message, line, column, element } = error;
  const input = id === undefined ? model : (trace ?? model);
  const { file = input } = error;
  // A fault in the text of an option has the option as its file.
  const site = file.startsWith("--") ? { file: model } : { file, line, column, element };
  return {
    command: "input",
    file: trace ?? model,
    question: id === undefined ? undefined : `case ${id}`,
    outcome: "error",
    problems: [
      { rule: "bad-input", site, message: site.file === file ? message : `${file}: ${message}`, identity: id ?? "" },
    ],
  };
}

/** The assessments of one result, or of several in order. */
export function assessAll(results: AnyResult | Iterable<AnyResult>): Assessment[] {
  return [...(Symbol.iterator in results ? results : [results])].flatMap((result) => {
    const assessments = assess(result);
    if (assessments) return assessments;
    throw new TypeError("This is no result of check, explain, diagnose, localize, compose or run. Was it awaited?");
  });
}

import { listed, quoted } from "../../core/wording.js";
import { percent } from "../../diagnose/ranking.js";
import type { CaseDiagnosis } from "../../diagnose/result.js";
import type { LocalizeResult } from "../../localize/result.js";
import type { RaceElsewhere, RunResult } from "../../run/result.js";
import { describeOtherOrder } from "../../run/wording.js";
import { call, diagnosisLine, outcome } from "../text/diagnosis.js";
import { describeInputs, localizeSummary } from "../text/localize.js";
import { plain } from "../text/style.js";
import { undecided, type Assessment, type Problem } from "./assessment.js";

export type DiagnosedCase = CaseDiagnosis & { readonly model: string; readonly trace: string; readonly case?: string };

export function assessCase(result: DiagnosedCase): Assessment[] {
  const { trace: file, verdict, notes = [], stats } = result;
  const question = result.case === undefined ? undefined : `case ${result.case}`;
  const problems =
    verdict === "violated"
      ? [problemOfCase(result)]
      : verdict === "unknown"
        ? [undecided({ file }, question === undefined ? "The log" : `The ${question}`, notes)]
        : [];
  return [{ command: "diagnose", file, question, outcome: verdict, seconds: stats?.seconds, problems }];
}

/** It shows in the log; its path leads through the process. */
function problemOfCase(result: DiagnosedCase): Problem {
  const { model, trace: file, deviation, failures = [], suspects = [], conflicts, next, repaired } = result;
  const common = { message: diagnosisLine(result, plain), identity: result.case ?? "" };
  if (deviation) return { rule: "deviation", site: { file, line: deviation.line }, ...common };
  const suspected = suspects.map((suspect) => `${call(suspect)} (${percent(suspect.probability)})`);
  return {
    rule: "failed-case",
    site: { file, line: failures.find(({ line }) => line !== undefined)?.line },
    ...common,
    details: [
      ...(suspected.length > 1 ? [`Suspects: ${listed(suspected)}.`] : []),
      ...(next && !repaired ? [`Next, execute ${next.reexecute}(${next.in.join(", ")}) again. ${next.why}`] : []),
    ],
    path: conflicts[0]?.explanation.steps
      .filter(({ basis }) => basis !== undefined)
      .map((step) => ({
        file: model,
        line: step.line,
        element: step.transition,
        text: `${step.role}: ${outcome(step)}`,
      })),
  };
}

export function assessContracts(result: LocalizeResult): Assessment[] {
  const { model: file, verdict, message, unproved, notes, stats } = result;
  const reasons = message === undefined ? notes : [message, ...notes];
  const problems =
    verdict === "violated"
      ? [brokenContract(result)]
      : verdict === "unknown"
        ? [undecided({ file, line: unproved?.line }, "Whether the contracts hold", reasons)]
        : [];
  return [{ command: "localize", file, outcome: verdict, seconds: stats.seconds, problems }];
}

/** It is shown at the likeliest suspect. */
function brokenContract(result: LocalizeResult): Problem {
  const { model: file, candidates, repairs = [] } = result;
  const counterexample = result.counterexample!;
  const { breaks, steps, message } = counterexample;
  const inputs = describeInputs(counterexample);
  return {
    rule: "contract",
    site: { file, line: candidates[0]?.line ?? breaks.line },
    message: `Broken contract: ${localizeSummary(result)}.`,
    details: [
      message,
      ...(inputs.length > 0 ? [`Input: ${listed(inputs)}.`] : []),
      ...candidates.slice(0, 1).map(({ why }) => why),
      ...repairs.map(({ description }) => `Verified repair: ${description}.`),
    ],
    identity: `${breaks.kind} ${breaks.clause}`,
    path: [
      ...steps.map((step) => ({
        file,
        line: step.line,
        text: [step.statement, step.outcome].filter(Boolean).join(": "),
      })),
      ...(breaks.line === undefined ? [] : [{ file, line: breaks.line, text: `breaks the ${breaks.kind}` }]),
    ],
    related: candidates.map(({ line, why }, rank) => ({ file, line, text: `Suspect ${rank + 1}: ${why}` })),
  };
}

/** Without the option `races`, a run that has ended has no verdict, and its races are only warnings. */
export function assessRun(result: RunResult): Assessment[] {
  const { model: file, verdict = "holds", races, racesElsewhere = [], notes, stats } = result;
  const found = [
    ...races.map((race) => problemOfRace(race, file, describeOtherOrder(race, result))),
    ...racesElsewhere.map((race) => problemOfRace(race, file, "It occurs under another schedule.")),
  ];
  const base = { command: "run", file, outcome: verdict, seconds: stats.seconds };
  if (verdict === "violated") return [{ ...base, problems: found }];
  return [{ ...base, problems: verdict === "holds" ? [] : [undecided({ file }, "The run", notes)], warnings: found }];
}

function problemOfRace({ resource, accesses }: RaceElsewhere, file: string, effect: string): Problem {
  return {
    rule: "race",
    site: { file, line: accesses.findLast(({ line }) => line !== undefined)?.line },
    message: `Race on ${quoted(resource)} between ${accesses.map(({ label }) => label).join(" and ")}.`,
    details: [effect],
    identity: resource,
    related: accesses.map(({ label, line }) => ({ file, line, text: label })),
  };
}

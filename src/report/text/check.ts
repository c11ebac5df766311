import type { CheckResult } from "../../check/result.js";
import { causesOf, findingsText, KIND_TITLES } from "./findings.js";
import { printable, type Paint } from "./style.js";
import type { Details } from "./summary.js";

/** Per property, what to say when it holds and when it is violated. */
const VERDICT_WORDS = new Map([
  ["soundness", ["sound", "not sound"]],
  ["deadlock", ["free of deadlocks", "can deadlock"]],
  ["safe", ["safe", "not safe"]],
  ["bounded", ["bounded", "unbounded"]],
  ["quasi-live", ["every transition can fire", "not every transition can fire"]],
  ["live", ["live", "not live"]],
  ["reversible", ["reversible", "not reversible"]],
  ["noninterference", ["no secret step shows", "secret steps can be inferred"]],
  ["witness", ["the path shows no fault", "the path shows a fault"]],
]);

/** Formulas from files can run to pages. */
const LONGEST_FORMULA = 100;

/** The verdict in a few words, such as "not sound". */
export function verdictWords({ property, formula, verdict }: CheckResult): string {
  const subject = formula === undefined ? property : formula.length > LONGEST_FORMULA ? "the formula" : formula;
  if (verdict === "unknown") return `${subject} is undecided`;
  const words = VERDICT_WORDS.get(property) ?? [`${subject} is true`, `${subject} is false`];
  return words[verdict === "holds" ? 0 : 1];
}

/** The four properties of a BPMN model, as one line. */
export function propertiesText({ property, properties }: CheckResult): string[] {
  if (properties === undefined || property !== "soundness") return [];
  const answer = (value: boolean | null): string => (value === null ? "undecided" : value ? "yes" : "no");
  const { safe, optionToComplete, properCompletion, noDeadActivities } = properties;
  return [
    `Safe: ${answer(safe)}. Option to complete: ${answer(optionToComplete)}. Proper completion: ${answer(properCompletion)}. No dead activities: ${answer(noDeadActivities)}.`,
  ];
}

export function checkText(result: CheckResult, paint: Paint): string[] {
  const { model, verdict, findings, notes, proof } = result;
  const heading = `${printable(model)}: ${paint(verdict, verdict)}, ${printable(verdictWords(result))}`;
  const noted = notes.map((note) => paint("faint", `   Note: ${printable(note)}`));
  const top = [heading, ...propertiesText(result).map((line) => `   ${line}`)];
  if (findings.length === 0) return [...top, ...(proof ? [`   ${proof.message}`] : []), ...noted];
  return [...top, ...findingsText(findings, paint), ...(noted.length > 0 ? ["", ...noted] : []), ""];
}

/** A model's cells in the summary of a folder. */
export function checkDetails({ findings }: CheckResult): Details {
  const [first] = findings;
  if (first === undefined) return {};
  return { findings: findings.length, "first finding": KIND_TITLES[first.kind], causes: causesOf(first).length };
}

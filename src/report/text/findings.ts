import type { Finding, FindingKind } from "../../check/finding.js";
import type { Repair } from "../../check/repair-edits.js";
import { counted, grouped, listed, quoted } from "../../core/wording.js";
import type { EssentialStep, Explanation, NamedStep, Role, Stage } from "../../explain/explanation.js";
import { printable, table, type Paint } from "./style.js";

export const KIND_TITLES: Record<FindingKind, string> = {
  deadlock: "Deadlock",
  "lack-of-synchronization": "Lack of synchronisation",
  "improper-completion": "Improper completion",
  livelock: "Endless loop",
  unbounded: "Unbounded",
  "dead-transition": "Dead step",
  interference: "Interference",
  "uncaught-fault": "Uncaught fault",
  "missing-reply": "Missing reply",
  "missing-request": "Reply without a request",
  "conflicting-receive": "Conflicting receives",
  "conflicting-request": "Conflicting requests",
  "orphan-message": "Orphan message",
  "unbounded-queue": "Unbounded queue",
  goal: "Witness",
};

const STAGE_WORDS: Record<Stage, string> = {
  unrelated: "unrelated",
  obvious: "had no alternative",
  spurious: "makes no difference",
  essential: "essential",
};

/** Longer paths are not searched for steps that run side by side. */
const MOST_COMPARED = 200;

/** Of a longer list, the text shows the first and the last few. */
const MOST_LISTED = 60;
const LISTED_AT_AN_END = 10;

function abridged(lines: readonly string[], isWhole = false): readonly string[] {
  if (isWhole || lines.length <= MOST_LISTED) return lines;
  const gap = `  … ${grouped(lines.length - 2 * LISTED_AT_AN_END)} more, which --json lists`;
  return [...lines.slice(0, LISTED_AT_AN_END), gap, ...lines.slice(-LISTED_AT_AN_END)];
}

export function stepName(step: NamedStep): string {
  const values = Object.entries(step.values ?? {}).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return `${step.name ?? step.transition}${values.length > 0 ? ` (${values.join(", ")})` : ""}`;
}

export function causesOf({ explanation }: Finding): EssentialStep[] {
  return explanation?.steps.filter(({ role }) => role === "cause") ?? [];
}

/** Numbered paragraphs. Dead steps share one. */
export function findingsText(findings: readonly Finding[], paint: Paint): string[] {
  const dead = findings.filter(({ kind }) => kind === "dead-transition");
  const paragraphs = findings
    .filter(({ kind }) => kind !== "dead-transition")
    .map((finding) => findingText(finding, paint));
  if (dead.length === 1) paragraphs.push(findingText(dead[0], paint));
  if (dead.length > 1) {
    paragraphs.push([
      paint("strong", `${grouped(dead.length)} dead steps:`),
      ...abridged(dead.map(({ message }) => `  ${printable(message)}.`)),
    ]);
  }
  return paragraphs.flatMap(([first, ...rest], index) => [
    "",
    `${index + 1}. ${first}`,
    ...rest.map((line) => `   ${line}`),
  ]);
}

function findingText(finding: Finding, paint: Paint): string[] {
  const heading = `${paint("strong", `${KIND_TITLES[finding.kind]}:`)} ${printable(finding.message)}.`;
  const { explanation, witness = [], loop } = finding;
  if (explanation === undefined || explanation.steps.length === 0) return [heading];
  const lines = [heading, ...decisionsText(finding, explanation, paint)];
  lines.push(`The essential path, ${grouped(explanation.steps.length)} of ${counted(witness.length, "step")}:`);
  const parts = [lines, abridged(indented(stepsTable(explanation.steps, paint, loop)), explanation.run !== undefined)];
  if (explanation.run !== undefined) {
    parts.push([loop === undefined ? "The whole witness:" : `The whole witness, which repeats from step ${loop + 1}:`]);
    const rows = explanation.run.map((step, index) => [
      index + 1,
      stepName(step),
      STAGE_WORDS[step.stage],
      numbers(step.after),
    ]);
    parts.push(indented(table([["#", "step", "part", "after"], ...rows], paint)));
  }
  return [
    ...parts.flat(),
    ...(finding.repairs ?? []).map((repair) => `${paint("holds", "Repair:")} ${printable(describeRepair(repair))}`),
  ];
}

/** Two sentences: the edit, and what checking it showed. */
export function describeRepair({ description, sound }: Repair): string {
  return `${description}. Checked: ${sound ? "the model is then sound" : "this fault is then gone, but others remain"}.`;
}

/** The sentence that introduces a finding's causes, or stands for them if there are none. */
export function causesLead(causes: number, forced: boolean): string {
  const these = causes === 1 ? "this decision" : `these ${grouped(causes)} decisions`;
  if (causes === 0)
    return forced
      ? "It happens whatever is decided."
      : "No decision was found to cause it; the order or the repetition of steps may.";
  return forced ? `It always follows from ${these}:` : `It can follow from ${these}:`;
}

export function describeDecision(step: EssentialStep): string {
  const passedOver = step.instead === undefined ? "" : ` instead of ${listed(step.instead.map(quoted), "or")}`;
  return `${quoted(stepName(step))}${passedOver}`;
}

function decisionsText(finding: Finding, { forced, run }: Explanation, paint: Paint): string[] {
  const causes = causesOf(finding);
  return [
    causesLead(causes.length, forced),
    ...abridged(
      causes.map((step) => `  - ${paint("violated", printable(describeDecision(step)))}`),
      run !== undefined,
    ),
  ];
}

const ROLE_WORDS: Record<Role, string> = {
  cause: "cause",
  origin: "origin: the fault is made here",
  symptom: "symptom: it shows here",
  milestone: "milestone",
};

/** An essential path, with what each step follows, what runs beside it, and whether it lies in the witness's cycle. */
function stepsTable(steps: readonly EssentialStep[], paint: Paint, loop = Infinity): string[] {
  const parallel = steps.length > MOST_COMPARED ? [] : concurrentSteps(steps);
  const rows = steps.map((step, index) => {
    const beside = parallel[index]?.length > 0 ? [`in parallel with ${numbers(parallel[index])}`] : [];
    const order = [
      ...(step.after.length > 0 ? [`after ${numbers(step.after)}`] : []),
      ...beside,
      ...(step.event >= loop ? ["repeats for ever"] : []),
    ];
    return [index + 1, stepName(step), ROLE_WORDS[step.role], order.join("; ")];
  });
  return table([["#", "step", "role", "order"], ...rows], paint);
}

function concurrentSteps(steps: readonly NamedStep[]): number[][] {
  const past: Set<number>[] = [];
  for (const { after } of steps) past.push(new Set(after.flatMap((earlier) => [earlier, ...past[earlier]])));
  return steps.map((_, step) =>
    [...steps.keys()].filter((other) => other !== step && !past[step].has(other) && !past[other].has(step)),
  );
}

function numbers(indices: readonly number[]): string {
  return listed(indices.map((index) => String(index + 1)));
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

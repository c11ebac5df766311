import { counted, listed } from "../../core/wording.js";
import type { RunResult, StepOutcome } from "../../run/result.js";
import { describeOutcome } from "../../run/wording.js";
import { printable, table, type Paint } from "./style.js";

/** Labels hold whole messages. */
const LONGEST_LABEL = 90;

export function runText(result: RunResult, paint: Paint): string[] {
  const { model, events, outcome, outcomes, verdict, notes } = result;
  const headline = outcomes ? counted(outcomes.length, "outcome") : outcomeText(outcome);
  const lines = [
    `${printable(model)}: ${verdict ? `${paint("unknown", "cut short")}, ` : ""}${paint("strong", printable(headline))}`,
  ];
  outcomes?.forEach((each, index) => lines.push(`  ${index + 1}. ${printable(outcomeText(each))}`));
  const hasInstances = events.some(({ instance = 1 }) => instance > 1);
  const rows = events.map(({ id, time, instance, label, line, causes }) => [
    id + 1,
    `${time / 1000} s`,
    ...(hasInstances ? [instance ?? ""] : []),
    label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label,
    line ?? "",
    listed(causes.toSorted((a, b) => a - b).map((cause) => String(cause + 1))),
  ]);
  const header = ["#", "time", ...(hasInstances ? ["instance"] : []), "event", "line", "caused by"];
  const listing =
    rows.length === 0
      ? []
      : ["", ...(outcomes ? ["One of the runs:"] : []), ...table([header, ...rows], paint).map((row) => `  ${row}`)];
  return [...lines, ...listing, ...notes.map((note) => paint("faint", `   Note: ${printable(note)}`))];
}

function outcomeText(outcome: readonly StepOutcome[]): string {
  if (outcome.length === 1) return describeOutcome(outcome[0]);
  const answered = outcome.flatMap((each, step) =>
    Object.keys(each).length === 0 ? [] : `step ${step + 1}: ${describeOutcome(each)}`,
  );
  return answered.join("; ") || "no reply";
}

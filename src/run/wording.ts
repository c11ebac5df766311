import { counted, listed } from "../core/wording.js";
import type { Conflict } from "../explain/causality/conflicts.js";
import { isPrinted, outcomeKey, type Ending, type Outcome, type ReportedRace, type StepOutcome } from "./result.js";

const MOST_LINES = 8;

export function describeOutcome({ reply, fault, faultData, exit }: StepOutcome): string {
  if (fault !== undefined)
    return `fault ${fault}${faultData === undefined ? "" : ` with ${JSON.stringify(faultData)}`}`;
  if (reply !== undefined) return `reply ${JSON.stringify(reply)}`;
  return exit ? "exit" : "no reply";
}

/** An outcome on one line. */
export function describeWhole(outcome: Outcome): string {
  if (isPrinted(outcome)) return outcome.length === 0 ? "no output" : briefly(outcome);
  if (outcome.length === 1) return describeOutcome(outcome[0]);
  const answered = outcome.flatMap((each, step) =>
    Object.keys(each).length === 0 ? [] : `step ${step + 1}: ${describeOutcome(each)}`,
  );
  return answered.join("; ") || "no reply";
}

function briefly(lines: readonly string[]): string {
  const more = lines.length > MOST_LINES ? ` | … (${counted(lines.length, "line")})` : "";
  return lines.slice(0, MOST_LINES).join(" | ") + more;
}

/** Those of the lines that the others lack, or have less often. */
function without(lines: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => counts.set(line, (counts.get(line) ?? 0) - 1).get(line)! < 0);
}

/** A sentence on what the replay of a race has shown. */
export function describeOtherOrder({ changesOutcome, otherOrder }: ReportedRace, run: Ending): string {
  if (!otherOrder) return "The other order could not be replayed to its end.";
  const subject = `The other order${otherOrder.takesDelay ? ", which takes a delay," : ""}`;
  if (!changesOutcome) return `${subject} has the same outcome.`;
  if (!isPrinted(run.outcome) && outcomeKey(run.outcome) !== outcomeKey(otherOrder.outcome))
    return `${subject} changes the outcome to: ${describeWhole(otherOrder.outcome)}`;
  const [gained, lost] = [without(otherOrder.lines, run.lines), without(run.lines, otherOrder.lines)];
  const change =
    lost.length === 0
      ? `also ${briefly(gained)}`
      : gained.length === 0
        ? `no ${briefly(lost)}`
        : `${briefly(gained)} instead of ${briefly(lost)}`;
  return `${subject} changes the outcome: ${change}`;
}

export function describeConflict({ kind, events }: Conflict): string {
  const [first, second] = events.map(({ label, line, outcome, after }) => {
    const place = `${line === undefined ? "" : `line ${line}, `}outcome ${outcome + 1}`;
    return `${label}${after ? ` after ${listed(after)}` : ""} (${place})`;
  });
  return kind === "preemption" ? `${first}, unless ${second} comes first` : `${first}, or ${second}`;
}

import { counted, grouped, listed } from "../../core/wording.js";
import type { LogSummary } from "../../diagnose/blame.js";
import { percent } from "../../diagnose/ranking.js";
import type {
  CaseDiagnosis,
  Conflict,
  ConflictExplanation,
  ConflictStep,
  ShownExecution,
  Suspect,
} from "../../diagnose/result.js";
import { printable, table, type Paint } from "./style.js";

/** The most of each kind that the text lists; `--json` has all. */
const MOST = { diagnoses: 12, conflicts: 4, steps: 16, cleared: 8, services: 20 };
const LONGEST_VALUE = 40;

type Named = CaseDiagnosis & { readonly trace: string; readonly case?: string };

/** One line: the verdict and the likeliest cause. */
export function diagnosisLine(result: Named, paint: Paint): string {
  const [likeliest] = result.diagnoses;
  if (likeliest === undefined) return [headline(result, paint), ...(result.notes ?? []).map(printable)].join(" ");
  const cause = `First of ${counted(result.diagnoses.length, "cause")}: ${executionsIn(likeliest, result).join(" and ")}`;
  return `${headline(result, paint)} ${printable(cause)}, ${percent(result.probabilities![0])}.`;
}

export function diagnosisText(result: Named, paint: Paint): string[] {
  const lines = [headline(result, paint)];
  const section = (title: string, body: readonly string[]): void => {
    if (body.length > 0) lines.push("", paint("strong", title), ...body.map((line) => `  ${printable(line)}`));
  };
  const { diagnoses, dependencyDiagnoses, conflicts, cleared = [], next, probabilities = [], notes = [] } = result;
  const count = counted(diagnoses.length, "possible cause");
  section(
    `${result.complete ? "" : "At least "}${count}${diagnoses.length > 1 ? ", likeliest first" : ""}`,
    abridged(diagnoses, MOST.diagnoses, (events, index) => {
      const executions = executionsIn(events, result);
      const verb = executions.length > 1 ? `are ${executions.length > 2 ? "all" : "both"} wrong` : "is wrong";
      return [`${percent(probabilities[index]).padStart(4)}  ${executions.join(" and ")} ${verb}`];
    }),
  );
  section(
    `Cleared (following dependencies alone gives ${counted(dependencyDiagnoses.length, "cause")})`,
    cleared.length === 0 && result.complete && diagnoses.length > 0
      ? ["None."]
      : abridged(cleared, MOST.cleared, (one) => [`${call(one)} [${one.events.join(", ")}]: ${one.why}`]),
  );
  section(
    "Why",
    abridged(conflicts, MOST.conflicts, (conflict) => [
      claim(conflict),
      ...stepLines(conflict.explanation.steps),
      ...(conflict.otherwise ?? []).map((other) => `  ${alternative(other)}`),
    ]),
  );
  if (next !== undefined && !result.repaired) {
    section("Next", [`Execute ${next.reexecute}(${values(next.in)}) again.`, next.why]);
  }
  if (notes.length > 0 && lines.length > 1) lines.push("");
  return [...lines, ...notes.map((note) => printable(note))];
}

/** The counts of a log's cases, and the services most to blame. */
export function summaryText(trace: string, summary: LogSummary, paint: Paint): string[] {
  const { cases, passed, failed, unexplained, deviating, undecided, unreadable, services } = summary;
  const parts = [
    `${grouped(passed)} passed`,
    `${grouped(failed)} failed${unexplained > 0 ? ` (${grouped(unexplained)} through the input or a guard)` : ""}`,
    ...(deviating > 0 ? [`${grouped(deviating)} left the process`] : []),
    ...(undecided > 0 ? [`${grouped(undecided)} undecided`] : []),
    ...(unreadable > 0 ? [`${grouped(unreadable)} with bad input`] : []),
  ];
  const head = `${paint("strong", `${printable(trace)}: ${counted(cases, "case")}`)}: ${parts.join(", ")}.`;
  if (services.length === 0) return [head];
  const rows = services
    .slice(0, MOST.services)
    .map((row) => [row.service, Math.round((100 * row.blame) / failed), row.certain, row.suspected, row.cleared]);
  const header = ["Service", "Blame (% of failures)", "Surely at fault", "Suspected", "Cleared"];
  return [head, "", ...table([header, ...rows], paint).map((line) => `  ${line}`)];
}

export function headline(result: Named, paint: Paint): string {
  const name = printable(result.case === undefined ? result.trace : `${result.trace}, case ${result.case}`);
  const { verdict, deviation, failures = [] } = result;
  if (verdict === "holds") return `${name}: ${paint(verdict, "passed")}. It fits the process, and no guard failed.`;
  if (verdict === "unknown") return `${name}: ${paint(verdict, "undecided")}.`;
  if (deviation !== undefined) {
    const at = deviation.line === undefined ? "" : ` at line ${deviation.line}`;
    return `${name}: ${paint(verdict, "leaves the process")}${at}. ${printable(deviation.message)}`;
  }
  const where = failures.map((step) => `${invocation(step)}${step.id === undefined ? "" : ` [${step.id}]`}`);
  const repaired = result.repaired && failures.length > 0 ? ", and passed after re-execution" : "";
  return `${name}: ${paint(verdict, "failed")}${where.length > 0 ? ` at ${printable(listed(where))}` : ""}${repaired}.`;
}

function executionsIn(events: readonly string[], { suspects = [] }: CaseDiagnosis): string[] {
  const suspectOf = (id: string): Suspect[] => suspects.filter((suspect) => suspect.events[0] === id);
  return events.flatMap(suspectOf).map((suspect) => `${call(suspect)} [${suspect.events.join(", ")}]`);
}

const ENDINGS = {
  failure: "the run fails",
  stuck: "the run gets stuck",
  endless: "the run never ends",
  overrun: "a loop does not end within its bound",
  "two-answers": "a deterministic service has two answers",
} as const;

export function claim({ events, explanation, otherwise = [] }: Conflict): string {
  const ending = ENDINGS[explanation.kind];
  if (events.length === 0) return `Whatever the services answer, ${ending}:`;
  const causes = [explanation, ...otherwise].flatMap(({ steps }) => steps.filter(({ role }) => role === "cause"));
  const told = new Set(causes.flatMap((step) => step.events ?? []));
  const services = new Set([...causes.map(({ activity }) => activity!), ...events.filter((id) => !told.has(id))]);
  return `If ${listed([...services])} answered correctly, ${ending}:`;
}

function stepLines(steps: readonly ConflictStep[]): string[] {
  const told = steps.filter(
    ({ basis, kind, out = [] }) => basis !== undefined && !(kind === "input" && out.length === 0),
  );
  const half = MOST.steps / 2;
  const shown = told.length > MOST.steps + 1 ? [...told.slice(0, half), ...told.slice(-half)] : told;
  const rows = shown.map((step) => [step.line === undefined ? "" : `line ${step.line}`, outcome(step), ground(step)]);
  const [first, second] = [0, 1].map((column) => Math.min(60, Math.max(...rows.map((row) => row[column].length))));
  const lines = rows.map((row) => `  ${row[0].padEnd(first)}  ${row[1].padEnd(second)}  ${row[2]}`.trimEnd());
  if (shown !== told) lines.splice(half, 0, `  … ${counted(told.length - shown.length, "step")} more`);
  return lines;
}

export function alternative({ kind, steps }: ConflictExplanation): string {
  const supposed = steps.filter(({ basis }) => basis === "supposed").map(outcome);
  const last = steps.at(-1)!;
  const ending = kind === "failure" ? outcome(last) : ENDINGS[kind];
  return `With ${listed(supposed)} instead, ${ending} too.`;
}

export function outcome(step: ConflictStep): string {
  const { activity, kind, in: inputs = [], out = [], failed, basis } = step;
  if (activity === undefined || kind === undefined) return `${step.name ?? step.transition} → ${values(out)}`;
  if (basis === "symbolic" && out.length > 0) return `${invocation({ activity, in: inputs })} → any value`;
  return call({ activity, kind, in: inputs, out, failed });
}

export function ground({ basis, events = [], role, kind }: ConflictStep): string {
  if (basis === "observed") {
    return `${events.join(", ")}${role === "cause" || kind === "input" ? "" : ", trusted"}`;
  }
  if (basis === "inferred") return kind === "input" ? "the input" : "inferred from the path taken";
  return basis === "stated" ? "known beforehand" : basis === "supposed" ? "supposed" : "";
}

export function call(execution: ShownExecution): string {
  const { kind, out, failed } = execution;
  if (failed) return `${invocation(execution)} fails`;
  if (kind === "guard") return `${invocation(execution)} passes`;
  return out.length === 0 ? invocation(execution) : `${invocation(execution)} → ${values(out)}`;
}

/** A condition such as `risk > 5` is followed by the values of its variables. */
function invocation({ activity, in: inputs }: Pick<ShownExecution, "activity" | "in">): string {
  return /[<>=]/.test(activity) ? `${activity} (with ${values(inputs)})` : `${activity}(${values(inputs)})`;
}

export function values(texts: readonly string[]): string {
  return texts.map((text) => (text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE - 1)}…` : text)).join(", ");
}

function abridged<T>(items: readonly T[], most: number, lines: (item: T, index: number) => string[]): string[] {
  const shown = items.slice(0, most).flatMap(lines);
  return items.length > most ? [...shown, `… and ${grouped(items.length - most)} more, which --json lists.`] : shown;
}

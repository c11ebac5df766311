import type { Finding } from "../../check/finding.js";
import type { Warning } from "../../compose/composition.js";
import type {
  CommunicationResult,
  ComposeFinding,
  ComposeResult,
  MeasureResult,
  PropertyResult,
} from "../../compose/result.js";
import { showSeconds } from "../../compose/time/wording.js";
import { unique } from "../../core/arrays.js";
import { counted, listed } from "../../core/wording.js";
import { findingsText, KIND_TITLES } from "./findings.js";
import { printable, type Paint } from "./style.js";

/** The verdict's reason in a few words. */
export function composeHeadline({ verdict, findings, properties, measures, compatibility }: ComposeResult): string {
  const named = (wanted: string): string[] =>
    Object.keys(properties).filter((name) => properties[name].verdict === wanted);
  const faults = findings.filter(
    ({ kind, unconfirmed }) => kind !== "goal" && !unconfirmed === (verdict === "violated"),
  );
  const kinds = unique(faults.map(({ kind }) => KIND_TITLES[kind].toLowerCase()));
  if (verdict === "violated") return listed([...kinds, ...named("violated").map((name) => `${name} fails`)]);
  if (verdict === "holds") {
    const count = named("holds").length;
    return `no deadlock, livelock or orphan message${count > 0 ? `; ${counted(count, "property holds", "properties hold")}` : ""}`;
  }
  const open = [...named("unknown"), ...Object.keys(measures).filter((name) => measures[name].stoppedBy)];
  if (kinds.length > 0) return `the data may rule out the ${listed(kinds)}`;
  if (open.length > 0) return `${listed(open)} ${open.length > 1 ? "are" : "is"} undecided`;
  return compatibility?.exhaustive === false ? "the bound hides some runs" : "the search is not complete";
}

export function describeCommunication({ model, bound, adequate, bounded, rejected }: CommunicationResult): string {
  const queues = bound === undefined ? "" : ` with at most ${counted(bound, "message")} a queue`;
  const isSimplest = rejected?.every(({ missed }) => missed !== undefined);
  const fit = adequate
    ? isSimplest
      ? "is the simplest adequate model"
      : "is adequate"
    : adequate === null
      ? "may or may not be adequate"
      : "is not adequate, so what is found here may differ from real runs";
  return `${model}${queues} ${fit}.${bounded === false ? " Its queues are unbounded." : ""}`;
}

export function describeCompatibility({ compatibility }: ComposeResult): string {
  const word = (name: string, value?: boolean | null): string =>
    value ? name : value === null ? `perhaps ${name}` : `not ${name}`;
  return `${word("safe", compatibility?.safe)} and ${word("exhaustive", compatibility?.exhaustive)}.`;
}

export function describeProperty({ needs, message = "" }: PropertyResult): string {
  return needs === undefined ? message : `It needs: ${needs}`;
}

export function describeWarning({ file, line, message }: Warning, model: string): string {
  return `${file ?? model}${line ? `:${line}` : ""}: ${message}`;
}

export function describeMeasure({ min, max, message }: MeasureResult): string {
  if (typeof min !== "number") return message!;
  const range =
    min === max
      ? showSeconds(min)
      : typeof max === "number"
        ? `${showSeconds(min)} to ${showSeconds(max)}`
        : `${showSeconds(min)} or more`;
  return `${range}.${message ? ` ${message}` : ""}`;
}

/** The finding with times and values in the names of its steps. */
export function annotated(finding: ComposeFinding): Finding {
  const { chart, explanation, message, unconfirmed, needs } = finding;
  const isTimed = chart.some(({ time }) => time);
  const details = new Map(
    chart.map(({ event, time, values = {} }) => [
      event,
      [
        ...Object.entries(values).map(([name, value]) => `${name} = ${value}`),
        ...(isTimed ? [time ? `at ${showSeconds(time)}` : "at the start"] : []),
      ],
    ]),
  );
  const steps = explanation.steps.map((step) => {
    const more = details.get(step.event)?.filter((detail) => !step.name?.replaceAll('"', "").endsWith(detail)) ?? [];
    return more.length === 0 ? step : { ...step, name: `${step.name} (${more.join(", ")})` };
  });
  const inputs = chart
    .filter(({ name }) => name === "start")
    .flatMap(({ party, values = {} }) => Object.entries(values).map(([name, value]) => [`${party}.${name}`, value]))
    // An input without an example value is shown by its own name.
    .filter(([name, value]) => value !== `\`${name}\``)
    .map((pair) => pair.join(" = "));
  const given = inputs.length > 0 ? `${message} (with ${listed(inputs)})` : message;
  return {
    ...finding,
    message: unconfirmed ? `${given}, unless ${needs ?? "the data rules it out"}` : given,
    explanation: { ...explanation, steps },
  };
}

/** @param full Also show the runs behind possibilities, measures and rejected models. */
export function composeText(result: ComposeResult, paint: Paint, full = false): string[] {
  const { model, verdict, communication, compatibility, properties, measures, warnings, notes } = result;
  const lines: string[] = [];
  const shown = [...result.findings];
  const add = (text: string, ...runs: (ComposeFinding | undefined)[]): void => {
    lines.push(`   ${text}`);
    if (full) for (const run of runs) if (run && !shown.includes(run)) shown.push(run);
  };
  if (communication) {
    add(`Communication: ${printable(describeCommunication(communication))}`);
    for (const { model: name, missed } of [...(communication.rejected ?? []), communication]) {
      if (missed) add(paint("faint", printable(`  Under ${name}, ${missed.message}.`)), missed);
    }
  }
  if (compatibility) add(`Compatibility: ${describeCompatibility(result)}`);
  for (const [name, property] of Object.entries(properties)) {
    const why = printable(describeProperty(property));
    add(`${printable(name)}: ${paint(property.verdict, property.verdict)}. ${why}`.trimEnd(), property.witness);
  }
  for (const [name, each] of Object.entries(measures))
    add(`${printable(name)}: ${describeMeasure(each)}`, each.minWitness, each.maxWitness);
  const remarks = [
    ...warnings.map((warning) => `   ${paint("unknown", "Warning:")} ${printable(describeWarning(warning, model))}`),
    ...notes.map((note) => paint("faint", `   Note: ${printable(note)}`)),
  ];
  return [
    `${printable(model)}: ${paint(verdict, verdict)}, ${printable(composeHeadline(result))}`,
    ...lines,
    ...findingsText(shown.map(annotated), paint),
    ...(shown.length > 0 && remarks.length > 0 ? [""] : []),
    ...remarks,
  ];
}

import { counted, listed, shortened } from "../../core/wording.js";
import type { RunResult } from "../../run/result.js";
import { describeConflict, describeOtherOrder, describeWhole } from "../../run/wording.js";
import { printable, table, type Paint } from "./style.js";

/** Labels hold whole messages. */
const LONGEST_LABEL = 90;
const MOST_LISTED = 20;

export interface RunTextOptions {
  /** List the events, which is the default for BPEL and `.proc`. */
  readonly events?: boolean;
  readonly races?: boolean;
}

/** All but the output of an Orc program, which is printed as it comes, and the notes. */
export function runText(result: RunResult, options: RunTextOptions, paint: Paint): string[] {
  const { model, language, outcome, outcomes, stoppedBy, why, races } = result;
  const isOrc = language === "orc";
  const headline = outcomes ? counted(outcomes.length, "outcome") : describeWhole(outcome);
  const summary = [
    `${printable(model)}: ${stoppedBy ? `${paint("unknown", "cut short")}, ` : ""}${paint("strong", printable(headline))}`,
    ...someOf((outcomes ?? []).map((each, index) => `  ${index + 1}. ${printable(describeWhole(each))}`)),
  ];
  const shownRaces = options.races || (!why && !isOrc) ? [...races.keys()] : (why?.races ?? []);
  const sections = [
    isOrc && !outcomes ? [] : summary,
    conflictsText(result, paint),
    (options.events ?? (!isOrc && !why)) ? eventsText(result, paint) : [],
    whyText(result, paint),
    options.races || shownRaces.length > 0 ? racesText(result, shownRaces, paint) : [],
  ];
  const lines = sections.flatMap((section) => (section.length > 0 ? ["", ...section] : []));
  return isOrc && result.lines.length > 0 ? lines : lines.slice(1);
}

export function notesText({ notes }: RunResult, paint: Paint): string[] {
  return notes.map((note) => paint("faint", `   Note: ${printable(note)}`));
}

function someOf(lines: readonly string[]): readonly string[] {
  return lines.length > MOST_LISTED
    ? [...lines.slice(0, MOST_LISTED), `  … and ${lines.length - MOST_LISTED} more; --json has all.`]
    : lines;
}

function numbers(events: readonly number[]): string {
  return listed(events.toSorted((a, b) => a - b).map(String));
}

function eventsText({ events, outcomes }: RunResult, paint: Paint): string[] {
  if (events.length === 0) return [];
  const hasInstances = events.some(({ instance = 1 }) => instance > 1);
  const hasWeak = events.some(({ weakCauses }) => weakCauses.length > 0);
  const rows = events.map(({ id, time, instance, label, line, causes, weakCauses }) => [
    id,
    `${time / 1000} s`,
    ...(hasInstances ? [instance ?? ""] : []),
    shortened(label, LONGEST_LABEL),
    line ?? "",
    numbers(causes),
    ...(hasWeak ? [numbers(weakCauses)] : []),
  ]);
  const header = [
    "#",
    "time",
    ...(hasInstances ? ["instance"] : []),
    "event",
    "line",
    "caused by",
    ...(hasWeak ? ["not before"] : []),
  ];
  return [...(outcomes ? ["One of the runs:"] : []), ...table([header, ...rows], paint).map((row) => `  ${row}`)];
}

function whyText({ why, races }: RunResult, paint: Paint): string[] {
  if (!why) return [];
  const rows = why.steps.map(({ event, role, name, line, after, instead }) => {
    const rivals = why.races.map((race) => races[race].events).filter((pair) => pair.includes(event));
    const others = rivals.map(([first, second]) => (first === event ? second : first));
    const remark = others.length > 0 ? `races with ${numbers(others)}` : instead ? `instead of ${listed(instead)}` : "";
    return [
      event,
      role,
      shortened(name!, LONGEST_LABEL),
      line ?? "",
      numbers(after.map((step) => why.steps[step].event)),
      remark,
    ];
  });
  return [
    paint(
      "strong",
      printable(
        `Why ${shortened(why.label, LONGEST_LABEL)}, which has ${counted(why.past.length, "event")} behind it:`,
      ),
    ),
    ...table([["#", "role", "event", "line", "after", ""], ...rows], paint).map((row) => `  ${row}`),
  ];
}

function racesText(result: RunResult, shown: readonly number[], paint: Paint): string[] {
  const { races, racesElsewhere = [], verdict } = result;
  const count = shown.length + racesElsewhere.length;
  if (count === 0)
    return [verdict === "holds" ? paint("holds", "No races.") : "No races as far as the run was tracked."];
  const access = ({ label, line }: { label: string; line?: number }): string =>
    `${printable(shortened(label, LONGEST_LABEL))}, line ${line}`;
  return [
    paint(verdict === "violated" ? "violated" : "strong", `${counted(count, "race")}:`),
    ...shown.flatMap((index) => [
      `  On ${paint("strong", printable(races[index].resource))}`,
      ...races[index].events.map((event, side) => `    #${event} ${access(races[index].accesses[side])}`),
      `    ${printable(describeOtherOrder(races[index], result))}`,
    ]),
    ...racesElsewhere.flatMap(({ resource, accesses }) => [
      `  On ${paint("strong", printable(resource))}, in another run`,
      ...accesses.map((each) => `    ${access(each)}`),
    ]),
  ];
}

function conflictsText({ conflicts = [] }: RunResult, paint: Paint): string[] {
  if (conflicts.length === 0) return [];
  return [
    paint("strong", "Where the runs part:"),
    ...someOf(conflicts.map((conflict) => `  ${printable(describeConflict(conflict))}`)),
  ];
}

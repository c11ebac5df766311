import { cached } from "../../core/arrays.js";
import { counted, listed } from "../../core/wording.js";
import type { Counterexample, LocalizeResult, VerifiedRepair } from "../../localize/result.js";
import { printable, type Paint } from "./style.js";

const MOST_EXPLAINED = 5;
const MOST_FACTS = 20;
/** A longer process is shown only around its likeliest suspects and its failure. */
const MOST_LINES = 60;
const CONTEXT_LINES = 2;
const CODE_WIDTH = 60;
const MOST_OUTCOMES = 4;

/** The verdict in a few words. */
export function localizeSummary({ verdict, process, candidates: [first], counterexample }: LocalizeResult): string {
  const subject = process === undefined ? "the process" : `"${process}"`;
  if (verdict === "holds") return `${subject} meets its contracts, for all inputs`;
  if (verdict === "unknown") return `it is undecided whether ${subject} meets its contracts`;
  const { kind, service } = counterexample!.breaks;
  const broken =
    service === undefined ? `${kind === "postcondition" ? "its" : "a"} ${kind}` : `the ${kind} of "${service}"`;
  const lines = first && listed([first.line, ...(first.together ?? [])].map(String));
  return `${subject} can break ${broken.replace("a inv", "an inv")}${first?.repair ? `; suspect ${first.together ? "lines" : "line"} ${lines}` : ""}`;
}

export function describeInputs({ inputs }: Counterexample): string[] {
  const shown = (value: unknown): string =>
    Array.isArray(value) ? `{${value.map(shown).join(", ")}}` : value === "" ? '""' : String(value);
  return Object.entries(inputs).map(([name, value]) => `${name} = ${shown(value)}`);
}

/** What each line comes to in the failing run, round by round. */
export function outcomesByLine({ steps, breaks }: Counterexample): Map<number, string> {
  const outcomes = new Map<number, string[]>();
  for (const { line, outcome } of [
    ...steps,
    ...(breaks.line ? [{ line: breaks.line, outcome: `breaks the ${breaks.kind}` }] : []),
  ])
    if (outcome !== "") cached(outcomes, line, () => []).push(outcome);
  const brief = (list: string[]): string[] =>
    list.length > MOST_OUTCOMES ? [list[0], "…", ...list.slice(2 - MOST_OUTCOMES)] : list;
  return new Map([...outcomes].map(([line, list]) => [line, brief(list).join("; ")]));
}

export function localizeText(result: LocalizeResult, paint: Paint): string[] {
  const { model, verdict, counterexample, candidates, repairs = [], faultSets, message, notes, report } = result;
  const details = message === undefined ? [] : [printable(message)];
  if (counterexample) {
    const [inputs, { facts }] = [describeInputs(counterexample), counterexample];
    const more = facts.length > MOST_FACTS ? [`${facts.length - MOST_FACTS} more`] : [];
    details.push(printable(counterexample.message));
    if (inputs.length > 0) details.push(printable(`Input: ${inputs.join(", ")}`));
    if (facts.length > 0) details.push(printable(`Where: ${[...facts.slice(0, MOST_FACTS), ...more].join(", ")}`));
    details.push(
      "",
      ...listing(result, paint),
      "",
      paint("strong", `Suspects, of ${counted(result.statements, "statement")} (${result.method}):`),
    );
    candidates
      .slice(0, MOST_EXPLAINED)
      .forEach(({ line, why }, index) => details.push(`${index + 1}. Line ${line}: ${printable(why)}`));
    if (candidates.length > MOST_EXPLAINED)
      details.push(
        `Then: ${candidates
          .slice(MOST_EXPLAINED)
          .map(({ line }) => `line ${line}`)
          .join(", ")}.`,
      );
    for (const set of faultSets?.slice(0, MOST_EXPLAINED) ?? [])
      details.push(`At fault together: lines ${listed(set.map(String))}.`);
    repairs.forEach((repair, index) =>
      details.push("", paint("strong", index === 0 ? "Verified repair:" : "Or:"), ...diff(repair, paint)),
    );
  }
  details.push(...notes.map((note) => paint("faint", `Note: ${printable(note)}`)));
  if (report !== undefined) details.push(`The report is in ${printable(report)}.`);
  const heading = `${printable(model)}: ${paint(verdict, verdict)}, ${printable(localizeSummary(result))}`;
  return [heading, ...details.map((line) => line && `   ${line}`)];
}

/** A line of the source with its indentation. */
function code(line: string): string {
  return /^\s*/.exec(line)![0].replaceAll("\t", "  ").replace(/\s/g, " ") + printable(line.trim());
}

function listing({ source = "", counterexample, candidates }: LocalizeResult, paint: Paint): string[] {
  const lines = source.split(/\r\n?|\n/);
  const outcomes = outcomesByLine(counterexample!);
  const ranks = new Map(candidates.map(({ line }, index) => [line, index + 1]));
  const marked = [...outcomes.keys(), ...ranks.keys()].sort((a, b) => a - b);
  const isShort = marked.at(-1)! - marked[0] < MOST_LINES;
  const centres = [
    ...candidates.slice(0, MOST_EXPLAINED).map(({ line }) => line),
    counterexample!.breaks.line ?? marked.at(-1)!,
  ];
  const shown = [...lines.keys()]
    .map((index) => index + 1)
    .filter((line) =>
      isShort
        ? line >= marked[0] && line <= marked.at(-1)!
        : centres.some((centre) => Math.abs(centre - line) <= CONTEXT_LINES),
    );
  const texts = shown.map((line) => code(lines[line - 1]).replace(/^(.{119}).{2,}$/su, "$1…"));
  const width = Math.min(CODE_WIDTH, Math.max(0, ...texts.map(({ length }) => length)));
  return shown.flatMap((line, index) => {
    const [rank, outcome] = [ranks.get(line), outcomes.get(line)];
    const mark = paint(
      rank === 1 ? "violated" : "unknown",
      (rank === undefined ? "" : `#${rank}`).padEnd(String(ranks.size).length + 1),
    );
    const text =
      outcome === undefined ? texts[index] : `${texts[index].padEnd(width)}  ${paint("faint", printable(outcome))}`;
    const row =
      `${mark} ${paint("faint", `${String(line).padStart(String(shown.at(-1)).length)} |`)} ${text}`.trimEnd();
    return index > 0 && shown[index - 1] < line - 1 ? [paint("faint", "…"), row] : [row];
  });
}

/** Each line of a repair with its sign: "-" goes, "+" comes, and " " stays. */
export function diffRows({ edits }: VerifiedRepair): { sign: "-" | "+" | " "; line: number; text: string }[] {
  return edits.flatMap(({ line, before, after }) => [
    ...(after.includes(before) ? [] : [{ sign: "-" as const, line, text: before }]),
    ...after.map((text) => ({ sign: text === before ? (" " as const) : ("+" as const), line, text })),
  ]);
}

function diff(repair: VerifiedRepair, paint: Paint): string[] {
  const tones = { "-": "violated", "+": "holds", " ": "faint" } as const;
  return diffRows(repair).map(({ sign, line, text }) => paint(tones[sign], `${sign} ${line} | ${code(text)}`));
}

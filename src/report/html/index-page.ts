import type { CheckResult } from "../../check/result.js";
import type { Verdict } from "../../core/verdict.js";
import { capitalised, counted, grouped, listed } from "../../core/wording.js";
import { verdictSummary } from "./check-page.js";
import { markup, type Html } from "./markup.js";
import { renderPage, SIGNS } from "./page.js";
import { scriptsFor, type SharedScript } from "./shared-scripts.js";
import { table, type Column } from "./table.js";

/** One input of a folder. */
export interface IndexEntry {
  readonly name: string;
  readonly verdict: Verdict | "bad input";
  readonly summary: string;
  /** Further columns, by title. */
  readonly more?: Readonly<Record<string, string | number | undefined>>;
  /** The address of its page, from the index. */
  readonly link?: string;
  /** The large scripts that its page may use. */
  readonly scripts?: readonly SharedScript[];
}

/** The inputs that need attention come first. */
const VERDICTS = ["violated", "bad input", "unknown", "holds"] as const;

export function checkEntry(result: CheckResult): IndexEntry {
  const { model, verdict, findings, net } = result;
  const repairs = findings.flatMap((finding) => finding.repairs ?? []);
  const repair = repairs.some(({ sound }) => sound) ? "makes it sound" : repairs.length > 0 ? "in part" : undefined;
  const more = { Findings: findings.length, Repair: repair, Nodes: net && net.places + net.transitions };
  return { name: model, verdict, summary: verdictSummary(result), more, scripts: scriptsFor(result) };
}

/** A verdict with its sign, for a table. */
export function outcome(verdict: IndexEntry["verdict"], words: string = verdict): Html {
  return markup`<span class="outcome" data-verdict="${verdict}">${verdict === "bad input" ? "!" : SIGNS[verdict]} ${words}</span>`;
}

/** A table of the entries to sort and filter. `noun` is what each one is. */
export function indexPage(entries: readonly IndexEntry[], noun: string): string {
  const folder = commonFolder(entries.map(({ name }) => name));
  const titles = new Set(entries.flatMap(({ more = {} }) => Object.keys(more)));
  const columns: Column<IndexEntry>[] = [
    {
      title: capitalised(noun),
      value: ({ name }) => name.slice(folder.length),
      show: ({ name, link }) =>
        link === undefined ? name.slice(folder.length) : markup`<a href="${link}">${name.slice(folder.length)}</a>`,
    },
    { title: "Verdict", value: ({ verdict }) => verdict, show: ({ verdict }) => outcome(verdict) },
    { title: "Result", value: ({ summary }) => summary },
    ...[...titles].map((title): Column<IndexEntry> => ({ title, value: ({ more }) => more?.[title] })),
  ];
  const groups = VERDICTS.map((verdict) => entries.filter((entry) => entry.verdict === verdict));
  const [violated, bad, unknown, holds] = groups.map(({ length }) => length);
  const counts = [
    [violated, "violated"],
    [bad, "with bad input"],
    [unknown, "undecided"],
    [holds, "fine"],
  ] as const;
  const parts = counts.filter(([count]) => count > 0).map(([count, words]) => `${grouped(count)} ${words}`);
  return renderPage({
    subject: folder || ".",
    verdict: violated > 0 ? "violated" : bad + unknown > 0 ? "unknown" : "holds",
    headline: `${counted(entries.length, noun)}: ${listed(parts) || "none"}.`,
    body: table(columns, groups.flat(), { groupOf: ({ verdict }) => verdict }),
  });
}

function commonFolder(paths: readonly string[]): string {
  const [first = ""] = paths;
  let length = first.length;
  for (const path of paths) while (!path.startsWith(first.slice(0, length))) length--;
  return first.slice(0, length).replace(/[^\\/]*$/, "");
}

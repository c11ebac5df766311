import type { CheckResult } from "../../check/result.js";
import { counted, listed } from "../../core/wording.js";
import { verdictWords } from "../text/check.js";
import { KIND_TITLES } from "../text/findings.js";
import type { Content } from "./markup.js";
import { fileName, renderPage } from "./page.js";

/** The page of `check` or `explain` around a view of its findings. */
export function checkPage(result: CheckResult, view: Content, inFolder = false): string {
  const { model, verdict, net, notes, stats } = result;
  const size = net === undefined ? [] : [counted(net.places, "place"), counted(net.transitions, "transition")];
  const facts = [...size, `${counted(stats.states, "state")} searched`];
  return renderPage({
    subject: model,
    verdict,
    headline: `${fileName(model)}: ${verdictSummary(result)}.`,
    body: view,
    notes: result.proof ? [result.proof.message, ...notes] : notes,
    facts,
    inFolder,
  });
}

/** "not sound, with 2 deadlocks". */
export function verdictSummary(result: CheckResult): string {
  const counts = new Map<string, number>();
  for (const { kind } of result.findings) {
    const noun = KIND_TITLES[kind].toLowerCase();
    if (kind !== "goal") counts.set(noun, (counts.get(noun) ?? 0) + 1);
  }
  const found = [...counts].map(([noun, count]) => counted(count, ...(NOUNS.get(noun) ?? [noun])));
  return `${verdictWords(result)}${result.property === "soundness" && found.length > 0 ? `, with ${listed(found)}` : ""}`;
}

/** The titles that cannot be counted by adding an s. */
const NOUNS = new Map<string, [singular: string, plural?: string]>([
  ["lack of synchronisation", ["lack of synchronisation", "lacks of synchronisation"]],
  ["unbounded", ["pile-up of tokens", "pile-ups of tokens"]],
  ["missing reply", ["missing reply", "missing replies"]],
  ["reply without a request", ["reply without a request", "replies without a request"]],
  ["conflicting receives", ["conflict of receives", "conflicts of receives"]],
  ["conflicting requests", ["conflict of requests", "conflicts of requests"]],
]);

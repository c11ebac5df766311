import { capitalised, counted, listed } from "../../core/wording.js";
import type { Candidate, Counterexample, LocalizeResult, VerifiedRepair } from "../../localize/result.js";
import { describeInputs, diffRows, localizeSummary, outcomesByLine } from "../text/localize.js";
import { board, pane } from "./board.js";
import { reason } from "./findings.js";
import style from "./localize-style.generated.js";
import { selectable, type Highlight } from "./marks.js";
import { markup, prose, type Content, type Html } from "./markup.js";
import { renderPage } from "./page.js";
import { lineKey, sourceListing } from "./source-listing.js";

const MOST_EXPLAINED = 8;
const MOST_STEPS = 500;

/** The source with its suspects marked, the failing run beside it, and each repair as a diff. */
export function localizePage(result: LocalizeResult, text: string): string {
  const { model, verdict, counterexample, candidates, message, notes, statements, method } = result;
  const ran = counterexample ? [...outcomesByLine(counterexample).keys()] : [];
  const failing = counterexample?.breaks.line;
  const highlights = [
    ...candidates.map(({ line, repair }, index): Highlight =>
      repair === undefined || index > 0
        ? { key: lineKey(line), mark: "suspect" }
        : { key: lineKey(line), mark: "fault", word: "✕ likeliest", meaning: "a repair here makes the process verify" },
    ),
    ...(failing === undefined
      ? []
      : [{ key: lineKey(failing), mark: "symptom", meaning: "where the contract is broken" } as const]),
    ...ran.map((line): Highlight => ({ key: lineKey(line), mark: "visited" })),
  ];
  const picture = sourceListing({ text, linked: [...ran, ...candidates.map(({ line }) => line)], highlights });
  const proved =
    "It holds for every implementation of the services that meets their contracts, and for sets of any size.";
  const story = counterexample
    ? markup`<h2>Broken contract</h2><p class="message">${prose(counterexample.message)}</p><div class="reasons">${suspects(result)}${repairs(result.repairs)}</div>`
    : markup`<h2>${verdict === "holds" ? "Proved" : "Undecided"}</h2><p class="message">${prose(message ?? proved)}</p>`;
  const side = counterexample && pane("Failing run", failingRun(counterexample));
  return renderPage({
    subject: model,
    verdict,
    headline: `${capitalised(localizeSummary(result))}.`,
    body: board({ title: "Source", picture }, [{ title: "Process", story, highlights, side }]).needing(style),
    notes: counterexample && message ? [message, ...notes] : notes,
    facts: [counted(statements, "statement"), `method: ${method}`],
  });
}

function suspects({ candidates, faultSets = [] }: LocalizeResult): Html {
  const groups: Candidate[][] = [];
  for (const candidate of candidates.slice(0, MOST_EXPLAINED))
    if (groups.at(-1)?.[0].why === candidate.why) groups.at(-1)!.push(candidate);
    else groups.push([candidate]);
  const items = groups.map((group) => {
    const links = group.map(
      ({ line }, index) =>
        markup`${index > 0 && ", "}<span${selectable(lineKey(line))}>${index > 0 ? "line" : "Line"} ${line}</span>`,
    );
    return markup`<li>${links}: ${prose(group[0].why)}</li>`;
  });
  const rest =
    candidates.length > MOST_EXPLAINED && markup`<p>The source marks ${candidates.length - MOST_EXPLAINED} more.</p>`;
  const sets = faultSets
    .slice(0, MOST_EXPLAINED)
    .map((set) => markup`<p>At fault together: lines ${listed(set.map(String))}.</p>`);
  return reason("Suspects, likeliest first", markup`<ol>${items}</ol>${rest}${sets}`);
}

function repairs(list: readonly VerifiedRepair[] = []): Content {
  const diffs = list.map((repair) => {
    const rows = diffRows(repair).map(
      ({ sign, line, text }) => markup`<code data-sign="${sign}">${sign} ${line} │ ${text.trim()}</code>`,
    );
    return markup`<div class="diff" role="group" aria-label="${repair.description}">${rows}</div>`;
  });
  return (
    list.length > 0 &&
    reason(list.length === 1 ? "Verified repair" : "Verified repairs: any one will do", diffs, "advice")
  );
}

function failingRun(counterexample: Counterexample): Html {
  const { steps, facts, breaks } = counterexample;
  const given = (title: string, items: readonly string[]): Content =>
    items.length > 0 &&
    markup`<h4>${title}</h4><ul>${items.slice(0, MOST_STEPS).map((item) => markup`<li><code>${item}</code></li>`)}</ul>`;
  const last =
    breaks.line === undefined
      ? []
      : [{ line: breaks.line, statement: `breaks the ${breaks.kind}`, outcome: breaks.clause }];
  const rows = [...steps.slice(-MOST_STEPS), ...last].map(
    ({ line, statement, outcome }) =>
      markup`<div class="line"${selectable(lineKey(line))}><span class="number">${line}</span><code>${statement}</code><code class="outcome-of-step">${outcome}</code></div>`,
  );
  const title = steps.length > MOST_STEPS ? `The last ${MOST_STEPS} steps` : "Steps";
  return markup`<div class="failing-run scrolls" tabindex="0" role="group" aria-label="Failing run">${given("Input", describeInputs(counterexample))}<h4>${title}</h4>${rows}${given("Where", facts)}</div>`;
}

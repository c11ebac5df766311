import type { Budget } from "../../../core/budget.js";
import { counted, grouped, listed } from "../../../core/wording.js";
import { percent } from "../../../diagnose/ranking.js";
import type { CaseDiagnosis, Conflict, ConflictStep, Deviation } from "../../../diagnose/result.js";
import { alternative, call, claim, ground, outcome, values } from "../../text/diagnosis.js";
import { board, type Scene } from "../board.js";
import { reason } from "../findings.js";
import { selectable, type Highlight } from "../marks.js";
import { abridged, markup, prose, type Content, type Html } from "../markup.js";
import { orderPane, type OrderNode } from "../order-picture.js";
import { meter } from "../table.js";
import type { ProcessPicture } from "./process.js";
import { markedSteps, tracePane, type MarkedStep } from "./trace.js";

/** The most of each kind that a case shows; the JSON has all. */
const MOST = { diagnoses: 12, conflicts: 12, cleared: 8, alternatives: 6 };
/** A line that several executions share takes the mark that tells most. */
const TELLING = ["suspect", "fault", "cleared", "visited"];

/** One case: who may be at fault beside the process and the trace, then a scene for each conflict. */
export async function caseView(result: CaseDiagnosis, process: ProcessPicture, budget: Budget): Promise<Html> {
  const scenes = [overview(result, markedSteps(result, process))];
  for (const conflict of result.conflicts.slice(0, MOST.conflicts))
    scenes.push(await conflictScene(conflict, process, budget));
  return board({ title: "Process", picture: process.draw(scenes[0].highlights) }, scenes);
}

function overview(result: CaseDiagnosis, steps: readonly MarkedStep[]): Scene {
  const { diagnoses, complete, deviation, verdict } = result;
  const highlights = steps
    .map(({ key, mark, word, meaning }) => ({ key, mark, word, meaning }))
    .sort((a, b) => TELLING.indexOf(a.mark) - TELLING.indexOf(b.mark));
  const keys = new Map(steps.map(({ step, key }) => [step.id, key]));
  const execution = (one: Parameters<typeof call>[0] & { readonly events: readonly string[] }): Html =>
    markup`<span${selectable(keys.get(one.events[0]) ?? one.events[0])}><bdi class="name">${call(one)}</bdi></span> <small>${one.events.join(", ")}</small>`;
  const title =
    diagnoses.length > 0
      ? `${complete ? "" : "At least "}${counted(diagnoses.length, "possible cause")}`
      : deviation !== undefined
        ? "Where it leaves the process"
        : verdict === "violated" && complete
          ? "No service is to blame"
          : "What happened";
  const parts = [
    ranking(result, execution),
    clearing(result, execution),
    nextStep(result),
    deviation && departure(deviation),
  ];
  return {
    title: "Overview",
    subtitle: title,
    story: markup`<h2>${title}</h2><div class="reasons">${parts}</div>`,
    highlights,
    side: steps.length > 0 && tracePane(steps),
  };
}

type Show = (execution: NonNullable<CaseDiagnosis["suspects" | "cleared"]>[number]) => Html;

function ranking({ diagnoses, probabilities = [], suspects = [] }: CaseDiagnosis, show: Show): Content {
  const byFirstEvent = new Map(suspects.map((suspect) => [suspect.events[0], suspect]));
  const list = abridged(diagnoses, MOST.diagnoses, (events, index) => {
    const wrong = events.flatMap((id) => byFirstEvent.get(id) ?? []);
    const names = wrong.map((suspect, position) => markup`${position > 0 && " and "}${show(suspect)}`);
    return markup`${meter(probabilities[index], percent(probabilities[index]))}<span>${names}</span>`;
  });
  return list && reason("What went wrong, likeliest first", markup`<ol class="ranking">${list}</ol>`, "ranked");
}

function clearing({ cleared = [] }: CaseDiagnosis, show: Show): Content {
  const list = abridged(cleared, MOST.cleared, (one) => markup`${show(one)}<br>${one.why}`);
  return list && reason("Cleared", markup`<ul class="bare">${list}</ul>`);
}

function nextStep({ next, repaired }: CaseDiagnosis): Content {
  if (next === undefined || (repaired && next.purpose === "repair")) return undefined;
  return reason(
    repaired ? "To narrow it down" : "What to do next",
    markup`<p>Execute <bdi class="name">${next.reexecute}(${values(next.in)})</bdi> again. ${next.why}</p>`,
    "advice",
  );
}

function departure({ index, expected, canEnd }: Deviation): Content {
  const possible = [...expected.map((activity) => `"${activity}"`), ...(canEnd ? ["the end of the case"] : [])];
  return [
    reason(
      "What fits",
      markup`<p>${index === 0 ? "No event." : index === 1 ? "The first event." : `The first ${grouped(index)} events.`}</p>`,
    ),
    reason("What could come next", markup`<p>${prose(listed(possible, "or") || "Nothing")}.</p>`),
  ];
}

async function conflictScene(conflict: Conflict, process: ProcessPicture, budget: Budget): Promise<Scene> {
  const { steps } = conflict.explanation;
  const marks = steps.map((step): Highlight => ({ key: process.keyOf(step.transition), ...markOf(step) }));
  const nodes = steps.map((step, index): OrderNode => {
    const { key, mark, word } = marks[index];
    const label = step.basis === undefined ? (step.name ?? step.transition) : outcome(step);
    return {
      key,
      label,
      after: step.after,
      note: ground(step) || undefined,
      ...(mark !== "visited" && { mark, word }),
    };
  });
  const others = abridged(conflict.otherwise ?? [], MOST.alternatives, (other) => alternative(other));
  const services = new Set(steps.filter(({ role }) => role === "cause").map(({ activity }) => activity!));
  const so = conflict.events.length > 0 && ` So ${services.size > 1 ? "one of them" : "that answer"} is wrong.`;
  return {
    title: "Why",
    subtitle: listed([...services], "or") || undefined,
    story: markup`<h2>Why</h2><p class="message">${claim(conflict).replace(/:$/, ".")}${so}</p>
<div class="reasons">${others && reason("Other answers do not help", markup`<ul>${others}</ul>`)}</div>`,
    highlights: marks.toSorted((a, b) => TELLING.indexOf(a.mark) - TELLING.indexOf(b.mark)),
    side: await orderPane({ title: "Essential path", nodes }, budget),
  };
}

function markOf({ role, failed }: ConflictStep): Omit<Highlight, "key"> {
  if (role === "cause") return { mark: "suspect", word: "◆ if correct", meaning: "taken to have answered correctly" };
  if (role !== "symptom") return { mark: "visited" };
  return { mark: "fault", word: failed ? "✕ fails" : "✕ goes wrong", meaning: "what must then happen" };
}

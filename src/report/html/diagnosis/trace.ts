import { counted } from "../../../core/wording.js";
import type { CaseDiagnosis, TraceStep } from "../../../diagnose/result.js";
import { call } from "../../text/diagnosis.js";
import { pane } from "../board.js";
import { badge, selectable, type Highlight } from "../marks.js";
import { markup, type Html } from "../markup.js";
import type { ProcessPicture } from "./process.js";

/** Of a longer trace, only the executions that matter are listed. */
const MOST_LISTED = 1_000;

export type MarkedStep = Highlight & { readonly step: TraceStep };

/** Each execution of the case, with what the diagnosis makes of it. */
export function markedSteps(result: CaseDiagnosis, process: ProcessPicture): MarkedStep[] {
  const { executions = [], suspects = [], cleared = [] } = result;
  const [isSuspect, isCleared] = [suspects, cleared].map((group) => new Set(group.flatMap(({ events }) => events)));
  return executions.map((step) => {
    const key = process.keyOf(step.transition);
    if (isSuspect.has(step.id!)) return { step, key, mark: "suspect" };
    if (step.failed) return { step, key, mark: "fault", word: "✕ fails", meaning: "the failure that was seen" };
    return { step, key, mark: isCleared.has(step.id!) ? "cleared" : "visited" };
  });
}

export function tracePane(steps: readonly MarkedStep[]): Html {
  const telling = steps.length > MOST_LISTED ? steps.filter(({ mark }) => mark !== "visited") : steps;
  const shown = telling.slice(0, MOST_LISTED);
  const rows = shown.map(({ step, key, mark, word }) => {
    const remark = [step.id === undefined && "inferred", step.reexecution && "executed again"]
      .filter(Boolean)
      .join(", ");
    return markup`<div class="line"${selectable(key, mark)}><span class="number">${step.id}</span><code>${call(step)} <small>${remark}</small></code>${badge({ mark, word })}</div>`;
  });
  const rest = steps.length - shown.length;
  return pane(
    "Trace",
    markup`<div class="listing scrolls">${rows}${rest > 0 && markup`<div class="line gap">… and ${counted(rest, "other execution")}</div>`}</div>`,
  );
}

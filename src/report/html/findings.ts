import type { Finding } from "../../check/finding.js";
import type { Budget } from "../../core/budget.js";
import { grouped, listed, quoted } from "../../core/wording.js";
import { STAGES, type Explanation, type NamedStep } from "../../explain/explanation.js";
import { causesLead, causesOf, describeDecision, describeRepair, KIND_TITLES, stepName } from "../text/findings.js";
import type { Scene } from "./board.js";
import { selectable, type Highlight } from "./marks.js";
import { abridged, markup, prose, type Content, type Html } from "./markup.js";
import { orderPane, type OrderNode } from "./order-picture.js";

/** The key of the step with this index in the witness. */
export type StepKey = (step: NamedStep, event: number) => string;

/** From the essential path to the whole witness, undoing the reductions one by one. */
const UNFOLDING = STAGES.toReversed();
const STAGE_TITLES = ["essential", "+ decisions", "+ obvious", "+ unrelated"];
const MOST_LISTED = 200;
/** Of a longer witness a page shows the essential path alone. */
export const LONGEST_TRACED = 10_000;

/** A finding in words, with its steps marked and its essential path beside the model. Views add what they know. */
export async function findingScene(
  finding: Finding,
  budget: Budget,
  keyOf: StepKey = (step) => step.transition,
): Promise<Scene> {
  const { kind, message, explanation } = finding;
  const { steps = [], run: whole = [] } = explanation ?? {};
  const run = whole.length <= LONGEST_TRACED ? whole : [];
  const nodes = pathNodes(steps, run, keyOf, finding.loop);
  const highlights = [
    ...steps.map((step): Highlight => ({ key: keyOf(step, step.event), mark: step.role })),
    ...run.flatMap((step, event): Highlight[] =>
      step.stage === "unrelated" ? [] : [{ key: keyOf(step, event), mark: "visited" }],
    ),
  ];
  return {
    title: KIND_TITLES[kind],
    // Very long names are generated, and differ at their ends.
    subtitle: /"([^"]*)"/.exec(message)?.[1].replace(/^.{36,}(.{24})$/su, "…$1"),
    story: markup`<h2>${KIND_TITLES[kind]}</h2><p class="message">${prose(message)}.</p>
<div class="reasons">${why(finding, keyOf)}${repairs(finding)}</div>`,
    highlights,
    side: steps.length > 0 && (await orderPane({ title: "Essential path", nodes, stages: STAGE_TITLES }, budget)),
  };
}

/** One scene for all the steps that can never happen. `keys` are theirs, in the same order. */
export function deadStepsScene(findings: readonly Finding[], keys: readonly string[]): Scene {
  const title = findings.length === 1 ? KIND_TITLES["dead-transition"] : `${grouped(findings.length)} dead steps`;
  const items = abridged(
    findings,
    MOST_LISTED,
    ({ message }, index) => markup`<span${selectable(keys[index])}>${prose(message)}.</span>`,
  );
  return {
    title,
    story: markup`<h2>${title}</h2><ul class="dead-steps">${items}</ul>`,
    highlights: keys.map((key) => ({ key, mark: "fault", word: "✕ dead", meaning: "no run ever gets here" })),
  };
}

/** The whole witness if the explanation has it, with the essential steps at stage 0. */
function pathNodes(
  steps: Explanation["steps"],
  run: NonNullable<Explanation["run"]>,
  keyOf: StepKey,
  loop: number | undefined,
): OrderNode[] {
  const essential = steps.map((step): OrderNode => ({
    label: stepName(step),
    key: keyOf(step, step.event),
    after: step.after,
    mark: step.role,
    note: step.instead && `instead of ${listed(step.instead.map(quoted), "or")}`,
  }));
  if (run.length === 0) return essential;
  const byEvent = new Map(steps.map(({ event }, index) => [event, essential[index]]));
  return run.map((step, event) => ({
    ...(byEvent.get(event) ?? { label: stepName(step), key: keyOf(step, event), stage: UNFOLDING.indexOf(step.stage) }),
    after: step.after,
    repeatsFrom: event === run.length - 1 && loop !== undefined && loop <= event ? loop : undefined,
  }));
}

function why(finding: Finding, keyOf: StepKey): Content {
  const { explanation } = finding;
  if (explanation === undefined || explanation.steps.length === 0) return undefined;
  const causes = causesOf(finding);
  const items = abridged(
    causes,
    MOST_LISTED,
    (step) => markup`<span${selectable(keyOf(step, step.event))}>${prose(describeDecision(step))}</span>`,
  );
  return reason(
    "Why",
    markup`<p>${causesLead(causes.length, explanation.forced)}</p>${items && markup`<ul>${items}</ul>`}`,
  );
}

function repairs(finding: Finding): Content {
  const items = finding.repairs?.map((repair) => markup`<li>${prose(describeRepair(repair))}</li>`);
  return (
    items && reason(items.length === 1 ? "How to repair it" : "Ways to repair it", markup`<ul>${items}</ul>`, "advice")
  );
}

/** A titled paragraph for a story's `<div class="reasons">`. */
export function reason(title: string, content: Content, kind: "fact" | "ranked" | "advice" = "fact"): Html {
  return markup`<div class="${kind}"><h3>${title}</h3>${content}</div>`;
}

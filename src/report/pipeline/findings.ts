import type { Finding } from "../../check/finding.js";
import type { CheckResult } from "../../check/result.js";
import type { ComposeFinding, ComposeResult, PropertyResult } from "../../compose/result.js";
import type { Locations } from "../../core/locations.js";
import { listed, quoted } from "../../core/wording.js";
import { annotated, composeHeadline, describeProperty } from "../text/compose.js";
import { causesLead, causesOf, describeDecision, describeRepair, KIND_TITLES, stepName } from "../text/findings.js";
import { undecided, type Assessment, type Problem, type Site } from "./assessment.js";

/** An id that was made from a position in the file, such as `12:5` or `catch@24`. */
const POSITIONAL = /(\d+:\d+|@\d+(:\d+)?)$/;

export function assessCheck(result: CheckResult): Assessment[] {
  const { model: file, property, formula, verdict, findings, locations = {}, proof, notes, stats } = result;
  const question = formula ?? property;
  const problems = (verdict === "holds" ? [] : findings).map((finding) => {
    const problem = problemOf(finding, file, locations);
    return finding.kind === "goal" ? against(question, problem) : problem;
  });
  if (verdict === "unknown") problems.push(undecided({ file }, quoted(question), notes));
  if (verdict === "violated" && problems.length === 0) {
    const message = `${quoted(question)} is violated.`;
    problems.push({ rule: "property", site: { file }, message, details: proof && [proof.message], identity: question });
  }
  return [{ command: "check", file, question, outcome: verdict, seconds: stats.seconds, problems }];
}

/** One for the faults of the composition, and one for each of its properties. */
export function assessComposition(result: ComposeResult): Assessment[] {
  const { model, verdict, findings, properties, locations = {}, notes, stats } = result;
  const told = (finding: ComposeFinding): Problem => ({
    ...problemOf(annotated(finding), model, locations),
    isUnconfirmed: finding.unconfirmed,
  });
  const ofProperty = (name: string, property: PropertyResult): Problem[] => {
    const site = { ...property.location, file: property.location?.file ?? model };
    const details = [describeProperty(property)].filter((sentence) => sentence !== "");
    if (property.verdict === "holds") return [];
    if (property.verdict === "unknown") return [undecided(site, quoted(name), details)];
    const message = `${quoted(name)} is violated.`;
    if (property.witness === undefined) return [{ rule: "property", site, message, details, identity: name }];
    const problem = against(name, told(property.witness));
    return [{ ...problem, related: [{ ...site, text: `The property ${quoted(name)}` }, ...(problem.related ?? [])] }];
  };
  const named = Object.entries(properties).map(([name, property]): Assessment => {
    const problems = ofProperty(name, property);
    return { command: "compose", file: model, question: `property ${name}`, outcome: property.verdict, problems };
  });
  const problems = findings.filter(({ property }) => property === undefined).map(told);
  // A doubt that no property accounts for, such as a measure that was cut short, lies with the composition.
  const isOpen =
    problems.length > 0 ||
    !result.complete ||
    (verdict === "unknown" && named.every(({ outcome }) => outcome !== "unknown"));
  const outcome = problems.some(({ isUnconfirmed }) => !isUnconfirmed) ? "violated" : isOpen ? "unknown" : "holds";
  if (outcome === "unknown")
    problems.unshift(
      undecided(
        { file: model },
        "The composition",
        verdict === "unknown" ? [`So far, ${composeHeadline(result)}.`, ...notes] : notes,
      ),
    );
  const warnings = result.warnings.map(({ file = model, line, column, message }): Problem => ({
    rule: "composition-warning",
    site: { file, line, column },
    message,
    identity: message.replace(/\d+/g, ""),
  }));
  return [{ command: "compose", file: model, outcome, seconds: stats.seconds, problems, warnings }, ...named];
}

/** The problem as the counterexample to a formula or a property. */
function against(question: string, problem: Problem): Problem {
  const lead = problem.message.startsWith(quoted(question)) ? "" : `${quoted(question)} is violated. `;
  return { ...problem, message: lead + problem.message, identity: question };
}

function problemOf(finding: Finding, model: string, locations: Locations): Problem {
  const { kind, message, elements, explanation, loop = Infinity, repairs = [] } = finding;
  const locationOf = (element: string): Locations[string] =>
    Object.hasOwn(locations, element) ? locations[element] : {};
  const nameOf = (element: string): string => locationOf(element).name ?? element;
  const siteOf = (element: string): Site => {
    const { file = model, line, column } = locationOf(element);
    return { file, line, column, element };
  };
  const steps = explanation?.steps ?? [];
  const [shownAt = steps.at(-1)?.transition, ...others] = elements;
  const causes = causesOf(finding).map(describeDecision);
  const lead = steps.length === 0 ? [] : [causesLead(causes.length, explanation!.forced)];
  return {
    rule: kind === "goal" ? "property" : kind,
    site: shownAt === undefined ? { file: model } : siteOf(shownAt),
    message: kind === "goal" ? `${message}.` : `${KIND_TITLES[kind]}: ${message}.`,
    details: [
      ...(causes.length === 0 ? lead : [`${lead[0]} ${listed(causes)}.`]),
      ...repairs.map((repair) => `Repair: ${describeRepair(repair)}`),
    ],
    identity: shownAt === undefined ? "" : POSITIONAL.test(shownAt) ? nameOf(shownAt).replace(POSITIONAL, "") : shownAt,
    path: steps.map((step) => ({
      ...siteOf(step.transition),
      text: `${step.role}: ${step.instead ? describeDecision(step) : quoted(stepName(step))}${step.event >= loop ? ", repeats for ever" : ""}`,
    })),
    related: others.map((element) => ({ ...siteOf(element), text: `${quoted(nameOf(element))} is involved` })),
  };
}

import { unique } from "../../core/arrays.js";
import { displayName, type Origin } from "../../core/origin.js";
import { pastOf } from "../../core/run.js";
import { essentialSteps, witnessSteps } from "../../explain/essential-path.js";
import { explainFault, type ExplainOptions } from "../../explain/explain-fault.js";
import type { Explanation, Role } from "../../explain/explanation.js";
import type { Fault } from "../../explain/fault.js";
import type { Site } from "../../explain/locate.js";
import { projected } from "../../explain/projection.js";
import { runOf, type NetRun } from "../../net/net-run.js";
import type { Finding } from "../finding.js";
import { describe } from "./describe.js";
import type { BpelSpace } from "./space.js";

/** What the searches for the decisions behind one finding may cost. The states of a wide process are large. */
const TOKENS_A_FINDING = 1_000_000;
const TOKENS_A_TRANSITION = 100;

/** A finding, with the elements that it names and those of its witness. */
export interface BpelFinding {
  readonly finding: Finding;
  readonly origins: readonly Origin[];
  readonly witness: readonly Origin[];
}

/** Replays, words and explains each distinct fault, by its shortest witness. */
export async function explainFaults(
  space: BpelSpace,
  faults: readonly Fault[],
  named: (origin: Origin) => Origin,
  options: ExplainOptions,
): Promise<BpelFinding[]> {
  const found = new Map<string, BpelFinding>();
  for (const fault of faults.toSorted((a, b) => a.path.length - b.path.length)) {
    const replayed = runOf(space.structure, fault.path);
    const events = replayed.events.map((event) => ({
      ...event,
      alternatives: event.alternatives.filter((rival) => space.clusters[event.action].includes(rival)),
    }));
    const run = { ...replayed, events };
    const description = describe(space, fault, run, named);
    if (!description) continue;
    const { kind, message, origins, site } = description;
    const elements = unique(origins.map(({ id }) => id));
    // Either of two receives can come second, and one step can raise several faults.
    const key = kind.startsWith("conflicting") ? `${kind} ${elements.toSorted()}` : message;
    if (found.has(key)) continue;
    const { explanation, kept } = await explain(space, fault, run, site, options);
    const witness = kept.map((event) => events[event].origin);
    const loop = "loop" in fault && { loop: kept.filter((event) => event < fault.loop).length };
    found.set(key, {
      finding: { kind, message, elements, witness: witness.map(({ id }) => id), ...loop, explanation },
      origins,
      witness,
    });
  }
  return [...found.values()];
}

/** The essential path over the steps that the source has. A step of the net alone is shown only if it has a role. */
async function explain(
  space: BpelSpace,
  fault: Fault,
  run: NetRun,
  site: Site,
  options: ExplainOptions,
): Promise<{ explanation: Explanation; kept: readonly number[] }> {
  const { transitions } = space.net;
  space.mostTokens = space.tokens + TOKENS_A_FINDING + TOKENS_A_TRANSITION * transitions.length;
  const { steps: cast, forced } = await explainFault(space, fault, run, site, { keep: options.keep });
  const asked = (event: number): boolean =>
    site.milestones?.includes(event) || options.keep?.has(run.events[event].action) || false;
  const roles = new Map(
    cast.flatMap(({ event, role }) => (role !== "milestone" || asked(event) ? [[event, role]] : [])),
  );
  const {
    run: shown,
    kept,
    nearest,
  } = projected(run, (event) => roles.has(event) || !transitions[run.events[event].action].silent);
  const holding = (role: Role): number[] =>
    [...roles].flatMap(([event, held]) => (held === role ? nearest[event] : []));
  const nameOf = (action: number): string =>
    `${displayName(transitions[action].origin)} (line ${transitions[action].origin.line})`;
  const casting = {
    cause: holding("cause"),
    origin: holding("origin"),
    symptom: holding("symptom"),
    milestone: holding("milestone"),
  };
  const steps = essentialSteps(shown, casting, nameOf);
  const whole = options.full && {
    run: witnessSteps(
      shown,
      steps,
      pastOf(
        shown,
        steps.map(({ event }) => event),
      ),
      nameOf,
    ),
  };
  return { explanation: { steps, forced, ...whole }, kept };
}

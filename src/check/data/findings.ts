import { indicesWhere, unique } from "../../core/arrays.js";
import { pastOf, type Run } from "../../core/run.js";
import { listed } from "../../core/wording.js";
import { essentialSteps, witnessSteps } from "../../explain/essential-path.js";
import { symptomOf, type ExplainOptions } from "../../explain/explain-fault.js";
import type { Explanation, NamedStep } from "../../explain/explanation.js";
import { locate, type Site } from "../../explain/locate.js";
import type { DataValue } from "../../formats/guards/read.js";
import { BLOCKED } from "../../net/coloured/coloured-net.js";
import { colouredRunOf } from "../../net/coloured/coloured-run.js";
import { ColouredSystem } from "../../net/coloured/coloured-system.js";
import { quotedTransitions, transitionName } from "../../net/names.js";
import { runOf, type NetRun } from "../../net/net-run.js";
import { isEnabled } from "../../net/structure.js";
import type { NetSpace } from "../../query/net-space.js";
import * as smt from "../../solver/smt-term.js";
import { describeMarking } from "../assumptions.js";
import { confirm } from "../confirm.js";
import { describeFault } from "../describe-fault.js";
import type { Finding } from "../finding.js";
import { tokensById } from "../findings.js";
import { forcingCommitments, type Commitment } from "./causes.js";
import type { DataFault } from "./survey.js";
import type { DataNet } from "./data-net.js";
import { confirmValues, inValuation, type Valuation, type ValuedRun } from "./valued-run.js";

/** Guards that a tool has discovered can fill pages. */
const LONGEST_GUARD = 120;

/** Replays the fault with its values, and explains it. */
export async function dataFinding(
  net: DataNet,
  space: NetSpace,
  found: DataFault,
  options: ExplainOptions,
): Promise<Finding> {
  const { fault, run, stopped = [], endsIn } = found;
  const control = runOf(net.structure, run.path);
  const last = run.valuations.at(-1)!;
  confirmValues(net, run);
  if (stopped.length > 0) await confirmStop(net, control, last);
  else if (endsIn === undefined) confirm(space, fault, control.marking);
  else if (inValuation(net, endsIn, last) !== smt.TRUE) throw new Error("The witness of a goal does not reach it.");

  const isLoop = fault.kind === "livelock";
  const looping = isLoop ? unique(run.path.slice(fault.loop)) : [];
  const waysOut = unique(looping.flatMap((step) => space.clusters[step])).filter((step) => !looping.includes(step));
  const barred = isLoop ? waysOut.filter((step) => net.guards[step].reads.length > 0) : stopped;
  const telling = unique(barred.flatMap((step) => net.guards[step].reads));
  const site = locate(space, fault, control);
  const when = telling.length === 0 ? "" : ` when ${listed(assignments(valuesOf(net, last, telling)))}`;
  const needs = barred.map((step) => `${quotedTransitions(net.structure, [step])} needs ${guardText(net, step)}`);
  const ids = barred.map((step) => net.structure.net.transitions[step].origin.id);
  let { message, elements } = describeFault(net.structure, fault, control, site);
  if (stopped.length > 0) {
    const places = indicesWhere(control.marking, (tokens) => tokens > 0);
    message = `The process is stuck with ${describeMarking(net.structure, control.marking)}`;
    elements = [...ids, ...places.map((place) => net.structure.net.places[place].origin.id)];
  }
  return {
    kind: fault.kind as Finding["kind"],
    message: needs.length === 0 ? message : `${message}${when}: ${listed(needs)}`,
    elements: unique([...elements, ...ids]),
    witness: control.events.map(({ origin }) => origin.id),
    written: run.path.map((step, event) => valuesOf(net, run.valuations[event + 1], net.guards[step].writes)),
    ...("loop" in fault && { loop: fault.loop }),
    marking: tokensById(net.structure.net, control.marking),
    values: valuesOf(net, last, [...last.keys()]),
    explanation: await explanationOf(net, space, found, site, telling, options),
  };
}

export function guardText({ guards }: DataNet, transition: number): string {
  const text = guards[transition].text?.replace(/\s+/g, " ") ?? "a value within the bounds";
  return text.length > LONGEST_GUARD ? `${text.slice(0, LONGEST_GUARD)}…` : text;
}

function assignments(values: Record<string, DataValue>): string[] {
  return Object.entries(values).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
}

function valuesOf({ regions }: DataNet, valuation: Valuation, variables: readonly number[]): Record<string, DataValue> {
  return Object.fromEntries(
    variables.map((at) => [regions.variables[at].name, regions.variables[at].show(valuation[at])]),
  );
}

/** It asks about the guards themselves, and so does not rest on the elimination of quantifiers. */
async function confirmStop(net: DataNet, { marking }: NetRun, valuation: Valuation): Promise<void> {
  const open = net.guards.filter((_, step) => isEnabled(net.structure.rules[step], marking));
  const canGoOn = smt.or(open.map(({ formula }) => inValuation(net, formula, valuation)));
  if (canGoOn !== smt.FALSE && (await net.regions.formulas.solver.satisfiable(canGoOn)) === "sat")
    throw new Error("The witness of a deadlock can go on.");
}

/** `telling` are the variables whose last values make the fault. */
async function explanationOf(
  net: DataNet,
  space: NetSpace,
  found: DataFault,
  site: Site,
  telling: readonly number[],
  { keep, full }: ExplainOptions,
): Promise<Explanation> {
  const { path, valuations } = found.run;
  const run = await causalRun(net, found.run);
  const writes = (event: number): readonly number[] => net.guards[path[event]].writes;
  const writers = telling.map((variable) => path.findLastIndex((_, event) => writes(event).includes(variable)));
  const lastWriter = Math.max(-1, ...writers);
  const origin = lastWriter >= 0 ? [lastWriter] : site.origin === undefined ? [] : [site.origin];
  const relevant = pastOf(run, [...site.anchors, ...origin, ...writers.filter((event) => event >= 0)]);

  const choices = new Map<readonly number[] | number, number>();
  run.events.forEach(({ action, alternatives }, event) => {
    if (alternatives.length > 0) choices.set(space.clusters[action], event);
    choices.set(action, event);
  });
  const candidates = [...choices].flatMap(([key, event]): Commitment[] =>
    typeof key === "number" ? writes(event).map((variable) => ({ event, variable })) : [{ event }],
  );
  const forcing = await forcingCommitments(net, space.clusters, found, candidates);
  const commitments =
    forcing ??
    candidates.filter(({ event, variable }) =>
      variable === undefined ? relevant[event] : writers[telling.indexOf(variable)] === event,
    );
  const cause = unique(commitments.map(({ event }) => event));
  const symptom = symptomOf(run, site.anchors, [...cause, ...origin]);
  const milestone = [...(site.milestones ?? []), ...indicesWhere(path, (step) => keep?.has(step) ?? false)];
  const nameOf = (action: number): string => transitionName(net.structure, action);
  const withValues = <Step extends NamedStep>(step: Step, event: number, variables = writes(event)): Step =>
    variables.length === 0 ? step : { ...step, values: valuesOf(net, valuations[event + 1], variables) };
  const steps = essentialSteps(run, { cause, origin, symptom, milestone }, nameOf).map(({ instead, ...step }) => {
    const own = commitments.filter(({ event }) => event === step.event).map(({ variable }) => variable);
    const isChoice = instead !== undefined && (own.length === 0 || own.includes(undefined));
    const variables = writes(step.event).filter((at) => own.includes(at) || (own.length === 0 && telling.includes(at)));
    return withValues(isChoice ? { ...step, instead } : step, step.event, variables);
  });
  if (!full) return { steps, forced: forcing !== undefined };
  const needed = pastOf(run, [...site.anchors, ...origin, ...cause, ...symptom]);
  const whole = witnessSteps(run, steps, needed, nameOf).map((step, event) => withValues(step, event));
  return { steps, forced: forcing !== undefined, run: whole };
}

/** The run as a partial order, in which a step follows the writers of what it reads. A colour is the writing step. */
async function causalRun(net: DataNet, { path, valuations }: ValuedRun): Promise<Run> {
  const { structure, guards, regions } = net;
  const enabling: smt.SmtTerm[] = [];
  const rivals = new Set(runOf(structure, path).events.flatMap(({ alternatives }) => alternatives));
  for (const rival of rivals) enabling[rival] = await regions.before(guards[rival]);
  const variables = regions.variables.map(({ name }) => ({ name, origin: { id: name } }));
  const inscriptions = guards.map(({ reads, writes }) => ({ action: undefined, reads, writes }));
  const written = path.map((step, event) => guards[step].writes.map(() => event + 1));
  const bindings = (step: number, moments: Int32Array): readonly number[][] => {
    const valuation = [...moments].map((moment, variable) => valuations[moment][variable]);
    return enabling[step] && inValuation(net, enabling[step], valuation) === smt.FALSE ? (BLOCKED as []) : written;
  };
  const initial = variables.map(() => 0);
  const system = new ColouredSystem({ skeleton: structure.net, variables, inscriptions }, { initial, bindings });
  const labels = path.map((step, event) => step + event * guards.length);
  return colouredRunOf(system, labels);
}

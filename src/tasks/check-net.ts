import { assumptions } from "../check/assumptions.js";
import { undecided, type Decision } from "../check/decision.js";
import { explainAll } from "../check/findings.js";
import { defaultProperty, PROPERTIES, type Property } from "../check/properties.js";
import type { CheckResult } from "../check/result.js";
import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import { didYouMean, InputError } from "../core/errors.js";
import { listed } from "../core/wording.js";
import type { ReadOptions } from "../formats/model.js";
import type { Formula } from "../logic/formula.js";
import type { Net } from "../net/net.js";
import { markSources } from "../net/workflow.js";
import { NetSpace } from "../query/net-space.js";
import { loadFormula, type FormulaOptions } from "./formula-input.js";
import { loadModel } from "./input.js";
import { runTask, sourceName, type BadInput, type Source, type TaskOptions } from "./task.js";

export interface CheckOptions extends TaskOptions, ReadOptions, FormulaOptions {
  /** By default `soundness` for a process, and `deadlock` for any other net. */
  readonly property?: Property;
  /** Ids or names of transitions and places to show in every essential path that passes them. */
  readonly keep?: readonly string[];
  /** Add every step of the witness to each explanation. */
  readonly full?: boolean;
  /** Start a net saved without tokens from its source places. Soundness always does. */
  readonly fromSource?: boolean;
  /** False turns every reduction off. */
  readonly reduce?: boolean;
}

/** Decides `question` of the net. `isChosen` is false if it is only the net's default property. */
export type Decider = (space: NetSpace, question: Property | Formula, isChosen: boolean) => Promise<Decision>;

/** Seconds. An unbounded net may have no end of states, so a check has a time limit unless told otherwise. */
export const DEFAULT_TIMEOUT = 60;

/** What `check` and `explain` share: reading the model and the question, and explaining what `decide` finds. */
export function checkWith(decide: Decider, source: Source, options: CheckOptions): Promise<CheckResult | BadInput> {
  return runTask(source, { ...options, timeout: options.timeout ?? DEFAULT_TIMEOUT }, async (budget) => {
    validate(options);
    const result = await withinBudget(() => checkModel(decide, source, options, budget));
    if (!(result instanceof OutOfBudget)) return result;
    const { stoppedBy, message } = result;
    const property = options.property ?? (options.formula === undefined ? "soundness" : "formula");
    return {
      model: sourceName(source),
      property,
      verdict: "unknown",
      stoppedBy,
      findings: [],
      notes: [message],
      stats: statsOf(0, budget),
    };
  });
}

function validate({ property, formula }: CheckOptions): void {
  if (property === undefined) return;
  if (formula !== undefined) throw new InputError("Give a property or a formula, not both.");
  if (!PROPERTIES.includes(property)) {
    const hint = didYouMean(property, PROPERTIES) || ` The properties are ${listed(PROPERTIES)}.`;
    throw new InputError(`The property "${property}" is not supported.${hint}`);
  }
}

async function checkModel(
  decide: Decider,
  source: Source,
  options: CheckOptions,
  budget: Budget,
): Promise<CheckResult> {
  const model = await loadModel(source, options, budget);
  const formula = await loadFormula(options, model.net);
  const saved = new NetSpace(model.net, budget, options.reduce);
  const question = formula?.parsed ?? options.property ?? defaultProperty(saved.structure);
  const property = typeof question === "string" ? question : undefined;
  const net = property === "soundness" || options.fromSource ? markSources(model.net) : model.net;
  const space = net === model.net ? saved : new NetSpace(net, budget, options.reduce);
  const keep = keptTransitions(net, options.keep ?? []);
  const isChosen = formula !== undefined || options.property !== undefined;

  const outcome = await withinBudget(() => decide(space, question, isChosen));
  const decision = outcome instanceof OutOfBudget ? undecided(outcome) : outcome;
  const { states } = space;
  const explained = await explainAll(space, decision, { keep, full: options.full });
  return {
    model: sourceName(source),
    property: property ?? "formula",
    ...(formula && { formula: formula.text }),
    verdict: decision.verdict,
    ...(decision.stopped && { stoppedBy: decision.stopped.stoppedBy }),
    net: { places: net.places.length, transitions: net.transitions.length, arcs: net.arcs.length },
    findings: explained.map(({ finding }) => finding),
    notes: [
      ...(decision.stopped ? [decision.stopped.message] : []),
      ...model.notes,
      ...assumptions(space.structure, property, isChosen, net !== model.net),
      ...(decision.mayHideFaults ? ["The search for further faults was cut short. Mend these and check again."] : []),
    ],
    stats: statsOf(states, budget),
  };
}

function statsOf(states: number, budget: Budget): CheckResult["stats"] {
  return { states, seconds: Number(budget.seconds.toFixed(4)) };
}

/** The transitions that the names stand for. A place stands for those that mark it. */
function keptTransitions(net: Net, names: readonly string[]): Set<number> {
  const kept = new Set<number>();
  for (const name of names) {
    const isMeant = ({ origin }: Net["transitions"][number]): boolean => origin.id === name || origin.name === name;
    const nodes = [...net.transitions, ...net.places];
    if (!nodes.some(isMeant)) {
      const known = nodes.flatMap(({ origin }) => [origin.id, origin.name ?? origin.id]);
      throw new InputError(`There is no transition or place "${name}" to keep.${didYouMean(name, known)}`, {
        element: name,
      });
    }
    net.transitions.forEach((transition, index) => isMeant(transition) && kept.add(index));
    for (const { kind, place, transition } of net.arcs)
      if (kind === "output" && isMeant(net.places[place])) kept.add(transition);
  }
  return kept;
}

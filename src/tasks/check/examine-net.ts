import { assumptions, fairnessNote } from "../../check/assumptions.js";
import { proofOf, undecided, type Decision } from "../../check/decision.js";
import { explainAll } from "../../check/findings.js";
import { defaultProperty, type Property } from "../../check/properties.js";
import { withRepairs } from "../../check/repairs.js";
import { OutOfBudget, withinBudget } from "../../core/budget.js";
import type { BpmnModel } from "../../formats/bpmn/read.js";
import type { Formula } from "../../logic/formula.js";
import { markSources } from "../../net/workflow.js";
import { NetSpace } from "../../query/net-space.js";
import type { CheckOptions, Examiner } from "./checking.js";
import { MORE_FAULTS, originsOf, sizeOf } from "./examination.js";
import { loadFormula } from "./formula-input.js";
import { keptTransitions } from "./kept.js";

/** Decides `question` of the net. `isChosen` is false if it is only the net's default property. */
export type Decider = (
  space: NetSpace,
  question: Property | Formula,
  isChosen: boolean,
  options: CheckOptions,
) => Promise<Decision>;

/** Puts the options' question to the model's net, and explains what `decide` finds. */
export function netExaminer(decide: Decider): Examiner {
  return async (model, options, budget) => {
    const formula = await loadFormula(options, model.net, budget);
    const saved = new NetSpace(model.net, budget, options.reduce);
    const question = formula?.parsed ?? options.property ?? defaultProperty(saved.structure);
    const property = typeof question === "string" ? question : undefined;
    const net = property === "soundness" || options.fromSource ? markSources(model.net) : model.net;
    const space = net === model.net ? saved : new NetSpace(net, budget, options.reduce);
    const keep = keptTransitions(net, options.keep);
    const isChosen = formula !== undefined || options.property !== undefined;

    if (budget.check()) await budget.breathe();
    const decided = await withinBudget(async () => {
      const ofNet = await decide(space, question, isChosen, options);
      if (!("bpmn" in model)) return ofNet;
      const { decisionOnModel } = await import("../../check/bpmn/certainty.js");
      return decisionOnModel((model as BpmnModel).translation, space, question, ofNet);
    });
    const decision = decided instanceof OutOfBudget ? undecided(decided) : decided;
    const { states } = space;
    const found = await explainAll(space, decision, { keep, full: options.full });
    const explained = property === "soundness" ? await withRepairs(space, decision, found, options.repairs) : found;
    const outcome = {
      property: property ?? "formula",
      ...(formula && { formula: formula.text }),
      verdict: decision.verdict,
      ...(decision.stopped && { stoppedBy: decision.stopped.stoppedBy }),
      net: sizeOf(net),
      ...(decision.proof && { proof: proofOf(decision.proof) }),
      findings: explained.map(({ finding }) => finding),
      notes: [
        ...(decision.stopped ? [decision.stopped.message] : []),
        ...(decision.notes ?? []),
        ...model.notes.filter((note) => note !== decision.stopped?.message),
        ...assumptions(space.structure, property, isChosen, net !== model.net),
        ...fairnessNote(space.structure, found),
        ...(decision.mayHideFaults || found.filter(({ fault }) => fault).length < decision.faults.length
          ? [MORE_FAULTS]
          : []),
      ],
    };
    return { outcome, states, origins: originsOf(net), subject: { kind: "net", net, explained } };
  };
}

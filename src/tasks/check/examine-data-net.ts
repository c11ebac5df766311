import { assumptions } from "../../check/assumptions.js";
import { DATA_PROPERTIES, decideWithData, type DataProperty } from "../../check/data/decide.js";
import { proofOf } from "../../check/decision.js";
import { InputError } from "../../core/errors.js";
import { readGuards } from "../../formats/guards/read.js";
import { DATA_IGNORED } from "../../formats/model.js";
import { asReachability } from "../../logic/reachability.js";
import { markSources } from "../../net/workflow.js";
import { NetSpace } from "../../query/net-space.js";
import type { Examiner } from "./checking.js";
import { MORE_FAULTS, originsOf, sizeOf } from "./examination.js";
import { keptTransitions } from "./kept.js";
import { loadFormula } from "./formula-input.js";

/** Checks a net whose transitions have guards. */
export const examineDataNet: Examiner = async (model, options, budget) => {
  const formula = await loadFormula(options, model.net, budget);
  const property = formula ? undefined : ((options.property ?? "soundness") as DataProperty);
  const question = formula ? asReachability(formula.parsed) : DATA_PROPERTIES.find((known) => known === property);
  if (question === undefined) {
    const asked = formula ? "A formula other than EF p or AG p" : `The property "${property}"`;
    throw new InputError(
      `${asked} is not supported for a net with guards. --ignore-data decides it on the tokens alone.`,
    );
  }
  const guards = readGuards(model.net, model.data!);
  const net = property === "soundness" || options.fromSource ? markSources(model.net) : model.net;
  const space = new NetSpace(net, budget, options.reduce);
  const keep = keptTransitions(net, options.keep ?? []);
  const { verdict, explained, states, gap } = await decideWithData(space, guards, question, {
    keep,
    full: options.full,
  });
  const outcome = {
    property: property ?? "formula",
    ...(formula && { formula: formula.text }),
    verdict,
    ...(verdict === "unknown" && { stoppedBy: gap!.stoppedBy }),
    net: sizeOf(net),
    ...(verdict !== "unknown" && explained.length === 0 && { proof: proofOf(["symbolic-states"]) }),
    findings: explained.map(({ finding }) => finding),
    notes: [
      ...(gap ? [verdict === "unknown" ? gap.message : MORE_FAULTS] : []),
      ...guards.notes,
      ...model.notes.filter((note) => !note.startsWith(DATA_IGNORED)),
      ...assumptions(space.structure, property, true, net !== model.net),
    ],
  };
  return { outcome, states, origins: originsOf(net), subject: { kind: "net", net, explained } };
};

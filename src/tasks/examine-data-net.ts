import { assumptions } from "../check/assumptions.js";
import { DATA_PROPERTIES, decideWithData, type DataProperty } from "../check/data/decide.js";
import { proofOf } from "../check/decision.js";
import { InputError } from "../core/errors.js";
import { listed } from "../core/wording.js";
import { readGuards } from "../formats/guards/read.js";
import { DATA_IGNORED } from "../formats/model.js";
import { markSources } from "../net/workflow.js";
import { NetSpace } from "../query/net-space.js";
import type { Examiner } from "./checking.js";
import { keptTransitions } from "./examine-net.js";

/** Checks a net whose transitions have guards. */
export const examineDataNet: Examiner = async (model, options, budget) => {
  const property = (options.property ?? "soundness") as DataProperty;
  if (options.formula !== undefined || !DATA_PROPERTIES.includes(property)) {
    const asked = options.formula === undefined ? `"${property}"` : "A formula";
    const known = listed(DATA_PROPERTIES);
    throw new InputError(
      `${asked} is not supported for a net with guards; ${known} are. --ignore-data decides it on the tokens alone.`,
    );
  }
  const guards = readGuards(model.net, model.data!);
  const net = property === "soundness" || options.fromSource ? markSources(model.net) : model.net;
  const space = new NetSpace(net, budget);
  const keep = keptTransitions(net, options.keep ?? []);
  const { verdict, explained, states, gap } = await decideWithData(space, guards, property, {
    keep,
    full: options.full,
  });
  const cutShort = "The search for further faults was cut short. Mend these and check again.";
  const outcome = {
    property,
    verdict,
    ...(verdict === "unknown" && { stoppedBy: gap!.stoppedBy }),
    net: { places: net.places.length, transitions: net.transitions.length, arcs: net.arcs.length },
    ...(verdict === "holds" && { proof: proofOf(["symbolic-states"]) }),
    findings: explained.map(({ finding }) => finding),
    notes: [
      ...(gap ? [verdict === "unknown" ? gap.message : cutShort] : []),
      ...guards.notes,
      ...model.notes.filter((note) => !note.startsWith(DATA_IGNORED)),
      ...assumptions(space.structure, property, true, net !== model.net),
    ],
  };
  return { outcome, states, net, explained };
};

import { displayName } from "../core/origin.js";
import { quoted } from "../core/wording.js";
import type { Predicate } from "../logic/formula.js";
import { satisfies } from "../net/predicate.js";
import { replay } from "../net/structure.js";
import type { DrawnNode } from "../net/symmetric/folding.js";
import type { NetSpace } from "../query/net-space.js";
import type { Decision } from "./decision.js";
import { decideReachability } from "./reachability.js";

/** A coloured net is safe if no place ever holds two tokens, whatever their colours. */
export async function decideColouredSafeness(space: NetSpace, places: readonly DrawnNode[]): Promise<Decision> {
  const operands = places.map(({ members }): Predicate => ({
    op: "atMost",
    sum: members.map((place) => ({ place, factor: -1 })),
    bound: -2,
  }));
  const decision = await decideReachability(space, { predicate: { op: "or", operands }, isWanted: false });
  if (decision.verdict !== "violated") return decision;
  const [{ path }] = decision.faults;
  const reached = replay(space.structure, space.initial, path)!;
  const overfull = operands.findIndex((predicate) => satisfies(space.structure, reached, predicate));
  const claim = `${quoted(displayName(places[overfull].origin))} holds more than one token`;
  return { verdict: "violated", faults: [{ kind: "goal", path, predicate: operands[overfull], claim }] };
}

import { drawnNodes, whollyDead } from "../net/symmetric/folding.js";
import type { NetSpace } from "../query/net-space.js";
import { quickStates } from "../query/reach.js";
import { findDeadTransitions } from "./dead-transitions.js";
import { proved, undecided, type Decision } from "./decision.js";

/** Every transition can fire at least once; a coloured one with any binding. */
export async function decideQuasiLiveness(space: NetSpace): Promise<Decision> {
  const drawn = drawnNodes(space.net, "transitions");
  const fired = new Uint8Array(space.net.transitions.length);
  const quick = await findDeadTransitions(space, fired, space.reduces ? Math.floor(quickStates(space) / 10) : Infinity);
  const dead = new Set(whollyDead(drawn, quick.dead));
  const open = drawn.filter((node) => !dead.has(node) && !node.members.some((member) => fired[member]));
  let { stopped } = quick;
  let proof = proved(["search"]);
  if (open.length > 0 && space.reduces) {
    const { findDeadGroups } = await import("./portfolio.js");
    const found = await findDeadGroups(
      space,
      open.map(({ members }) => members),
      dead.size > 0,
    );
    for (const group of found.dead) dead.add(open[group]);
    stopped = found.stopped;
    proof = proved(["search", ...found.methods]);
  }
  if (dead.size === 0) return open.length > 0 && stopped !== undefined ? undecided(stopped) : proof;
  const deadNodes = drawn.filter((node) => dead.has(node));
  return { verdict: "violated", faults: [], deadNodes, mayHideFaults: open.length > 0 && stopped !== undefined };
}

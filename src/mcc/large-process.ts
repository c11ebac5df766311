import { findDeadTransitions } from "../check/dead-transitions.js";
import { searchProof } from "../check/decision.js";
import { findFaultsQuickly } from "../check/find-faults.js";
import type { Concerns } from "../check/survey.js";
import type { Budget } from "../core/budget.js";
import type { Net } from "../net/net.js";
import { isUnfolded } from "../net/symmetric/folding.js";
import { NetSpace } from "../query/net-space.js";
import type { Answer } from "../query/portfolio/attempt.js";
import { quickStates } from "../query/reach.js";
import type { GlobalExamination } from "./examinations.js";

/** For each place, and for each transition. */
const MOST_ARCS_A_NODE = 6;

/** Whether the net is large and sparse, as a process is. The portfolio would ask of each node by itself. */
export function looksLikeALargeProcess(net: Net): boolean {
  const { places, transitions, arcs } = net;
  const isSparse = arcs.length <= MOST_ARCS_A_NODE * Math.min(places.length, transitions.length);
  return transitions.length >= NetSpace.leastLarge && isSparse && !isUnfolded(net);
}

/** The answer that the quick search of `check` gives, if it gives one. */
export async function answerQuickly(
  net: Net,
  examination: GlobalExamination,
  budget: Budget,
): Promise<Answer | undefined> {
  const value = await QUICK_ANSWERS[examination](new NetSpace(net, budget));
  return value === undefined ? undefined : { value, methods: searchProof(true) };
}

const QUICK_ANSWERS: Record<GlobalExamination, (space: NetSpace) => Promise<boolean | undefined>> = {
  ReachabilityDeadlock: (space) => hasVerdict(space, { deadEnds: true }, "violated"),
  OneSafe: (space) => hasVerdict(space, { overfills: true }, "holds"),
  Liveness: async (space) => ((await hasVerdict(space, { deadEnds: true }, "violated")) ? false : undefined),
  async QuasiLiveness(space) {
    const { dead, isComplete } = await firing(space);
    return dead.length > 0 ? false : isComplete || undefined;
  },
  async StableMarking(space) {
    const { rules, monotone } = space.structure;
    const { fired, isComplete } = await firing(space);
    const isStable = monotone.map(() => true);
    rules.forEach(({ changes }, step) => {
      for (const { place, resets } of fired[step] ? changes : []) if (!resets) isStable[place] = false;
    });
    if (!isStable.includes(true)) return false;
    return (isComplete && isStable.some((stable, place) => stable && monotone[place])) || undefined;
  },
};

async function hasVerdict(
  space: NetSpace,
  concerns: Concerns,
  wanted: "holds" | "violated",
): Promise<boolean | undefined> {
  const { verdict } = await findFaultsQuickly(space, concerns);
  return verdict === "unknown" ? undefined : verdict === wanted;
}

async function firing(space: NetSpace): Promise<{ fired: Uint8Array; dead: number[]; isComplete: boolean }> {
  const fired = new Uint8Array(space.net.transitions.length);
  return { fired, ...(await findDeadTransitions(space, fired, Math.floor(quickStates(space) / 10))) };
}

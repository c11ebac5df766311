import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import type { Fault } from "../explain/fault.js";
import { locate } from "../explain/locate.js";
import { isOrdinary } from "../net/clusters.js";
import { runOf } from "../net/net-run.js";
import type { Net } from "../net/net.js";
import { isUnfolded } from "../net/symmetric/folding.js";
import { NetSpace, type NetPlan, type NetSearch } from "../query/net-space.js";
import { statesOfAProcess } from "../query/reach.js";
import type { Decision } from "./decision.js";
import { keyOf } from "./find-faults.js";
import type { Explained } from "./findings.js";
import { decideProperty } from "./properties.js";
import { candidateRepairs } from "./repair-candidates.js";
import { applyEdits, type Repair } from "./repair-edits.js";

/**
 * The most faults that a net may have, checks for it, states a check and in all, and repairs a finding.
 * No clock, so results repeat.
 */
export const EFFORTS = {
  none: { faults: 0, checks: 0, states: 0, statesInAll: 0, repairs: 0 },
  quick: { faults: 1, checks: 1, states: 1_000, statesInAll: 1_000, repairs: 1 },
  normal: { faults: Infinity, checks: 12, states: 1_000, statesInAll: 600, repairs: 2 },
  full: { faults: Infinity, checks: 60, states: 20_000, statesInAll: Infinity, repairs: 2 },
};

export type RepairEffort = keyof typeof EFFORTS;
export const REPAIR_EFFORTS = Object.keys(EFFORTS) as RepairEffort[];

/** Nodes and arcs times checks. A larger net still gets a part of its checks, though each takes as long as the first. */
const MOST_WORK = 40_000;
const PART_FOR_A_LARGE_NET = 1 / 6;
/** Nodes and arcs times checks, for those. */
const MOST_WORK_IF_LARGE = 1_000_000;

/** Adds checked repairs to the findings of an unsound net, as far as the effort and the budget reach. */
export async function withRepairs(
  space: NetSpace,
  decision: Decision,
  explained: readonly Explained[],
  effortName: RepairEffort = "normal",
): Promise<readonly Explained[]> {
  const { net, structure, budget } = space;
  const effort = EFFORTS[effortName];
  if (
    decision.faults.length === 0 ||
    decision.faults.length > effort.faults ||
    !isOrdinary(structure) ||
    !isAsDrawn(net)
  )
    return explained;
  const size = net.places.length + net.transitions.length + net.arcs.length;
  // Its plain runs alone take more states than a check of a small net may.
  const isLarge = statesOfAProcess(space) > 4 * effort.states || size > MOST_WORK / 4;
  let checksLeft = Math.floor(
    isLarge
      ? Math.min(effort.checks * PART_FOR_A_LARGE_NET, MOST_WORK_IF_LARGE / size)
      : Math.min(effort.checks, MOST_WORK / size),
  );
  let statesLeft = isLarge ? Infinity : effort.statesInAll;
  const states = effort.states + (isLarge ? 2 * statesOfAProcess(space) : 0);
  const wanted = isLarge ? 1 : effort.repairs;

  const repairsOf = async (fault: Fault): Promise<Repair[]> => {
    const repairs: Repair[] = [];
    const run = runOf(structure, fault.path);
    for (const { description, edits } of candidateRepairs(structure, fault, run, locate(space, fault, run))) {
      const edited = new BoundedSpace(applyEdits(net, edits), budget, states);
      const after = await withinBudget(() => decideProperty(edited, "soundness"));
      if (!(after instanceof OutOfBudget) && removes(fault, decision, after))
        repairs.push({ description, sound: after.verdict === "holds", edits });
      statesLeft -= edited.states;
      checksLeft = statesLeft > 0 ? checksLeft - 1 : 0;
      if (checksLeft === 0 || repairs.filter(({ sound }) => sound).length === wanted || budget.secondsLeft < 0) break;
    }
    return repairs.sort((left, right) => Number(right.sound) - Number(left.sound)).slice(0, effort.repairs);
  };
  const result: Explained[] = [];
  for (const one of explained) {
    const repairs =
      one.fault !== undefined && checksLeft > 0 && budget.secondsLeft > 0 ? await repairsOf(one.fault) : [];
    result.push(repairs.length === 0 ? one : { ...one, finding: { ...one.finding, repairs } });
  }
  return result;
}

/** An edit means something to the user only if the nodes are those of the file, and not a translation's. */
function isAsDrawn(net: Net): boolean {
  return (
    !isUnfolded(net) &&
    [net.places, net.transitions].every((nodes) => nodes.every(({ id, origin }) => id === origin.id))
  );
}

/** The check came to its end, and found nothing but other faults that were there before. */
function removes(fault: Fault, before: Decision, after: Decision): boolean {
  if (after.verdict === "unknown" || after.mayHideFaults) return false;
  const others = new Set(before.faults.filter((other) => other !== fault).map(keyOf));
  const wasDead = new Set(before.deadTransitions);
  return (
    after.faults.every((left) => others.has(keyOf(left))) &&
    (after.deadTransitions ?? []).every((dead) => wasDead.has(dead))
  );
}

/** A net whose searches together may visit only so many states. */
class BoundedSpace extends NetSpace {
  constructor(
    net: Net,
    budget: Budget,
    private readonly mostStates: number,
  ) {
    super(net, budget);
  }

  override search(plan: NetPlan): NetSearch {
    const { exploration, run } = super.search(plan);
    return {
      exploration,
      run: async (limit = Infinity) => {
        const room = exploration.visited + this.mostStates - this.states;
        const outcome = await run(Math.min(limit, room));
        if (outcome === "paused" && room < limit) throw new OutOfBudget("bound");
        return outcome;
      },
    };
  }
}

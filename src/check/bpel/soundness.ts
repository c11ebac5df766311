import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import type { Origin } from "../../core/origin.js";
import type { Verdict } from "../../core/verdict.js";
import type { ExplainOptions } from "../../explain/explain-fault.js";
import type { BpelModel } from "../../formats/bpel/model.js";
import { controlNet, type ControlNet } from "../../process/bpel/control.js";
import { cited } from "./describe.js";
import { findFaults, neverStarting } from "./find-faults.js";
import { explainFaults, type BpelFinding } from "./findings.js";
import { BpelSpace } from "./space.js";

/** The share of the time for the search, so that what it has found can still be explained. */
const SEARCH_SHARE = 0.7;

export interface BpelVerdict {
  readonly verdict: Verdict;
  readonly findings: readonly BpelFinding[];
  readonly states: number;
  /** Why the search is not complete. */
  readonly stopped?: OutOfBudget;
}

export interface BpelCheckOptions extends ExplainOptions {
  readonly reduce?: boolean;
  /** Look only for deadlocks. */
  readonly deadlocksOnly?: boolean;
}

/** Whether every instance can end, with each fault caught and each request answered, and every activity can run. */
export async function decideBpel(model: BpelModel, options: BpelCheckOptions, budget: Budget): Promise<BpelVerdict> {
  const spaceOf = (control: ControlNet, own = budget): BpelSpace =>
    budget.interruptibly(() => new BpelSpace(control, own, options.reduce));
  const searched = spaceOf(model.control, budget.slice(budget.secondsLeft * SEARCH_SHARE));
  const found = await findFaults(model, searched);
  let { stopped } = found;
  let { states } = searched;
  const faults = found.faults.filter(({ kind }) => kind === "deadlock" || !options.deadlocksOnly);
  const space = faults.length === 0 ? searched : new BpelSpace(model.control, budget, options.reduce);
  const findings = await explainFaults(space, faults, (origin) => model.bpel.origins.get(origin.id) ?? origin, options);

  if (!stopped && found.idle.length > 0 && !options.deadlocksOnly) {
    // A handler may be there for faults of the data, which the search has left out.
    const dead = await withinBudget(async () => {
      const failing = spaceOf(controlNet(model.bpel, budget, true));
      return neverStarting(failing, found.idle).finally(() => (states += failing.states));
    });
    if (dead instanceof OutOfBudget) stopped = dead;
    else for (const origin of outermost(model, dead)) findings.push(deadFinding(origin));
  }
  return { verdict: findings.length > 0 ? "violated" : stopped ? "unknown" : "holds", findings, states, stopped };
}

function outermost({ bpel }: BpelModel, activities: readonly Origin[]): Origin[] {
  const among = new Set<Origin | undefined>(activities);
  return bpel.activities.flatMap(({ origin, parent }) => (among.has(origin) && !among.has(parent) ? origin : []));
}

function deadFinding(origin: Origin): BpelFinding {
  const message = `${cited(origin)} can never run`;
  return { finding: { kind: "dead-transition", message, elements: [origin.id] }, origins: [origin], witness: [] };
}

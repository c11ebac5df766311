import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import type { Origin } from "../../core/origin.js";
import type { Verdict } from "../../core/verdict.js";
import type { ExplainOptions } from "../../explain/explain-fault.js";
import type { BpelModel } from "../../formats/bpel/model.js";
import { controlNet } from "../../process/bpel/control.js";
import { cited } from "./describe.js";
import { explainFaults, type BpelFinding } from "./findings.js";
import { BpelSpace } from "./space.js";
import { survey } from "./survey.js";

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
  const searched = new BpelSpace(model.control, budget.slice(budget.secondsLeft * SEARCH_SHARE), options.reduce);
  const surveyed = await survey(searched);
  let { stopped } = surveyed;
  let { states } = searched;
  const faults = surveyed.faults.filter(({ kind }) => kind === "deadlock" || !options.deadlocksOnly);
  const space = faults.length === 0 ? searched : new BpelSpace(model.control, budget, options.reduce);
  const findings = await explainFaults(space, faults, (origin) => model.bpel.origins.get(origin.id) ?? origin, options);

  const idle = model.bpel.activities.filter(({ origin }) => !surveyed.started.has(origin));
  if (!stopped && idle.length > 0 && !options.deadlocksOnly) {
    // A handler may be there for faults of the data, which the search has left out.
    const wider = await withinBudget(async () => {
      const failing = new BpelSpace(controlNet(model.bpel, budget, true), budget, options.reduce);
      const result = await survey(
        failing,
        idle.map(({ origin }) => origin),
      );
      states += failing.states;
      if (result.stopped) throw result.stopped;
      return result.started;
    });
    if (wider instanceof OutOfBudget) stopped = wider;
    else {
      const dead = new Set<Origin | undefined>(idle.flatMap(({ origin }) => (wider.has(origin) ? [] : origin)));
      for (const { origin, parent } of idle) {
        if (!dead.has(origin) || dead.has(parent)) continue;
        const finding = {
          kind: "dead-transition",
          message: `${cited(origin)} can never run`,
          elements: [origin.id],
        } as const;
        findings.push({ finding, origins: [origin], witness: [] });
      }
    }
  }
  return { verdict: findings.length > 0 ? "violated" : stopped ? "unknown" : "holds", findings, states, stopped };
}

import type { BpelFinding } from "../../check/bpel/findings.js";
import type { BpmnExplained } from "../../check/bpmn/findings.js";
import type { Explained } from "../../check/findings.js";
import type { CheckResult } from "../../check/result.js";
import type { Origin } from "../../core/origin.js";
import type { BpelModel } from "../../formats/bpel/model.js";
import type { BpmnModel } from "../../formats/bpmn/read.js";
import type { Net } from "../../net/net.js";

/** What checking a model gave. */
export interface Examination {
  readonly outcome: Omit<CheckResult, "model" | "stats">;
  readonly states: number;
  /** They include the elements that the findings mention. */
  readonly origins: Iterable<Origin>;
  /** Missing if the budget ended first. */
  readonly subject?: Subject;
}

/** What a report draws, and the findings in its terms. */
export type Subject =
  | { readonly kind: "net"; readonly net: Net; readonly explained: readonly Explained[] }
  | { readonly kind: "bpmn"; readonly model: BpmnModel; readonly explained: readonly BpmnExplained[] }
  | { readonly kind: "bpel"; readonly model: BpelModel; readonly explained: readonly BpelFinding[] };

export const MORE_FAULTS = "The search for further faults was cut short. Mend these and check again.";

export function sizeOf({ places, transitions, arcs }: Net): NonNullable<CheckResult["net"]> {
  return { places: places.length, transitions: transitions.length, arcs: arcs.length };
}

export function* originsOf({ places, transitions }: Net): Generator<Origin> {
  for (const nodes of [transitions, places]) for (const { origin } of nodes) yield origin;
}

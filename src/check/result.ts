import type { Locations } from "../core/locations.js";
import type { StoppedBy, Verdict } from "../core/verdict.js";
import type { Method } from "../query/portfolio/attempt.js";
import type { Finding } from "./finding.js";
import type { Repair } from "./repair-edits.js";

/** Each is null if it was not decided. */
export interface BpmnProperties {
  /** No sequence flow ever holds two tokens. */
  readonly safe: boolean | null;
  /** From every reachable state, one without tokens can be reached. */
  readonly optionToComplete: boolean | null;
  /** No end event fires twice in one instance of its process or sub-process. */
  readonly properCompletion: boolean | null;
  /** Every activity runs in some run. */
  readonly noDeadActivities: boolean | null;
}

/** The repaired model that was written on request. */
export interface Fixed {
  readonly file: string;
  readonly sound: boolean;
  /** In the order in which they were made. */
  readonly repairs: readonly Repair[];
}

export interface CheckResult {
  readonly model: string;
  /** A property's name, `formula`, or `witness` for a path that was explained against neither. */
  readonly property: string;
  readonly formula?: string;
  readonly verdict: Verdict;
  readonly stoppedBy?: StoppedBy;
  /** Missing if the budget ended while the model was read. */
  readonly net?: { readonly places: number; readonly transitions: number; readonly arcs: number };
  /** For BPMN. Messages that a run can leave unreceived, by the ids of their flows, break none of the properties. */
  readonly properties?: BpmnProperties;
  readonly messagesInTransit?: readonly string[];
  readonly fix?: Fixed;
  readonly findings: readonly Finding[];
  /** Where the elements of the findings, and the steps of their essential paths, stand in the file. */
  readonly locations?: Locations;
  /** What established a verdict that has no witness: the methods' names, and a sentence. */
  readonly proof?: { readonly methods: readonly Method[]; readonly message: string };
  /** What was assumed, and what was left undone. */
  readonly notes: readonly string[];
  /** The page that was written on request. */
  readonly report?: string;
  readonly stats: { readonly states: number; readonly seconds: number };
}

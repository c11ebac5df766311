import type { StoppedBy } from "../core/verdict.js";

interface StatesRun {
  readonly model: string;
  /** Sentences on what was assumed. */
  readonly notes: readonly string[];
  /** `states` is the number of markings stored. */
  readonly stats: { readonly states: number; readonly seconds: number };
}

/** The figures are decimal strings, or "+inf" for an unbounded net. */
export interface StatesCounted extends StatesRun {
  readonly states: string;
  /** Firings: two transitions between the same markings are two edges. */
  readonly edges: string;
  readonly maxTokenInPlace: string;
  readonly maxTokenPerMarking: string;
  /** Markings that enable nothing, proper ends among them. Absent for an unbounded net. */
  readonly deadMarkings?: string;
  /** For an unbounded net, the ids of some places that grow without limit. */
  readonly unboundedPlaces?: readonly string[];
}

export interface StatesUnknown extends StatesRun {
  readonly verdict: "unknown";
  readonly stoppedBy: StoppedBy;
  readonly message: string;
}

export type StatesResult = StatesCounted | StatesUnknown;

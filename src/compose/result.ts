import type { ElementLocation, Locations } from "../core/locations.js";
import type { StoppedBy, Verdict } from "../core/verdict.js";
import type { Explanation } from "../explain/explanation.js";
import type { Compatibility } from "./compatibility.js";
import type { Warning } from "./composition.js";
import type { FaultKind } from "./fault-kind.js";

/** A step of a run as a sequence chart shows it. Steps that only route tokens are left out. */
export interface ChartStep {
  /** Its index in the witness. */
  readonly event: number;
  readonly party: string;
  readonly name: string;
  readonly kind: "send" | "receive" | "delay" | "mark" | "step";
  readonly line?: number;
  /** Seconds since the start, in a composition with timers. */
  readonly time?: number;
  /** For a send or a receive: the message with its values, the other party, and what the queue then holds. */
  readonly message?: string;
  readonly partner?: string;
  readonly queue?: QueueContent;
  /** For a receive, the event that sent the message. */
  readonly sentAt?: number;
  /** The variables that it sets, where something is known of their values. */
  readonly values?: Readonly<Record<string, string>>;
}

export interface QueueContent {
  readonly name: string;
  /** The first to be read comes first. */
  readonly messages: readonly string[];
}

/** A run that shows something, in the shape of `check`'s findings. */
export interface ComposeFinding {
  readonly kind: FaultKind | "goal";
  readonly message: string;
  /** The property that it violates or shows. */
  readonly property?: string;
  /** The ids involved. The first is where it shows. */
  readonly elements: readonly string[];
  readonly witness: readonly string[];
  /** For an infinite witness, the index at which its cycle starts. */
  readonly loop?: number;
  readonly marking: Readonly<Record<string, number>>;
  /** The queues that are not empty at its end. */
  readonly queues: readonly QueueContent[];
  /** What the parties are kept from doing at its end. */
  readonly blocked: readonly { readonly party: string; readonly name: string }[];
  readonly chart: readonly ChartStep[];
  readonly explanation: Explanation;
  /** It takes a branch that the data may rule out. */
  readonly unconfirmed?: true;
  /** If only some implementations of the services allow this run: the assumption that rules it out. */
  readonly needs?: string;
}

export interface CommunicationResult {
  /** A model's name, or the queue file's. */
  readonly model: string;
  readonly bound?: number;
  /** Null where the search does not tell. */
  readonly adequate: boolean | null;
  readonly bounded: boolean | null;
  /** If it is not adequate: a run after which the most general model can do more. */
  readonly missed?: ComposeFinding;
  /** If it was chosen: the simpler models, each with a run that it misses if one was found. */
  readonly rejected?: readonly { readonly model: string; readonly missed?: ComposeFinding }[];
}

export interface PropertyResult {
  readonly verdict: Verdict;
  readonly stoppedBy?: StoppedBy;
  /** For `unknown`, the assumption that would settle it. */
  readonly needs?: string;
  /** Why it is unknown, or why no run shows a possibility. */
  readonly message?: string;
  readonly witness?: ComposeFinding;
  /** Where the property is stated. */
  readonly location?: ElementLocation;
}

/** Seconds. Both are null if the second event never follows the first, and missing if the budget ended first. */
export interface MeasureResult {
  readonly min?: number | null;
  /** Null if there is no greatest time. */
  readonly max?: number | null;
  readonly stoppedBy?: StoppedBy;
  readonly message?: string;
  readonly minWitness?: ComposeFinding;
  readonly maxWitness?: ComposeFinding;
}

export interface Analysis {
  readonly verdict: Verdict;
  readonly stoppedBy?: StoppedBy;
  readonly parties: readonly string[];
  /** Missing if the budget ended while the files were read. */
  readonly communication?: CommunicationResult;
  /** Given for `pairwise` queues with a bound. */
  readonly compatibility?: Compatibility;
  /** Where the elements of the findings, and the steps of their essential paths, stand in the files. */
  readonly locations?: Locations;
  /** The faults of the composition, then the runs that violate assertions. */
  readonly findings: readonly ComposeFinding[];
  /** The search for faults has covered every run. */
  readonly complete?: boolean;
  readonly properties: Readonly<Record<string, PropertyResult>>;
  readonly measures: Readonly<Record<string, MeasureResult>>;
  readonly warnings: readonly Warning[];
  /** What was assumed, and what was left undone. */
  readonly notes: readonly string[];
}

export interface ComposeResult extends Analysis {
  /** The first input. */
  readonly model: string;
  /** The page that was written on request. */
  readonly report?: string;
  readonly stats: { readonly states: number; readonly seconds: number };
}

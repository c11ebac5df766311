import type { Value } from "../core/trace.js";
import type { StoppedBy, Verdict } from "../core/verdict.js";
import type { Conflict } from "../explain/causality/conflicts.js";
import type { Race } from "../explain/causality/races.js";
import type { EssentialStep } from "../explain/explanation.js";

/** What came of one step of a scenario. It is empty for a wait, a one-way message or a request that got no answer. */
export interface StepOutcome {
  readonly reply?: Value;
  /** The fault's local name. */
  readonly fault?: string;
  readonly faultData?: Value;
  /** The instance ended by `exit` before it replied. */
  readonly exit?: true;
}

/** One entry for each step of a BPEL scenario, one for a `.proc` process, or the lines of an Orc program. */
export type Outcome = readonly StepOutcome[] | readonly string[];

export function isPrinted(outcome: Outcome): outcome is readonly string[] {
  return typeof outcome[0] !== "object";
}

/** The same for equal outcomes. Lines that differ only in their order are equal. */
export function outcomeKey(outcome: Outcome): string {
  return JSON.stringify(isPrinted(outcome) ? outcome.toSorted() : outcome);
}

export interface Ending {
  /** What an Orc program printed and published, or what a process said to the outside. */
  readonly lines: readonly string[];
  readonly outcome: Outcome;
}

export interface ReportedEvent {
  /** Its index in `events`. */
  readonly id: number;
  readonly label: string;
  /** The events whose results it used directly. */
  readonly causes: readonly number[];
  /** Events that it did not need, but that could not have come after it. */
  readonly weakCauses: readonly number[];
  /** The uses of the same resource that this schedule put before it. Another schedule need not. */
  readonly follows?: readonly number[];
  /** Its id and line in the source; a step of the scenario has neither. */
  readonly element?: string;
  readonly line?: number;
  /** Virtual milliseconds since the start. */
  readonly time: number;
  /** For BPEL, the instance in the order of their starts, from 1. */
  readonly instance?: number;
}

/** A race of a run whose events are not listed. */
export interface RaceElsewhere {
  readonly resource: string;
  readonly accesses: readonly { readonly label: string; readonly line?: number }[];
}

export interface ReportedRace extends Race, RaceElsewhere {
  /** Null if the other order was not replayed to its end. */
  readonly changesOutcome: boolean | null;
  /** It takes a delay if the accesses lie at different times, so that only a slow step can swap them. */
  readonly otherOrder?: Ending & { readonly takesDelay: boolean };
}

/** The root causes of an event. */
export interface Why {
  readonly event: number;
  readonly label: string;
  /** The essential path. A step's `event` is an id. */
  readonly steps: readonly EssentialStep[];
  /** The races that touch its past, by index in `races`. */
  readonly races: readonly number[];
  /** All its causes, direct or not. */
  readonly past: readonly number[];
}

export interface RunResult extends Ending {
  readonly model: string;
  /** Absent if the budget ended before the program was read. */
  readonly language?: "orc" | "bpel" | "proc";
  readonly events: readonly ReportedEvent[];
  readonly races: readonly ReportedRace[];
  readonly why?: Why;
  /** With `all`: the distinct outcomes of every schedule, where their runs part, and the races that only other runs have. */
  readonly outcomes?: readonly Outcome[];
  readonly conflicts?: readonly Conflict[];
  readonly racesElsewhere?: readonly RaceElsewhere[];
  /** `unknown` if the run, or the search of all schedules, was cut short. The others are given only with `races`. */
  readonly verdict?: Verdict;
  readonly stoppedBy?: StoppedBy;
  readonly notes: readonly string[];
  readonly stats: { readonly states: number; readonly seconds: number };
}

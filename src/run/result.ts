import type { Value } from "../core/trace.js";
import type { StoppedBy } from "../core/verdict.js";

/** What came of one step of a scenario. It is empty for a wait, a one-way message or a request that got no answer. */
export interface StepOutcome {
  readonly reply?: Value;
  /** The fault's local name. */
  readonly fault?: string;
  readonly faultData?: Value;
  /** The instance ended by `exit` before it replied. */
  readonly exit?: true;
}

export interface ReportedEvent {
  /** Its index in `events`. */
  readonly id: number;
  readonly label: string;
  /** The events whose results it used directly. */
  readonly causes: readonly number[];
  /** Events that it did not need, but that could not have come after it. */
  readonly weakCauses: readonly number[];
  /** Its id and line in the source; a step of the scenario has neither. */
  readonly element?: string;
  readonly line?: number;
  /** Virtual milliseconds since the start. */
  readonly time: number;
  /** For BPEL, the instance in the order of their starts, from 1. */
  readonly instance?: number;
}

export interface RunResult {
  readonly model: string;
  /** What the process said to the outside, one message a line. */
  readonly lines: readonly string[];
  readonly events: readonly ReportedEvent[];
  /** Of this run, one entry for each step. A `.proc` process has one entry. */
  readonly outcome: readonly StepOutcome[];
  /** With `all`, the distinct outcomes of every schedule. */
  readonly outcomes?: readonly (readonly StepOutcome[])[];
  /** Given only if the run, or the search of all schedules, was cut short. */
  readonly verdict?: "unknown";
  readonly stoppedBy?: StoppedBy;
  readonly notes: readonly string[];
  readonly stats: { readonly states: number; readonly seconds: number };
}

import type { Origin } from "./origin.js";

/** One occurrence of a step. Events name each other by their index in the run. */
export interface RunEvent {
  /** What fired, in the model's own numbering, such as a transition's index. */
  readonly action: number;
  readonly origin: Origin;
  /** The events whose results it used directly. */
  readonly causes: readonly number[];
  /** Events that it did not need, but that could not have come after it. */
  readonly weakCauses: readonly number[];
  /** The actions that could have happened in its place. A step with none is obvious, any other is a decision. */
  readonly alternatives: readonly number[];
}

/** A partially ordered run. Its events stand in an order that can happen, so causes come first. */
export interface Run {
  readonly events: readonly RunEvent[];
}

/** The events that must come directly before this one. */
export function predecessors(event: RunEvent): readonly number[] {
  return event.weakCauses.length === 0 ? event.causes : [...event.causes, ...event.weakCauses];
}

/** Flags the given events and all that must come before them. */
export function pastOf(run: Run, events: Iterable<number>): Uint8Array {
  const past = new Uint8Array(run.events.length);
  for (const event of events) past[event] = 1;
  for (let event = past.length - 1; event >= 0; event--) {
    if (past[event]) for (const earlier of predecessors(run.events[event])) past[earlier] = 1;
  }
  return past;
}

import type { Run, RunEvent } from "./run.js";

/** A variable or reference that parallel branches may share. Two accesses concern the same if it is one object. */
export interface Shared {
  readonly name: string;
  /** What it is an element of, such as an array. Its elements' races are reported as one. */
  readonly whole?: Shared;
}

export interface Access {
  readonly resource: Shared;
  readonly writes: boolean;
  /** A write that gives the first value, or a read that would wait for one. Two such synchronise, and do not race. */
  readonly isHandover?: boolean;
}

/** An event of a program that was run, in whatever language. */
export interface TrackedEvent extends RunEvent {
  readonly label: string;
  /** Virtual milliseconds since the start. */
  readonly time: number;
  /** Names what it did, alike in every run of the program. */
  readonly step: number;
  /** Events of two runs with one slot are the same event, or in conflict. */
  readonly slot: number;
  readonly accesses: readonly Access[];
  /** Those of its causes that only the state of a resource passed on. Another schedule may give it others. */
  readonly sources: readonly number[];
  /** The uses of the same resource that the schedule put before it, although it did not need them. */
  readonly follows: readonly number[];
  /** What it added to the output. */
  readonly says?: string;
  /** Bookkeeping, such as a step inside a library function. Explanations and pictures pass over it. */
  readonly isMinor: boolean;
  /** What was passed over or cut off by it, in words. */
  readonly instead?: readonly string[];
  readonly instance?: number;
}

/** A run whose events say what they did to shared resources. */
export interface History extends Run {
  readonly events: readonly TrackedEvent[];
}

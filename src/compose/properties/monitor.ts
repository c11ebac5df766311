/** A deterministic reader of runs, for what LTL cannot say. Its states are numbers; `holds` tells the current atoms. */
export interface Monitor {
  readonly start: number;
  /** Whether a run that ends in the current state has the property. */
  accepts(state: number, holds: Atoms): boolean;
  /** Defined once no continuation can change the answer. */
  settled(state: number): boolean | undefined;
  /** Its state for what comes after the current one, `elapsed` units of time later. */
  next(state: number, holds: Atoms, elapsed: 0 | 1): number;
  /** For a monitor that can leave the counting of time to the clocks. */
  readonly alarms?: Alarms;
}

export interface Alarms {
  /** The same state with a timer in place of each time that it counts. Throws `TooManyAlarms`. */
  set(state: number): number;
  /** Its timers, in rising order. */
  in(state: number): readonly number[];
  /** The same state at the moment when the timer rings. */
  rung(state: number, timer: number): number;
}

/** The monitor needs a timer for every moment of some stretch, and must count ticks instead. */
export class TooManyAlarms extends Error {}

export type Atoms = (atom: number) => boolean;

/** A deterministic reader of runs, for what LTL cannot say. Its states are numbers; `holds` tells the current atoms. */
export interface Monitor {
  readonly start: number;
  /** Whether a run that ends in the current state has the property. */
  accepts(state: number, holds: Atoms): boolean;
  /** Defined once no continuation can change the answer. */
  settled(state: number): boolean | undefined;
  /** Its state for what comes after the current one, `elapsed` units of time later. */
  next(state: number, holds: Atoms, elapsed: 0 | 1): number;
}

export type Atoms = (atom: number) => boolean;

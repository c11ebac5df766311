import type { Origin, Point } from "../core/origin.js";

/** Counts are doubles, which are exact up to here. A reader refuses more, and a search stops there. */
export const MAX_TOKENS = Number.MAX_SAFE_INTEGER;

export interface NetNode {
  /** Unique among the places, or among the transitions. */
  readonly id: string;
  readonly origin: Origin;
}

export interface Place extends NetNode {
  readonly tokens: number;
  /** A transition cannot fire if it would leave more tokens here. */
  readonly capacity?: number;
  /** It is a queue, so a second token is no fault. A survey does not go on from a state with more tokens than this. */
  readonly room?: number;
}

export interface Transition extends NetNode {
  /** It only routes tokens, and stands for no activity. */
  readonly silent?: boolean;
  /** For LTL, only the runs that are fair to it count. */
  readonly fairness?: "weak" | "strong";
}

/**
 * Firing takes the inputs, empties the reset places, then puts the outputs.
 * An inhibitor arc blocks while its place holds `weight` tokens or more. Parallel inputs or outputs add up.
 */
export interface Arc {
  readonly kind: "input" | "output" | "inhibitor" | "reset";
  /** Indices into the net. */
  readonly place: number;
  readonly transition: number;
  readonly weight: number;
  /** Where the modeller bent it, from its source to its target. */
  readonly bends?: readonly Point[];
}

/** Tokens per place, by index. */
export type Marking = Float64Array;

/** A place/transition net, as plain immutable data. */
export interface Net {
  readonly name?: string;
  readonly places: readonly Place[];
  readonly transitions: readonly Transition[];
  readonly arcs: readonly Arc[];
  /** The markings that the file declares as proper ends; none if it declares none. */
  readonly finalMarkings: readonly Marking[];
}

export function initialMarking(net: Net): Marking {
  const marking = new Float64Array(net.places.length);
  net.places.forEach((place, index) => (marking[index] = place.tokens));
  return marking;
}

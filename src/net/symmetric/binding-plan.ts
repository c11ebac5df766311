import { indicesWhere } from "../../core/arrays.js";
import type { ColourSet, PartIndex } from "./colour-set.js";
import { pins } from "./guards.js";
import { type Binding, type Constant, type Scalar, type Slot, valueOf } from "./terms.js";

/** A token that a transition needs under every binding, so that the colours of its place can give slots theirs. */
export interface Pattern {
  readonly set: ColourSet;
  readonly parts: readonly (Constant | Slot)[];
}

/** Goes through the colours that fit a pattern, given its parts at the positions of `index`. */
export interface Match {
  readonly pattern: number;
  readonly index: PartIndex;
  /** The other positions. */
  readonly open: readonly number[];
  readonly fills: readonly number[];
}

/** Goes through the colours that the guard allows one slot. */
export interface Choice {
  readonly pattern?: undefined;
  readonly fills: readonly [number];
}

export type Step = Match | Choice;

/**
 * An order in which to fill all slots, starting from the pattern `first`: then whatever only tests, what the guard
 * pins, the pattern with most parts known, and last the slots that no pattern has.
 */
export function planBinding(patterns: readonly Pattern[], guard: Scalar, slots: number, first?: number): Step[] {
  const binding: Binding = new Float64Array(slots).fill(NaN);
  const waiting = new Set(patterns.keys());
  const steps: Step[] = [];
  const positions = (pattern: number, isOpen: boolean): number[] =>
    indicesWhere(patterns[pattern].parts, (part) => Number.isNaN(valueOf(part, binding)) === isOpen);
  const take = (step: Step): void => {
    steps.push(step);
    for (const slot of step.fills) binding[slot] = 0;
  };
  const match = (pattern: number): void => {
    const { set, parts } = patterns[pattern];
    const open = positions(pattern, true);
    const fills = open.map((position) => (parts[position] as Slot).slot);
    waiting.delete(pattern);
    take({ pattern, index: set.index(positions(pattern, false)), open, fills });
  };
  const knownSlots = (pattern: number): number =>
    positions(pattern, false).filter((position) => patterns[pattern].parts[position].op === "slot").length;

  if (first !== undefined) match(first);
  for (;;) {
    for (const pattern of waiting) if (positions(pattern, true).length === 0) match(pattern);
    const open = indicesWhere(binding, Number.isNaN);
    if (open.length === 0) return steps;
    const pinned = open.find((slot) => pins(guard, binding, slot));
    if (pinned !== undefined || waiting.size === 0) take({ fills: [pinned ?? open[0]] });
    else match([...waiting].reduce((best, pattern) => (knownSlots(pattern) > knownSlots(best) ? pattern : best)));
  }
}

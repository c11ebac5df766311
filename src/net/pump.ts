import type { Structure } from "./structure.js";

/** The end of a firing sequence, from index `loop` on, can be repeated for ever and adds tokens to `places`. */
export interface Pump {
  readonly loop: number;
  readonly places: readonly number[];
}

/**
 * The shortest end of a firing sequence that leaves a strictly larger marking, which proves the net unbounded.
 * It counts only if it resets nothing and no inhibitor arc, reset arc or capacity concerns a place that grows.
 */
export function findPump(structure: Structure, path: ArrayLike<number>): Pump | undefined {
  const gains = new Map<number, number>();
  let spoiling = 0;
  let growing = 0;
  const tally = (place: number, gain: number, sign: number): void => {
    if (gain > 0 && structure.monotone[place]) growing += sign;
    else if (gain !== 0) spoiling += sign;
  };
  for (let loop = path.length - 1; loop >= 0; loop--) {
    for (const { place, tokens, resets } of structure.rules[path[loop]].changes) {
      if (resets) return undefined;
      const gain = gains.get(place) ?? 0;
      tally(place, gain, -1);
      tally(place, gain + tokens, 1);
      gains.set(place, gain + tokens);
    }
    if (spoiling === 0 && growing > 0) {
      const places = [...gains.keys()].filter((place) => gains.get(place)! > 0);
      return { loop, places: places.sort((left, right) => left - right) };
    }
  }
  return undefined;
}

/** Whether some transition leaves more tokens than it takes. If none does, the net is bounded. */
export function canGrow({ rules }: Structure): boolean {
  return rules.some(({ changes }) => changes.reduce((gain, { tokens }) => gain + tokens, 0) > 0);
}

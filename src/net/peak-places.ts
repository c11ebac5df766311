import type { Structure } from "./structure.js";

/**
 * Flags enough places to tell whether the net is safe, and whether it is bounded. The tokens of any other place can
 * all move on to a flagged one, by steps that need nothing else. So mostly the inputs of joins are left, and the ends.
 */
export function peakPlaces({ net, rules, consumers, producers }: Structure): Uint8Array {
  const isSingle = (place: number): boolean => net.places[place].room === undefined;
  const movesFreely = rules.map(
    ({ inputs, outputs, limits, changes }) =>
      inputs.length === 1 &&
      inputs[0].tokens === 1 &&
      limits.length === 0 &&
      !changes.some(({ resets }) => resets) &&
      outputs.some(({ place }) => isSingle(place)),
  );
  const flags = new Uint8Array(consumers.length).fill(1);
  const queue = [...flags.keys()].filter((place) => !consumers[place].some((step) => movesFreely[step]));
  const isReached = new Uint8Array(consumers.length);
  for (const place of queue) isReached[place] = 1;
  for (const place of queue) {
    for (const step of isSingle(place) ? producers[place] : []) {
      const from = movesFreely[step] ? rules[step].inputs[0].place : place;
      if (isReached[from]) continue;
      isReached[from] = 1;
      flags[from] = 0;
      queue.push(from);
    }
  }
  return flags;
}

import type { Selector } from "./exploration.js";

/**
 * Tries the stubborn set of the lowest enabled group before a search for a small one. Where groups are numbered
 * branch by branch, and a join blames its first unfinished branch, that takes one branch after the other.
 */
export function earliestFirst(containing: (seed: number) => Selector, smallest: Selector): Selector {
  return (enabled, count) => {
    if (count === 1) return 1;
    const own = enabled.slice(0, count);
    const size = containing(own.reduce((least, group) => Math.min(least, group)))(own, count);
    const other = size <= 2 ? size : smallest(enabled, count);
    if (other < size) return other;
    enabled.set(own.subarray(0, size));
    return size;
  };
}

/** A set of events, as one event or the union of two sets. Uniting takes constant time, however large they are. */
export type Causes = number | Union;

class Union {
  constructor(
    readonly left: Causes,
    readonly right: Causes,
  ) {}
}

export const NO_CAUSE = -1;

/** Unions that are no deeper are taken apart without a table of the parts that they share. */
const SHALLOW = 5;

export function united(a: Causes, b: Causes): Causes {
  return a === NO_CAUSE || a === b ? b : b === NO_CAUSE ? a : new Union(a, b);
}

/** Its events, each once, in the order in which they happened. */
export function eventsOf(causes: Causes): number[] {
  if (typeof causes === "number") return causes === NO_CAUSE ? [] : [causes];
  const few: number[] = [];
  if (insertAll(causes, few, SHALLOW)) return few;
  const parts = new Set<Causes>([causes]);
  const events: number[] = [];
  for (const part of parts) {
    if (typeof part === "number") events.push(part);
    else parts.add(part.left).add(part.right);
  }
  return events.sort((x, y) => x - y);
}

/** False if it has given up at this depth. */
function insertAll(causes: Causes, sorted: number[], depth: number): boolean {
  if (typeof causes !== "number")
    return depth > 0 && insertAll(causes.left, sorted, depth - 1) && insertAll(causes.right, sorted, depth - 1);
  if (sorted.includes(causes)) return true;
  let at = sorted.length;
  for (; at > 0 && sorted[at - 1] > causes; at--) sorted[at] = sorted[at - 1];
  sorted[at] = causes;
  return true;
}

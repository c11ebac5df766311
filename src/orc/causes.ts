/** A set of events, as one event or the union of two sets. Uniting takes constant time, however large they are. */
export type Causes = number | readonly [Causes, Causes];

export const NO_CAUSE = -1;

export function united(a: Causes, b: Causes): Causes {
  return a === NO_CAUSE || a === b ? b : b === NO_CAUSE ? a : [a, b];
}

/** Its events, each once, in the order in which they happened. */
export function eventsOf(causes: Causes): number[] {
  if (typeof causes === "number") return causes === NO_CAUSE ? [] : [causes];
  const a = causes[0];
  const b = causes[1];
  if (typeof a === "number" && typeof b === "number") return a < b ? [a, b] : [b, a];
  if (typeof a !== "number" && typeof b === "number" && typeof a[0] === "number" && typeof a[1] === "number") {
    const pair = eventsOf(a);
    return pair.includes(b)
      ? pair
      : b < pair[0]
        ? [b, pair[0], pair[1]]
        : b < pair[1]
          ? [pair[0], b, pair[1]]
          : [pair[0], pair[1], b];
  }
  const parts = new Set<Causes>([causes]);
  const events: number[] = [];
  for (const part of parts) {
    if (typeof part === "number") events.push(part);
    else parts.add(part[0]).add(part[1]);
  }
  return events.sort((x, y) => x - y);
}

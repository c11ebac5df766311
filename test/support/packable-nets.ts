import fc from "fast-check";
import type { Net } from "../../src/net/net.js";
import { netOf, randomNets } from "./nets.js";
import { plainSearch } from "./plain-search.js";

/** The nets side by side, each with its counts scaled, which gives several words, wide fields and concurrency. */
export function sideBySide(parts: [Net, number][]): Net {
  const whole = { places: [] as any[], transitions: [] as any[], arcs: [] as any[], finalMarkings: [] };
  for (const [{ places, transitions, arcs }, scale] of parts) {
    for (const { kind, place, transition, weight } of arcs) {
      const at = { place: place + whole.places.length, transition: transition + whole.transitions.length };
      whole.arcs.push({ kind, weight: weight * scale, ...at });
    }
    for (const place of places) {
      whole.places.push({ ...place, tokens: place.tokens * scale, capacity: place.capacity && place.capacity * scale });
    }
    whole.transitions.push(...transitions);
  }
  return whole;
}

/** One token on a ring, whose places can share a field, with steps that also read and write other places. */
const rings = fc
  .array(fc.constantFrom(["", ""], ["", ""], ["a", "b"], ["b", "a"], ["a", "a"], ["!b", ""], ["~c", "c*3"]), {
    minLength: 4,
    maxLength: 12,
  })
  .map((steps) =>
    netOf({ r0: 1, a: 1 }, ...steps.map(([from, to], at) => `t: r${at} ${from} -> r${(at + 1) % steps.length} ${to}`)),
  );

/** One token that walks a random graph, and works on counters as it goes. */
export const programs = fc
  .array(
    fc.tuple(
      fc.nat(7),
      fc.nat(7),
      fc.constantFrom(["", ""], ["a", "b"], ["b", "a"], ["a", "c*2"], ["c", ""], ["!c*5", "c"], ["!a", ""], ["~c", ""]),
    ),
    { minLength: 6, maxLength: 12 },
  )
  .map((steps) =>
    netOf(
      { r0: 1, a: 3 },
      ...steps.map(([jump, target, [from, to]], at) => {
        const [source, next] = at < 6 ? [at, at + 1] : [jump, target];
        return `t: r${source} ${from} -> r${next} ${to}`;
      }),
    ),
  );

const parts = fc.tuple(
  fc.oneof(
    rings,
    programs,
    randomNets().filter((net) => plainSearch(net, 40) !== undefined),
  ),
  fc.constantFrom(1, 1, 3, 200, 70_001),
);

/** Nets that use all that packing has: several words, shared and wide fields, widening, twins and detours. */
export const packableNets = fc.array(parts, { minLength: 1, maxLength: 7, size: "max" }).map(sideBySide);

/** Independent switches, which have 2 ** count markings. */
export function switches(count: number, ...lines: string[]): Net {
  const names = Array.from({ length: count }, (_, index) => `s${index}`);
  return netOf(
    Object.fromEntries(names.map((name) => [name, 1])),
    ...names.flatMap((name) => [`on${name}: ${name} -> ${name}on`, `off${name}: ${name}on -> ${name}`]),
    ...lines,
  );
}

/** What a count must find, if the net has at most `limit` markings. */
export function plainFigures(net: Net, limit: number) {
  const states = plainSearch(net, limit);
  return (
    states && {
      states: states.length,
      edges: states.flatMap(({ edges }) => edges).length,
      deadMarkings: states.filter(({ edges }) => edges.length === 0).length,
      mostInPlace: Math.max(...states.map(({ marking }) => Math.max(...marking))),
      mostPerMarking: Math.max(...states.map(({ marking }) => marking.reduce((sum, tokens) => sum + tokens))),
    }
  );
}

import fc from "fast-check";
import type { Arc, Net } from "../../src/net/net.js";

/**
 * A net from lines such as `ship: packed paid*2 !stop ~queue -> done`, where `!` inhibits and `~` resets.
 * Places are numbered as they first appear, those of `tokens` first.
 */
export function netOf(tokens: Record<string, number>, ...lines: (string | readonly string[])[]): Net {
  const ids = new Map(Object.keys(tokens).map((id, place) => [id, place]));
  const arcs: Arc[] = [];
  const transitions = lines.flat().map((line, transition) => {
    const [id, inputs, outputs] = line.split(/:|->/);
    for (const [side, text] of Object.entries({ input: inputs, output: outputs })) {
      for (const [, sign, name, weight] of text.matchAll(/([!~]?)(\w+)(?:\*(\d+))?/g)) {
        if (!ids.has(name)) ids.set(name, ids.size);
        const kind = ({ "!": "inhibitor", "~": "reset" }[sign] ?? side) as Arc["kind"];
        arcs.push({ kind, place: ids.get(name)!, transition, weight: Number(weight ?? 1) });
      }
    }
    return { id, origin: { id } };
  });
  const places = [...ids.keys()].map((id) => ({ id, origin: { id }, tokens: tokens[id] ?? 0 }));
  return { places, transitions, arcs, finalMarkings: [] };
}

/** Small nets of any shape, with weights and, if `extended`, inhibitor arcs, reset arcs and capacities. */
export function randomNets(extended = true): fc.Arbitrary<Net> {
  return fc.integer({ min: 2, max: 8 }).chain((placeCount) => {
    const ends = (kind: Arc["kind"], lengths: number[]) =>
      fc.constantFrom(...lengths).chain((length) => {
        const end = fc.record({
          kind: fc.constant(kind),
          place: fc.nat(placeCount - 1),
          weight: fc.constantFrom(1, 1, 1, 1, 2),
        });
        return fc.array(end, { minLength: length, maxLength: length });
      });
    const rare = extended ? [0, 0, 0, 0, 0, 0, 1] : [0];
    const rule = fc.tuple(
      ends("input", [1, 1, 1, 2, 2]),
      ends("output", [1, 1, 1, 0, 2]),
      ends("inhibitor", rare),
      ends("reset", rare),
    );
    const place = fc.record({ tokens: fc.constantFrom(0, 0, 1, 1, 2), limited: fc.constantFrom(...rare) });
    return fc
      .tuple(
        fc.array(place, { minLength: placeCount, maxLength: placeCount }),
        fc.array(rule, { minLength: 1, maxLength: 9, size: "max" }),
      )
      .map(([places, rules]) => ({
        places: places.map(({ tokens, limited }, index) => ({
          id: `p${index}`,
          origin: { id: `p${index}` },
          tokens,
          ...(limited ? { capacity: 2 } : {}),
        })),
        transitions: rules.map((_, index) => ({ id: `t${index}`, origin: { id: `t${index}` } })),
        arcs: rules.flatMap((arcs, transition) => arcs.flat().map((arc) => ({ ...arc, transition }))),
        finalMarkings: [],
      }));
  });
}

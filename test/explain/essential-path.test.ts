import fc from "fast-check";
import { expect, test } from "vitest";
import { directPredecessors } from "../../src/explain/essential-path.js";

test("direct predecessors are those of the transitive reduction", () => {
  const event = fc.record({ back: fc.array(fc.nat(9), { maxLength: 3 }), isKept: fc.boolean() });
  const property = fc.property(fc.array(event, { maxLength: 60, size: "max" }), (drawn) => {
    const events = drawn.map(({ back }, action) => {
      const causes = [...new Set(back.map((steps) => action - 1 - steps))].filter((cause) => cause >= 0);
      return { action, origin: { id: "" }, causes, weakCauses: [], alternatives: [] };
    });
    const past: Set<number>[] = [];
    for (const { causes } of events) past.push(new Set(causes.flatMap((cause) => [cause, ...past[cause]])));
    const kept = [...drawn.keys()].filter((index) => drawn[index].isKept);
    const direct = kept.map((later) => {
      const before = kept.filter((earlier) => past[later].has(earlier));
      return before.filter((one) => !before.some((other) => past[other].has(one))).map((one) => kept.indexOf(one));
    });
    expect(directPredecessors({ events }, kept)).toEqual(direct);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

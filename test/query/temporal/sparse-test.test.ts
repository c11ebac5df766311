import fc from "fast-check";
import { expect, it } from "vitest";
import { holdAtLeast, holdAtMost, joined, negated } from "../../../src/logic/condition.js";
import { MarkingSystem } from "../../../src/net/marking-system.js";
import { compile } from "../../../src/net/structure.js";
import { sparseTest } from "../../../src/query/temporal/sparse-test.js";
import { plainHolds } from "../../support/conditions.js";
import { netOf } from "../../support/nets.js";

it("tests wide conditions as the definition does", () => {
  const net = netOf(Object.fromEntries(Array.from({ length: 40 }, (_, place) => [`p${place}`, 0])), "t: p0 -> p1");
  const conjunct = fc
    .tuple(fc.nat(39), fc.nat(39), fc.nat(39))
    .map(([a, b, c]) =>
      joined("and", [
        a < 38 ? holdAtLeast([a], 1) : holdAtLeast([a, c], 2),
        holdAtLeast([b, 0], 1),
        holdAtMost([c], 0),
      ]),
    );
  const markings = fc.array(fc.constantFrom(0, 0, 0, 0, 0, 1, 2), { minLength: 40, maxLength: 40 });
  const property = fc.property(fc.array(conjunct, { minLength: 15, maxLength: 25 }), markings, (parts, marking) => {
    const system = new MarkingSystem(compile(net), new Float64Array(40));
    const wide = joined("or", parts);
    system.load(Float64Array.from(marking));
    for (const condition of [wide, negated(wide)])
      expect(sparseTest(system, condition)()).toBe(plainHolds(net, marking, condition));
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});

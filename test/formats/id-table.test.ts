import fc from "fast-check";
import { expect, test } from "vitest";
import { IdTable } from "../../src/formats/id-table.js";

test("numbers ids as a Map would", () => {
  const ids = fc.oneof(fc.string({ unit: "binary" }), fc.nat(300).map(String), fc.constantFrom("", "__proto__"));
  fc.assert(
    fc.property(fc.array(ids, { maxLength: 500, size: "max" }), (all) => {
      const [table, map] = [new IdTable(), new Map<string, number>()];
      for (const id of all) {
        expect(table.find(id)).toBe(map.get(id) ?? -1);
        if (!map.has(id)) map.set(id, map.size);
        expect(table.add(id)).toBe(map.get(id));
      }
      expect(table.ids).toEqual([...map.keys()]);
    }),
    { seed: 1, numRuns: 30 },
  );
});

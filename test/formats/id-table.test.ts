import fc from "fast-check";
import { expect, test } from "vitest";
import { IdTable } from "../../src/formats/id-table.js";

test("numbers ids as a Map would, when they are few and when they are many", () => {
  const ids = fc.oneof(fc.string({ unit: "binary" }), fc.nat(30_000).map(String), fc.constantFrom("", "__proto__"));
  const [table, map] = [new IdTable(), new Map<string, number>()];
  const wrong = fc.sample(ids, { seed: 1, numRuns: 40_000 }).filter((id) => {
    const isFound = table.find(id) === (map.get(id) ?? -1);
    if (!map.has(id)) map.set(id, map.size);
    return table.add(id) !== map.get(id) || !isFound;
  });
  expect(wrong).toEqual([]);
  expect(table.ids).toEqual([...map.keys()]);
  expect(map.size).toBeGreaterThan(16_000);
});

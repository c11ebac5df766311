import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { HittingSets, minimalSolutions } from "../../src/logic/hitting-sets.js";

const ELEMENTS = [0, 1, 2, 3, 4, 5, 6];
const subsets = [...Array(128).keys()].map((mask) => ELEMENTS.filter((element) => (mask >> element) & 1));
const meets = (first: readonly number[], second: readonly number[]) =>
  first.some((element) => second.includes(element));
const minimal = (passes: (set: number[]) => boolean) =>
  subsets.filter((set) => passes(set) && set.every((element) => !passes(set.filter((other) => other !== element))));
const texts = (sets: readonly (readonly number[])[]) => sets.map(String).sort();

test("finds the minimal hitting sets and the minimal conflicts from padded ones", async () => {
  const property = fc.asyncProperty(
    fc.array(fc.subarray(ELEMENTS), { maxLength: 6 }),
    fc.subarray(ELEMENTS),
    fc.nat(7),
    async (conflicts, padding, maxSize) => {
      const family = new HittingSets(new Budget(), maxSize);
      const refute = async (candidate: readonly number[]) => {
        const missed = conflicts.find((conflict) => !meets(conflict, candidate));
        return (
          missed &&
          ELEMENTS.filter((one) => missed.includes(one) || (padding.includes(one) && !candidate.includes(one)))
        );
      };
      const found = [];
      for await (const set of minimalSolutions(family, refute)) found.push(set);
      const expected = minimal((set) => conflicts.every((conflict) => meets(conflict, set)));
      expect(texts(found)).toEqual(texts(expected.filter(({ length }) => length <= maxSize)));
      if (family.truncated) return;
      expect(found).toHaveLength(expected.length);
      expect(texts(family.conflicts)).toEqual(
        texts(minimal((set) => expected.every((solution) => meets(solution, set)))),
      );
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

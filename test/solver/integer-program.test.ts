import fc from "fast-check";
import { expect, test } from "vitest";
import { atMost, distance, holdAtMost, joined, type Condition } from "../../src/logic/condition.js";
import { IntegerProgram } from "../../src/solver/integer-program.js";

const SIZE = 4;
const MOST = 3;
const variables = [...Array(SIZE).keys()];
const points = Array.from({ length: (MOST + 1) ** SIZE }, (_, code) =>
  variables.map((variable) => Math.floor(code / (MOST + 1) ** variable) % (MOST + 1)),
);

const comparison = fc
  .tuple(
    fc.array(fc.integer({ min: -4, max: 4 }), { minLength: SIZE, maxLength: SIZE }),
    fc.integer({ min: -7, max: 4 }),
  )
  .map(([factors, bound]): Condition =>
    atMost(
      factors.map((factor, place) => ({ place, factor })),
      bound,
    ),
  );
const all = (part: fc.Arbitrary<Condition>, op: "and" | "or", maxLength: number) =>
  fc.array(part, { minLength: 1, maxLength, size: "max" }).map((parts) => joined(op, parts));

test("one program answers many questions as trying every point does", () => {
  const program = new IntegerProgram(SIZE);
  for (const variable of variables) program.free(variable);
  const box = variables.map((variable) => holdAtMost([variable], MOST));
  let infeasible = 0;
  for (const question of fc.sample(all(all(all(comparison, "and", 2), "or", 3), "and", 6), {
    seed: 1,
    numRuns: 120,
    unbiased: true,
  })) {
    const turns = program.solve(joined("and", [...box, question]), () => undefined);
    let step = turns.next();
    while (!step.done) step = turns.next();
    if (points.some((point) => distance(question, point) === 0))
      expect(distance(question, step.value as Float64Array)).toBe(0);
    else expect(step.value).toBe("infeasible");
    if (step.value === "infeasible") infeasible++;
  }
  expect(infeasible).toBeGreaterThan(10);
});

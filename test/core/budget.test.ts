import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { Budget, OutOfBudget, withinBudget } from "../../src/core/budget.js";
import { InputError } from "../../src/core/errors.js";
import { memoryWatch } from "../../src/core/memory-watch.js";
import { runTask } from "../../src/tasks/task.js";

const MIB = 2 ** 20;

/** Allocates `count` MiB, and says how far that got. */
function allocating(memory: number, count: number, make: () => unknown, keep: boolean) {
  return runTask("test", { memory }, async (budget) => {
    const kept: unknown[] = [];
    const stop = await withinBudget(async () => {
      for (let made = 0; made < count; made++) {
        kept[keep ? made : made % 8] = make();
        if (budget.check()) await budget.breathe();
      }
    });
    return { stoppedBy: stop?.stoppedBy, kept: kept.length };
  });
}

const objects = () => new Array(MIB / 8).fill(0);
const typedArray = () => new Uint8Array(MIB).fill(1);

describe.each([objects, typedArray])("memory that nothing accounts for, held in %o", (make) => {
  it("ends the work near the limit", async () => {
    const { stoppedBy, kept } = await allocating(64, 1000, make, true);
    expect(stoppedBy).toBe("memory");
    expect(kept).toBeGreaterThan(40);
    expect(kept).toBeLessThan(300);
  });

  it("does not count once it is garbage", async () => {
    expect(await allocating(16, 400, make, false)).toEqual({ stoppedBy: undefined, kept: 8 });
  });
});

it("lets tasks that run together have all their allowances", async () => {
  const results = await Promise.all([1, 2, 3].map(() => allocating(60, 50, typedArray, true)));
  expect(results.map(({ stoppedBy }) => stoppedBy)).toEqual([undefined, undefined, undefined]);
});

it("stops before Node's heap is full", () => {
  const program = `
    import { Budget, withinBudget } from "./src/core/budget.ts";
    const budget = new Budget(), kept = [];
    const stop = await withinBudget(async () => { for (;;) { kept.push(new Array(100).fill(0)); budget.check(); } });
    console.log(stop.message);`;
  const options = ["--max-old-space-size=200", "--import=tsx", "--input-type=module", "--eval", program];
  expect(spawnSync(process.execPath, options, { encoding: "utf8" }).stdout).toContain("--max-old-space-size");
});

it("takes a string that is too long for want of memory", async () => {
  expect(await withinBudget(async () => "x".repeat(2 ** 30))).toMatchObject({ stoppedBy: "memory" });
});

describe("interruptible work", () => {
  it("is stopped in a regular expression and in a wait", () => {
    const endless = [
      () => /^(a+)+$/.test(`${"a".repeat(60)}b`),
      () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
    ];
    for (const work of endless) expect(() => new Budget({ timeout: 0.05 }).interruptibly(work)).toThrow(OutOfBudget);
  });

  it("passes on its result and its errors", () => {
    const budget = new Budget({ timeout: 60 });
    expect(budget.interruptibly(() => budget.interruptibly(() => 7))).toBe(7);
    const failing = () => {
      throw new InputError("bad");
    };
    expect(() => budget.interruptibly(failing)).toThrow(InputError);
  });
});

it("counts what work keeps from one task to the next", async () => {
  const kept: unknown[] = [];
  async function* rounds() {
    for (let round = 0; round < 20; round++) {
      yield runTask("test", { memory: 64 }, (budget) =>
        withinBudget(async () => {
          for (let made = 0; made < 20; made++) kept.push(typedArray());
          await new Promise((resolve) => setTimeout(resolve, 12));
          budget.check();
        }),
      );
    }
  }
  for await (const stop of memoryWatch.across(64 * MIB, rounds())) if (stop !== undefined) break;
  expect(kept.length).toBeGreaterThan(64);
  expect(kept.length).toBeLessThan(200);
});

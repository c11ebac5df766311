import { expect, test } from "vitest";
import { Budget, OutOfBudget } from "../../../src/core/budget.js";
import { Scheduler } from "../../../src/query/portfolio/scheduler.js";

async function* endless() {
  for (;;) yield;
}

async function* lasting(turns: number) {
  for (let turn = 0; turn < turns; turn++) yield;
  return turns;
}

test("an endless job holds up no other, and is dropped once it is not wanted", async () => {
  const scheduler = new Scheduler(new Budget({ timeout: 30 }));
  const results: number[] = [];
  scheduler.add({ start: endless, share: 10, isWanted: () => results.length < 2 });
  for (const turns of [20_000, 1]) {
    scheduler.add({ start: () => lasting(turns), isWanted: () => true, onResult: (result) => results.push(result) });
  }
  await scheduler.run();
  expect(results.toSorted()).toEqual([1, 20_000]);
});

test("a job that runs out of memory ends alone, and the time ends all", async () => {
  const scheduler = new Scheduler(new Budget({ timeout: 0.3, memory: 10_000 }));
  scheduler.add({
    async *start(budget) {
      yield budget.afford(2 ** 40);
    },
    isWanted: () => true,
  });
  scheduler.add({ start: endless, isWanted: () => true });
  await expect(scheduler.run()).rejects.toEqual(new OutOfBudget("time"));
  expect(scheduler.stopped?.stoppedBy).toBe("memory");
});

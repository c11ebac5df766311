import { expect, test } from "vitest";
import { Pace } from "../../../src/tasks/jobs/pace.js";

/** The pace after 100 jobs, with these milliseconds in each and after each. */
async function paceOf(inside: number, outside: number): Promise<Pace> {
  let time = 0;
  const pace = new Pace(() => time);
  for (let job = 0; job < 100; job++) {
    await pace.timed(async () => (time += inside));
    time += outside;
  }
  return pace;
}

test("threads are started for the work that is left, but for no more than its jobs", async () => {
  expect((await paceOf(2, 0)).threadsPaidFor(100, false, 0)).toBe(0);
  expect((await paceOf(2, 0)).threadsPaidFor(900, false, 0)).toBe(4);
  expect((await paceOf(5000, 0)).threadsPaidFor(3, false, 0)).toBe(3);
  expect((await paceOf(5, 0)).threadsPaidFor(16, true, 0)).toBe(1);
});

test("no thread is started where reading and printing set the pace", async () => {
  expect((await paceOf(20, 20)).threadsPaidFor(900, true, 0)).toBe(0);
});

test("quick jobs get a long backlog, and slow ones a short one", async () => {
  expect([(await paceOf(1, 0)).backlog(0), (await paceOf(500, 0)).backlog(0)]).toEqual([64, 2]);
});

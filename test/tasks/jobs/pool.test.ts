import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { collected } from "../../../src/core/arrays.js";
import { sharesOf } from "../../../src/tasks/jobs/shares.js";
import { startWhynet, timeless } from "../../support/background.js";
import { builtLibrary, failingChain } from "../../support/campaigns.js";
import { scratchFolder } from "../../support/cli.js";

const net = readFileSync("nets/order.pnml", "utf8");

/** So many models that a further thread is ready while this one, with `mishaps`, still dawdles over them. */
function slowModels(name: (index: number) => string = () => "slow"): string {
  const names = Array.from({ length: 30 }, (_, index) => `${index + 10}-${name(index)}.pnml`);
  return scratchFolder(Object.fromEntries(names.map((each, index) => [each, index === 25 ? "<pnml>" : net])));
}

/** Counts the threads that this process starts during the test. */
function threadCounter(): { started: number } {
  const counter = { started: 0 };
  const count = () => counter.started++;
  process.on("worker", count);
  onTestFinished(() => void process.off("worker", count));
  return counter;
}

test("the shares of all threads fit the memory, and a small memory is not split", () => {
  expect(sharesOf(200, 8)).toEqual({ count: 1, share: 200 });
  expect(sharesOf(1000, 2)).toEqual({ count: 2, share: 452 });
  const { count, share } = sharesOf(1000, 64);
  expect([count, count * share < 1000]).toEqual([4, true]);
});

describe.skipIf(availableParallelism() < 2)("on two threads", () => {
  test("a folder gives the results and the report of one thread", async () => {
    const folder = slowModels();
    const run = async (threads: string) => {
      const cwd = scratchFolder();
      const args = ["check", folder, "--json", "--report", "out", "--threads", threads];
      const { status, results } = await startWhynet(args, { cwd, mishaps: threads === "2" }).ended;
      const pages = readdirSync(join(cwd, "out")).sort();
      return { status, results: timeless(results), pages, index: readFileSync(join(cwd, "out/index.html"), "utf8") };
    };
    expect(await run("2")).toEqual(await run("1"));
  });

  test("a log gives the cases of one thread, through the library", async () => {
    const { diagnose } = await builtLibrary();
    const { process, log } = failingChain(300, 300);
    const inputs = [
      { name: "p.proc", content: process },
      { name: "p.csv", content: log },
    ] as const;
    const threads = threadCounter();
    const one = await diagnose(...inputs, { threads: 1 });
    expect([one.length, threads.started]).toEqual([300, 0]);
    expect(timeless(await diagnose(...inputs, { threads: 2 }))).toEqual(timeless(one));
    expect(threads.started).toBe(1);
  });

  test("a log's timeout ends it with one undecided result", async () => {
    const { diagnose } = await builtLibrary();
    const { process, log } = failingChain(400, 500);
    const results = await diagnose(
      { name: "p.proc", content: process },
      { name: "p.csv", content: log },
      { timeout: 2 },
    );
    expect(results.at(-1)).toMatchObject({ verdict: "unknown", stoppedBy: "time" });
    expect(results.slice(0, -1).map((result) => result.case)).toEqual(results.slice(0, -1).map((_, id) => String(id)));
  });

  test.each([
    ["hangs", "1", "time"],
    ["swells", "50", "memory"],
  ])("a thread that %s is ended, and the other inputs are done", async (mishap, timeout, stoppedBy) => {
    const folder = slowModels((index) => (index < 4 ? "slow" : `slow-${mishap}`));
    const { results, stderr } = await startWhynet(["check", folder, "--json", "--timeout", timeout], { mishaps: true })
      .ended;
    const undecided = results.filter(({ verdict }) => verdict === "unknown");
    expect(stderr).toContain("mishap");
    expect(undecided).toMatchObject(Array(stderr.match(/mishap/g)!.length).fill({ stoppedBy }));
    expect(results.map(({ model }) => model)).toEqual(
      readdirSync(folder)
        .sort()
        .map((name) => join(folder, name)),
    );
  });

  test("the input of a thread that breaks down is done again", async () => {
    const folder = slowModels(() => "slow-exits");
    const { results, stderr } = await startWhynet(["check", folder, "--json"], { mishaps: true }).ended;
    expect(stderr).toContain("mishap");
    expect(results.filter(({ verdict }) => verdict === "violated")).toHaveLength(29);
  });

  test("a reader that has enough, or a signal, ends the work", async () => {
    const { diagnoseCases, checkAll } = await builtLibrary();
    const { process, log } = failingChain(300, 1000);
    const threads = threadCounter();
    let taken = 0;
    for await (const _ of diagnoseCases({ name: "p.proc", content: process }, { name: "p.csv", content: log })) {
      if (++taken > 20 && threads.started > 0) break;
    }
    expect(taken).toBeLessThan(1000);
    const results = await collected(checkAll(["nets/order.pnml", "nets/claim.pnml"], { signal: AbortSignal.abort() }));
    expect(results).toMatchObject([{ stoppedBy: "signal" }, { stoppedBy: "signal" }]);
  });
});

test("a job that lacks memory beside others is done again with all of it", async () => {
  const { Pool } = await import("../../../src/tasks/jobs/pool.js");
  const { STATES } = await import("../../../src/tasks/states-all.js");
  const { Budget, withinBudget } = await import("../../../src/core/budget.js");
  const given: unknown[] = [];
  const command = {
    ...STATES,
    // It needs as many MiB as its name says.
    async perform(input: any, { memory, threads }: any): Promise<any> {
      given.push([input, memory, threads]);
      const stop = await withinBudget(async () => new Budget({ memory }).afford(Number(input) * 2 ** 20));
      return stop ? "unknown" : "fits";
    },
  };
  const jobs = ["600", "1", "2000", "2"].map((input) => ({ input, options: {} }));
  const results = await collected(new Pool(command, { threads: 2, memory: 1000 }).results(jobs, () => undefined));
  expect(results).toEqual(["fits", "fits", "unknown", "fits"]);
  expect(given.slice(0, 3)).toEqual([
    ["600", 452, 1],
    ["600", 1000, 2],
    ["1", 452, 1],
  ]);
});

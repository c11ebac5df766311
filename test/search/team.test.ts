import { Worker } from "node:worker_threads";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Budget, type BudgetOptions } from "../../src/core/budget.js";
import type { Net } from "../../src/net/net.js";
import { censusJob, type CensusCrew } from "../../src/query/packed-census.js";
import { stateSpace } from "../../src/query/state-space.js";
import { VISITED, Board } from "../../src/search/team/board.js";
import type { Epoch, Grain } from "../../src/search/team/member.js";
import { crewOf } from "../../src/tasks/census-crew.js";
import { netOf } from "../support/nets.js";
import { packableNets, plainFigures, sideBySide, switches } from "../support/packable-nets.js";

async function figures(net: Net, crew?: CensusCrew, options: BudgetOptions = {}) {
  const space = await stateSpace(net, new Budget({ timeout: 50, ...options }), { crew, probedStates: 1 });
  return space.kind === "finite" ? { states: space.states, ...space.tally } : space;
}

describe("helpers that interrupt each other at seeded moments", async () => {
  // Each has its own copy of the modules, as a thread has.
  const copies: (typeof import("../../src/search/team/helper.js"))[] = [];
  for (let copy = 0; copy < 3; copy++) {
    vi.resetModules();
    copies.push(await import("../../src/search/team/helper.js"));
  }
  const original = Object.getOwnPropertyDescriptors(Atomics);
  afterEach(() => void Object.defineProperties(Atomics, original));

  const seen = { helped: 0, lostRaces: 0, widenings: 0, tables: 0 };

  /** Before any atomic operation of anyone, some helper that is not in the middle of a step may take one. */
  function interleavedCrew(size: number, grain: Grain, seed: number): CensusCrew {
    const steps: (() => void)[] = [];
    let state = seed | 1;
    const random = (below: number) => ((state = Math.imul(state, 0x2c9277b5) + 1) >>> 16) % below;
    const interrupt = () => void (random(6) === 0 && steps.length > 0 && steps[random(steps.length)]());
    for (const name of ["load", "store", "add", "sub", "compareExchange"] as const) {
      (Atomics as any)[name] = (array: Int32Array, index: number, first: number, second: number) => {
        interrupt();
        const result = (original[name].value as any)(array, index, first, second);
        if (name === "compareExchange" && result !== first && array.length > 9) seen.lostRaces++;
        return result;
      };
    }
    (Atomics as any).wait = interrupt;
    return {
      size,
      grain,
      startsAtOnce: true,
      start(briefing) {
        const helper = new copies[briefing.seat - 1].Helper(briefing, censusJob);
        const told: Epoch[] = [];
        let [isInside, isStepping, last] = [false, false, undefined as Epoch | undefined];
        steps.push(() => {
          if (isStepping || (!isInside && told.length === 0)) return;
          isStepping = true;
          if (isInside) isInside = helper.step();
          else isInside = (helper.enter(told.shift()!), true);
          isStepping = false;
        });
        return {
          tell: (epoch) => void told.push((last = epoch)),
          stop() {
            steps.length = 0;
            seen.helped += new Board(briefing.board).report(briefing.seat)[VISITED];
            seen.widenings += last!.widenings.length;
            seen.tables += Number(last!.layout.slots.length > 16 << grain.chunkBits);
          },
        };
      },
    };
  }

  test("find the figures of plain search", async () => {
    const grains = fc.record({ chunkBits: fc.integer({ min: 0, max: 3 }), effort: fc.constantFrom(1, 3, 20) });
    const sizes = fc.integer({ min: 1, max: 3 });
    const property = fc.asyncProperty(packableNets, sizes, grains, fc.integer(), async (net, size, grain, seed) => {
      const expected = plainFigures(net, 600);
      fc.pre(expected !== undefined && expected.states > 10);
      expect(await figures(net, interleavedCrew(size, grain, seed))).toEqual(expected);
    });
    await fc.assert(property, {
      seed: Number(process.env.FUZZ_SEED ?? 6),
      numRuns: Number(process.env.FUZZ_RUNS ?? 200),
    });
    for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(2);
  });
});

describe("real threads", () => {
  const contents = `import { parentPort, workerData } from "node:worker_threads";
    import { serve } from "./src/tasks/census-worker.ts";
    serve(workerData, parentPort);`;
  const built = buildSync({ stdin: { contents, resolveDir: "." }, bundle: true, platform: "node", write: false });

  /** The lead waits until the last helper is there, so that even a short search is shared. */
  function threads(count: number, onStart: (worker: Worker, board: Board) => void = () => {}) {
    const exits: Promise<unknown>[] = [];
    const crew = crewOf(count - 1, (workerData: any) => {
      const worker = new Worker(built.outputFiles[0].text, { eval: true, workerData });
      exits.push(new Promise((resolve) => worker.on("exit", resolve)));
      const JOINED = 2;
      while (workerData.seat === count - 1 && Atomics.load(workerData.board.counters, JOINED) < count) {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
      }
      onStart(worker, new Board(workerData.board));
      return worker;
    });
    return { ...crew, startsAtOnce: true, grain: { chunkBits: 6, effort: 64 }, exits };
  }

  const counters = netOf({}, "x: !x*70 -> x", "y: x !y*40 -> y*3", "swap: y*5 -> x", "drop: x*60 ~y ->");
  const widening = sideBySide([
    [counters, 1],
    [switches(4), 300],
  ]);

  test.each([2, 3, 8, 16])("%d give the figures of one", async (count) => {
    const crew = threads(count);
    expect(await figures(widening, crew)).toEqual(await figures(widening));
    expect(await Promise.all(crew.exits)).toHaveLength(count - 1);
  });

  test("the count is made again when one of them dies at work", async () => {
    let died = false;
    const crew = threads(2, (worker, board) => {
      const timer = setInterval(() => {
        if (board.report(1)[VISITED] === 0) return;
        died = !board.isOver;
        clearInterval(timer);
        void worker.terminate();
      }, 1).unref();
    });
    expect(await figures(switches(21), crew)).toMatchObject({ states: 2 ** 21, edges: 21 * 2 ** 21 });
    expect(died).toBe(true);
  });

  test.each([
    ["fails", () => new Worker("throw new Error()", { eval: true })],
    ["cannot be started", () => new Worker("no path")],
  ])("the count goes on if one %s", async (_, start) => {
    expect(await figures(switches(19), { ...crewOf(1, start), startsAtOnce: true })).toMatchObject({ states: 2 ** 19 });
  });

  test.each([
    ["memory", () => ({ memory: 130 })],
    ["time", () => ({ timeout: 0.5 })],
    ["signal", () => ({ signal: AbortSignal.timeout(500) })],
  ])("all stop for %s", async (stoppedBy, options) => {
    const crew = { ...threads(2), grain: undefined };
    const wide = sideBySide([[switches(100), 2 ** 20 + 1]]);
    expect(await figures(wide, crew, options())).toMatchObject({ kind: "unknown", stop: { stoppedBy } });
    await Promise.all(crew.exits);
  });

  test("an unbounded net is found out", async () => {
    const allOn = Array.from({ length: 8 }, (_, index) => `s${index}on`).join(" ");
    const space = await figures(switches(20, `pump: ${allOn} -> ${allOn} heap`), threads(2));
    expect(space).toMatchObject({ kind: "infinite" });
  });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { MAX_TOKENS, type Net } from "../../src/net/net.js";
import { stateSpace } from "../../src/query/state-space.js";
import { netOf, randomNets } from "../support/nets.js";
import { plainFigures, programs, switches } from "../support/packable-nets.js";
import { plainSearch } from "../support/plain-search.js";

async function figures(net: Net, probedStates?: number) {
  const space = await stateSpace(net, new Budget({ timeout: 30 }), { probedStates });
  return space.kind === "finite" ? { states: space.states, ...space.tally } : space;
}

test.each([
  ["sparse", Infinity],
  ["packed", 1],
])("%s markings give the figures of plain search", async (_, probedStates) => {
  const property = fc.asyncProperty(randomNets(), async (net) => {
    const expected = plainFigures(net, 300);
    fc.pre(expected !== undefined);
    expect(await figures(net, probedStates)).toEqual(expected);
  });
  await fc.assert(property, { seed: 2, numRuns: 600 });
});

test("a net with one thread of control gives them too, though few of its markings are stored", async () => {
  const property = fc.asyncProperty(programs, async (net) => {
    const expected = plainFigures(net, 300);
    fc.pre(expected !== undefined);
    expect(await figures(net, 1)).toEqual(expected);
  });
  await fc.assert(property, { seed: 5, numRuns: 400 });
});

test("passes long rows of only ways, also where a field overflows in the middle of one", async () => {
  const row = Array.from({ length: 150 }, (_, at) => `t: r${at} -> r${at + 1} ${at % 40 === 5 ? "x*70" : ""}`);
  const sidings = [20, 64, 65, 100].map((at) => `t: r${at} -> end${at} y*${at * 1000}`);
  const net = netOf({ r0: 1, rounds: 4 }, ...row, ...sidings, "t: r150 rounds -> r0");
  expect(await figures(net, 1)).toEqual(plainFigures(net, 2000));
});

test("finds a pump in every plain net that outgrows plain search", async () => {
  let unbounded = 0;
  const property = fc.asyncProperty(randomNets(false), async (net) => {
    const space = await stateSpace(net, new Budget({ timeout: 30 }), { probedStates: 1 });
    expect(space.kind).not.toBe("unknown");
    if (space.kind === "finite") return;
    unbounded++;
    expect(plainSearch(net, 200)).toBeUndefined();
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
  expect(unbounded).toBeGreaterThan(30);
});

test("finds a pump that lies behind far more markings than fit", async () => {
  const chain = Array.from({ length: 60 }, (_, index) => `t${index}: c${index} -> c${index + 1}`);
  const branches = chain.map((_, index) => `b${index}`);
  const steps = branches.map((branch) => `do${branch}: ${branch} -> ${branch}done`);
  const net = netOf(
    { start: 1 },
    `fork: start -> c0 ${branches.join(" ")}`,
    ...steps,
    ...chain,
    "pump: c60 -> c60 heap",
  );
  const space = await stateSpace(net, new Budget({ memory: 64 }));
  expect(space.kind === "infinite" && space.pump.places.map((place) => net.places[place].id)).toEqual(["heap"]);
});

test("does not take growth for unboundedness where an inhibitor arc ends it", async () => {
  expect(await figures(netOf({}, "add: !heap*50000 -> heap"))).toMatchObject({ states: 50_001, mostInPlace: 50_000 });
});

test("widens a field late, when the store has many chunks", async () => {
  const allOn = Array.from({ length: 16 }, (_, index) => `s${index}on`).join(" ");
  const net = switches(16, `end: ${allOn} -> heap*70000`, "drain: heap*35000 ->");
  expect(await figures(net)).toEqual({
    states: 2 ** 16 + 3,
    edges: 16 * 2 ** 16 + 3,
    deadMarkings: 1,
    mostInPlace: 70_000,
    mostPerMarking: 70_000,
  });
});

test("counts exactly past 32 bits, and sums exactly past 53", async () => {
  const net = netOf({ fuel: 3000, big: MAX_TOKENS }, `burn: fuel -> ash*${2 ** 40}`);
  expect(await figures(net)).toMatchObject({
    states: 3001,
    mostInPlace: MAX_TOKENS,
    mostPerMarking: BigInt(MAX_TOKENS) + 3000n * 2n ** 40n,
  });
  const late = netOf({ fuel: 3000 }, `burn: fuel -> ash*${2 ** 20}`);
  expect(await figures(late, 1)).toMatchObject({ states: 3001, mostInPlace: 3000 * 2 ** 20 });
});

test("stops where a count would be inexact, unless a pump explains it", async () => {
  const bounded = netOf({ fuel: 2, heap: MAX_TOKENS - 1 }, "add: fuel -> heap");
  expect(await figures(bounded)).toMatchObject({ kind: "unknown", stop: { stoppedBy: "bound" } });
  expect(await figures(netOf({ on: 1 }, `add: on -> on heap*${2 ** 50}`))).toMatchObject({ kind: "infinite" });
});

test("walks a chain of 100,000 steps", async () => {
  const nodes = Array.from({ length: 100_001 }, (_, index) => ({ id: `n${index}`, origin: { id: `n${index}` } }));
  const net: Net = {
    places: nodes.map((node, index) => ({ ...node, tokens: index === 0 ? 1 : 0 })),
    transitions: nodes.slice(1),
    arcs: nodes.slice(1).flatMap((_, transition) => [
      { kind: "input" as const, place: transition, transition, weight: 1 },
      { kind: "output" as const, place: transition + 1, transition, weight: 1 },
    ]),
    finalMarkings: [],
  };
  expect(await figures(net)).toMatchObject({ states: 100_001, edges: 100_000, deadMarkings: 1 });
});

test.each([
  ["memory", { memory: 4 }],
  ["time", { timeout: 0.1 }],
  ["signal", { signal: AbortSignal.abort() }],
])("stops for %s", async (stoppedBy, options) => {
  expect(await stateSpace(switches(40), new Budget(options))).toMatchObject({ kind: "unknown", stop: { stoppedBy } });
});

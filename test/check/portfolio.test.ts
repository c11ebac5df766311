import { expect, test } from "vitest";
import { findDeadGroups, findFaultsByPortfolio, reachByPortfolio } from "../../src/check/portfolio.js";
import { deadlockFreeEnds } from "../../src/check/properties.js";
import { Budget } from "../../src/core/budget.js";
import { writePnml } from "../../src/formats/pnml/write.js";
import type { Net } from "../../src/net/net.js";
import { compile } from "../../src/net/structure.js";
import { NetSpace } from "../../src/query/net-space.js";
import { boundedByWeights } from "../../src/query/portfolio/structural-bounds.js";
import { check } from "../../src/tasks/check/check.js";
import { checkNet } from "../support/checking.js";
import { boundedCases, plainHolds, plainReplay, randomPredicates } from "../support/conditions.js";
import { netOf } from "../support/nets.js";

const cases = boundedCases(250, randomPredicates, 4);
const spaceOf = (net: Net) => new NetSpace(net, new Budget({ timeout: 20 }));

test("the portfolio's witnesses are shortest ones on small nets", async () => {
  for (const { net, states, question } of cases.slice(0, 60)) {
    const { path } = await reachByPortfolio(spaceOf(net), question);
    expect(path?.length).toBe(states.find(({ marking }) => plainHolds(net, marking, question))?.depth);
    if (path) expect(plainHolds(net, plainReplay(net, path), question)).toBe(true);
  }
});

test("the portfolio decides deadlocks, safeness and boundedness as plain search does", async () => {
  for (const { net } of cases.slice(0, 50)) {
    const completion = deadlockFreeEnds(compile(net));
    const concerns = { deadlock: { deadEnds: true, completion }, safe: { overfills: true }, bounded: { pumps: true } };
    for (const property of ["deadlock", "safe", "bounded"] as const) {
      const { verdict, faults } = await findFaultsByPortfolio(spaceOf(net), concerns[property]);
      expect(verdict).toBe((await checkNet(net, property, { reduce: false })).verdict);
      expect(faults.length > 0).toBe(verdict === "violated");
    }
  }
});

test("quasi-live names the transitions that plain search never fires", async () => {
  for (const { net, states } of cases) {
    const fired = new Set(states.flatMap(({ edges }) => edges.map(({ transition }) => transition)));
    const dead = [...net.transitions.keys()].filter((transition) => !fired.has(transition));
    const { verdict, findings } = await checkNet(net, "quasi-live");
    expect(findings.map(({ elements }) => elements[0])).toEqual(dead.map((transition) => `t${transition}`));
    expect(verdict).toBe(dead.length > 0 ? "violated" : "holds");
    const found = await findDeadGroups(
      spaceOf(net),
      net.transitions.map((_, transition) => [transition]),
      false,
    );
    expect(found.dead.sort((left, right) => left - right)).toEqual(dead);
  }
});

test("no weights prove an unbounded net bounded", async () => {
  const grows = netOf({ a: 1 }, "split: a -> b c", "back: b -> a");
  const rejoins = netOf({ a: 1 }, "split: a -> b c", "back: b c -> a", "never: d -> d a");
  expect((await boundedByWeights(compile(grows)).next()).value).toBeUndefined();
  expect((await boundedByWeights(compile(rejoins)).next()).value).toMatchObject({ value: false });
});

/** Three places share 3,000 tokens, in millions of markings that stubborn sets cannot thin out. */
const crowd = netOf(
  { a: 3000, b: 0, c: 0, lock: 1 },
  "ab: a lock -> b held",
  "bc: b lock -> c held",
  "ca: c lock -> a held",
  "free: held -> lock",
);
const source = { name: "crowd.pnml", content: writePnml({ net: crowd, notes: [] }).content };

test("a proof on a large net says what proved it", async () => {
  const proof = { methods: ["state-equation"], message: "Proved by the state equation." };
  expect(await check(source, { formula: "AG (a + b <= 3000)" })).toMatchObject({ verdict: "holds", proof });
  expect(await check(source, { property: "deadlock" })).toMatchObject({
    verdict: "holds",
    proof: { message: /^Proved by/ },
  });
});

test("a deep goal on a large net gets a witness", async () => {
  const result: any = await check(source, { formula: "EF (b >= 400 AND c >= 400)" });
  expect(result.verdict).toBe("holds");
  expect(result.findings[0].marking.c).toBeGreaterThanOrEqual(400);
});

import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { decideProperty } from "../../../src/check/properties.js";
import type { CheckResult } from "../../../src/check/result.js";
import { Budget } from "../../../src/core/budget.js";
import { NetSpace } from "../../../src/query/net-space.js";
import { check } from "../../../src/tasks/check/check.js";
import type { CheckOptions } from "../../../src/tasks/check/checking.js";
import { rolesOf } from "../../support/checking.js";
import { netOf } from "../../support/nets.js";

const MUTEX = readFileSync("nets/mutex.lola", "utf8");
const SERVED = "A G (annWaits = 1 -> F annInside = 1)";
const CHOICE = `PLACE start, left, right, more, end; MARKING start;
  TRANSITION goLeft CONSUME start; PRODUCE left; TRANSITION goRight CONSUME start; PRODUCE right;
  TRANSITION back CONSUME left; PRODUCE start; TRANSITION on CONSUME right; PRODUCE more;
  TRANSITION finish CONSUME more; PRODUCE end;`;

const checked = (text: string, options: CheckOptions) =>
  check({ name: "net.lola", content: text }, options) as Promise<CheckResult>;
const errorOf = async (options: CheckOptions) => ((await checked(MUTEX, options)) as any).error.message;

/** `count` independent switches, too many for the first plain search, beside a net. */
function beside(count: number, places: string, marking: string, transitions: string): string {
  const each = (text: (index: number) => string) => Array.from({ length: count }, (_, index) => text(index));
  return `PLACE ${places}, ${each((i) => `off${i}, on${i}`)}; MARKING ${marking}, ${each((i) => `off${i}`)};
    ${each((i) => `TRANSITION up${i} CONSUME off${i}; PRODUCE on${i}; TRANSITION down${i} CONSUME on${i}; PRODUCE off${i};`).join(" ")} ${transitions}`;
}

describe("LTL", () => {
  it("shows starvation as a lasso, with the decision that forces it", async () => {
    const [finding] = (await checked(MUTEX, { formula: SERVED })).findings;
    expect(finding).toMatchObject({ kind: "goal", witness: ["annAsks", "bobAsks", "bobEnters", "bobLeaves"], loop: 1 });
    expect(rolesOf(finding)).toContain("bobEnters cause");
    expect(finding.explanation!.forced).toBe(true);
  });

  it("tells weak fairness from strong", async () => {
    expect((await checked(MUTEX, { formula: SERVED, weakFair: true })).verdict).toBe("violated");
    expect((await checked(MUTEX, { formula: SERVED, weakFair: true, strongFair: ["annEnters"] })).verdict).toBe(
      "holds",
    );
  });

  it("takes the fairness that a LoLA file declares", async () => {
    const fair = MUTEX.replace("annEnters", "annEnters STRONG FAIR");
    expect(await checked(fair, { formula: SERVED })).toMatchObject({
      verdict: "holds",
      proof: { methods: ["search"] },
    });
  });

  it("points to fairness if a step is only put off", async () => {
    const { findings, notes } = await checked(MUTEX, { formula: "A G F annIdle = 0" });
    expect(findings[0].message).toContain('"annAsks" could happen all along');
    expect(notes.join()).toContain("--weak-fair");
  });

  it("repeats a dead marking, whereas CTL gives it no successor", async () => {
    const dead = "PLACE p, q; MARKING p; TRANSITION t CONSUME q; PRODUCE p;";
    expect((await checked(dead, { formula: "X p = 0" })).verdict).toBe("violated");
    expect((await checked(dead, { formula: "AX p = 0" })).verdict).toBe("holds");
  });

  it("finds a run that never repeats a marking", async () => {
    const heap =
      "PLACE p, heap, done; MARKING p; TRANSITION add CONSUME p; PRODUCE p, heap; TRANSITION end CONSUME p, heap; PRODUCE done;";
    const [finding] = (await checked(heap, { formula: "(F G heap > 5) -> F done = 1" })).findings;
    expect(finding.witness!.slice(finding.loop)).toEqual(["add"]);
  });

  it("decides a net with 2^40 markings either way", async () => {
    const net = beside(40, "a, b, c", "a", "TRANSITION s CONSUME a; PRODUCE b; TRANSITION t CONSUME b; PRODUCE c;");
    expect((await checked(net, { formula: "A G (c = 1 -> G a = 0)" })).verdict).toBe("holds");
    const { verdict, findings } = await checked(net, {
      formula: "A (F G (on1 + on2 + on3 + on4 + on5 + on6 < 6) OR G c = 0)",
    });
    expect(verdict).toBe("violated");
    expect(findings[0].loop).toBeGreaterThan(0);
  });
});

describe("CTL", () => {
  it("follows nested existential parts with one run", async () => {
    const { verdict, findings } = await checked(CHOICE, { formula: "EF (left = 1 AND EX EG end = 0)" });
    expect(verdict).toBe("holds");
    expect(findings[0].loop).toBeDefined();
    expect(findings[0].witness).toEqual(["goLeft", "back"]);
  });

  it("stops where the rest speaks of all runs", async () => {
    const [finding] = (await checked(CHOICE, { formula: "AG (start = 0 -> EF start = 1)" })).findings;
    expect(finding.witness).toEqual(["goRight"]);
    // A fair run leaves the loop on the left, so no decision is to blame.
    expect(rolesOf(finding)).toEqual(["goRight symptom"]);
  });
});

describe("properties", () => {
  it.each(["live", "reversible"] as const)("%s ends its witness at the point of no return", async (property) => {
    expect((await checked(MUTEX, { property })).verdict).toBe("holds");
    const { verdict, findings } = await checked(CHOICE, { property });
    expect(verdict).toBe("violated");
    expect(findings[0].witness).toEqual(["goRight"]);
  });

  it("finds a causal and a conflict place", async () => {
    const { findings } = await checked(MUTEX, {
      property: "noninterference",
      high: ["annAsks", "annEnters", "annLeaves"],
    });
    expect(findings.map(({ kind, elements }) => [kind, ...elements].join(" ")).sort()).toEqual([
      "interference key annEnters bobEnters",
      "interference key annLeaves bobEnters",
    ]);
  });

  it("counts a place that inhibits, and none that cannot be used", async () => {
    const unusable = "PLACE p, q, r; MARKING p; TRANSITION h CONSUME p; PRODUCE q; TRANSITION l CONSUME q, r; PRODUCE;";
    expect((await checked(unusable, { property: "noninterference", high: ["h"] })).verdict).toBe("holds");
    const inhibiting = netOf({ p: 1, r: 1 }, "h: p -> q", "l: r !q -> s");
    const decision = await decideProperty(new NetSpace(inhibiting, new Budget()), "noninterference", { high: ["h"] });
    expect(decision.faults).toMatchObject([{ elements: ["q", "h", "l"] }]);
  });
});

it("names what is wrong with a question", async () => {
  expect(await errorOf({ formula: "A (F G key = 1 AND E F key = 0)" })).toContain("CTL*");
  expect(await errorOf({ formula: "AG AF key = 1", weakFair: true })).toContain("Fairness is for LTL");
  expect(await errorOf({ formula: SERVED, strongFair: ["annEnter"] })).toContain('"annEnters"');
  expect(await errorOf({ property: "noninterference" })).toContain("--high");
  expect(await errorOf({ property: "live", high: ["annAsks"] })).toContain("noninterference");
});

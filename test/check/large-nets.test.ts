import { describe, expect, test } from "vitest";
import { explainAll } from "../../src/check/findings.js";
import { decideProperty } from "../../src/check/properties.js";
import { withRepairs } from "../../src/check/repairs.js";
import { Budget } from "../../src/core/budget.js";
import { NetSpace } from "../../src/query/net-space.js";
import { largeNet, SHAPES, type LargeNet } from "../support/large-nets.js";

const SIZE = 600;

async function checked(wanted: LargeNet) {
  const space = new NetSpace(largeNet(wanted), new Budget({ timeout: 50 }));
  const decision = await decideProperty(space, "soundness");
  const findings = (await explainAll(space, decision)).map(({ finding }) => finding);
  expect(space.states).toBeLessThan(25 * space.net.transitions.length);
  return { verdict: decision.verdict, findings };
}

describe.each(Object.keys(SHAPES) as LargeNet["shape"][])("%s takes states linear in its size", (shape) => {
  test("when sound, in a loop", async () => {
    expect(await checked({ shape, size: SIZE, loop: true })).toEqual({ verdict: "holds", findings: [] });
  });

  test.each([
    ["deadlock", 2],
    ["lack-of-synchronization", 1],
  ] as const)("and blames a late %s on its own decisions alone", async (fault, causes) => {
    const [{ kind, explanation }] = (await checked({ shape, size: SIZE, fault, at: "late" })).findings;
    expect([kind, explanation!.forced]).toEqual([fault, true]);
    expect(explanation!.steps.filter(({ role }) => role === "cause")).toHaveLength(causes);
  });
});

test("thousands of decisions that are all needed are certified", async () => {
  const [{ explanation }] = (await checked({ shape: "nested-choices", size: 3000, fault: "deadlock" })).findings;
  expect(explanation!.forced).toBe(true);
  expect(explanation!.steps.filter(({ role }) => role === "cause")).toHaveLength(3002);
});

test("a large net gets a checked repair", async () => {
  const net = largeNet({ shape: "choices", size: SIZE, fault: "lack-of-synchronization", at: "late" });
  const space = new NetSpace(net, new Budget({ timeout: 50 }));
  const decision = await decideProperty(space, "soundness");
  const [{ finding }] = await withRepairs(space, decision, await explainAll(space, decision));
  expect(finding.repairs?.map(({ sound }) => sound)).toEqual([true]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { explainAll } from "../../src/check/findings.js";
import { decideProperty } from "../../src/check/properties.js";
import { applyEdits } from "../../src/check/repair-edits.js";
import { withRepairs, type RepairEffort } from "../../src/check/repairs.js";
import { Budget } from "../../src/core/budget.js";
import type { Net } from "../../src/net/net.js";
import { NetSpace } from "../../src/query/net-space.js";
import { alwaysReaches, checkNet } from "../support/checking.js";
import { netOf } from "../support/nets.js";
import { plainSearch } from "../support/plain-search.js";
import { randomProcesses } from "../support/processes.js";

async function findingsOf(net: Net, effort?: RepairEffort) {
  const space = new NetSpace(net, new Budget());
  const decision = await decideProperty(space, "soundness");
  const explained = await withRepairs(space, decision, await explainAll(space, decision), effort);
  return explained.map(({ finding }) => finding);
}

/** By the definition, on the whole state space, with the ends that the net had before the repair. */
function isSound(net: Net, before: Net): boolean | undefined {
  const states = plainSearch(net, 3_000);
  const isEnd = (place: number) =>
    place < before.places.length && !before.arcs.some((arc) => arc.place === place && arc.kind === "input");
  const fired = new Set(states?.flatMap(({ edges }) => edges.map(({ transition }) => transition)));
  return (
    states &&
    fired.size === net.transitions.length &&
    states.every(({ marking }) => marking.every((tokens) => tokens < 2)) &&
    alwaysReaches(
      states,
      ({ marking }) => marking.includes(1) && marking.every((tokens, place) => !tokens || isEnd(place)),
    )
  );
}

test.each([
  [/^Turn the join "j" into a merge/, ["l: s -> a", "r: s -> b", "j: a b -> end"]],
  [/^Turn the merge at "m" into a join/, ["f: s -> a b", "l: a -> m", "r: b -> m", "t: m -> end"]],
  [/^Add an arc from "skip" to "c"/, ["f: s -> a b", "do: b -> c", "skip: b -> out", "j: a c -> end"]],
  [/^Remove "c" with its arcs/, ["t: s -> a", "j: a c -> b", "u: b -> c end"]],
  [/^Give the loop a way out/, ["leave: s -> end", "enter: s -> a", "on: a -> b", "back: b -> a"]],
  [/^Turn the fork "again" into a choice/, ["t: s -> a", "again: a -> a end", "stop: a -> end"]],
])("the first repair is %s", async (description, lines) => {
  const net = netOf({ s: 1 }, ...lines);
  const [repair] = (await findingsOf(net))[0].repairs!;
  expect(repair).toMatchObject({ description: expect.stringMatching(description), sound: true });
  expect(isSound(applyEdits(net, repair.edits), net)).toBe(true);
});

test("of two faults each has its repair, and a quick look tries neither", async () => {
  const twice = (name: string) => [
    `f${name}: s -> a${name} b${name}`,
    `l${name}: a${name} -> m${name}`,
    `r${name}: b${name} -> m${name}`,
    `t${name}: m${name} -> end`,
  ];
  const net = netOf({ s: 1 }, ...twice("1"), ...twice("2"));
  expect((await findingsOf(net)).map(({ repairs }) => repairs![0].sound)).toEqual([false, false]);
  expect((await findingsOf(net, "quick")).map(({ repairs }) => repairs)).toEqual([undefined, undefined]);
});

test("a join of a thousand branches is given an arc, and is not rebuilt", async () => {
  const branches = Array.from({ length: 1_000 }, (_, index) => index);
  const places = (name: string) => branches.map((index) => name + index).join(" ");
  const steps = branches.map((index) => `t${index}: a${index} -> b${index}`);
  const net = netOf({ s: 1 }, `fork: s -> ${places("a")}`, ...steps, "skip: a7 -> out", `join: ${places("b")} -> end`);
  const { repairs } = (await findingsOf(net, "full"))[0];
  expect(repairs![0].edits).toEqual([{ action: "add-arc", kind: "output", place: "b7", transition: "skip" }]);
  expect(Math.max(...repairs!.map(({ edits }) => edits.length))).toBeLessThan(20);
});

test("a translated net gets no repairs, since its arcs are not the user's", async () => {
  const net = netOf({ s: 1 }, "l: s -> a", "r: s -> b", "j: a b -> end");
  const places = net.places.map((place) => ({ ...place, origin: { id: "gateway" } }));
  expect((await findingsOf({ ...net, places }))[0]).not.toHaveProperty("repairs");
});

test("every repair of a random process removes its finding, and is sound just if it says so", async () => {
  const seen = { sound: 0, partial: 0 };
  const property = fc.asyncProperty(randomProcesses({ loops: true }), async (net) => {
    const before = await findingsOf(net);
    const site = ({ kind, elements }: (typeof before)[number]) => `${kind} ${elements[0]}`;
    for (const finding of before) {
      for (const { edits, sound } of finding.repairs ?? []) {
        const repaired = applyEdits(net, edits);
        expect(isSound(repaired, net) ?? sound).toBe(sound);
        const after = (await checkNet(repaired)).findings.map(site);
        expect(after).not.toContain(site(finding));
        expect(before.map(site)).toEqual(expect.arrayContaining(after));
        seen[sound ? "sound" : "partial"]++;
      }
    }
  });
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.WHYNET_RUNS ?? 200) });
  expect(Math.min(seen.sound, seen.partial)).toBeGreaterThan(15);
});

import { expect, test } from "vitest";
import { checkNet, expectReplay, rolesOf } from "../support/checking.js";
import { netOf } from "../support/nets.js";

const start = { i: 1 };

test("a choice that starves a join is the cause, and a choice beside it is not", async () => {
  const net = netOf(
    start,
    "fork: i -> a b",
    "invoice: a -> paid",
    "cash: a -> till",
    "x: b -> c",
    "y: b -> c",
    "pack: c -> packed",
    "ship: packed paid -> o",
  );
  const { findings } = await checkNet(net);
  expect(findings).toHaveLength(1);
  expect(findings[0]).toMatchObject({
    kind: "deadlock",
    message:
      '"ship" waits for "invoice", which can no longer happen; the case reaches an end with work left on "packed"',
    elements: ["ship", "paid", "cash"],
  });
  expect(rolesOf(findings[0])).toEqual(["fork milestone", "cash cause", "pack symptom"]);
  expect(findings[0].explanation).toMatchObject({
    forced: true,
    steps: [{ after: [] }, { after: [0], instead: ["invoice"] }, { after: [0] }],
  });
});

test("a choice into a join fails whatever is decided, and the joins behind it are not blamed", async () => {
  const net = netOf(
    start,
    "fork: i -> s side",
    "left: s -> a",
    "right: s -> b",
    "work: a -> c",
    "join: b c -> d",
    "last: d side -> o",
  );
  const { findings, deadTransitions } = await checkNet(net);
  expect(findings.map(({ kind, elements }) => `${kind} ${elements[0]}`)).toEqual([
    "deadlock join",
    "dead-transition join",
    "dead-transition last",
  ]);
  expect(rolesOf(findings[0])).toEqual(["right origin"]);
  expect(findings[0].explanation!.forced).toBe(true);
  expect(deadTransitions).toHaveLength(2);
});

test("unjoined branches are reported once, where they meet", async () => {
  const net = netOf(start, "fork: i -> a b", "x: a -> m", "y: b -> m", "u: m -> n", "v: m -> n", "end: n -> o");
  const { findings } = await checkNet(net);
  expect(findings.map(({ kind, elements }) => `${kind} ${elements[0]}`)).toEqual(["lack-of-synchronization m"]);
  expect(rolesOf(findings[0])).toEqual(["fork origin", expect.stringMatching(/^[xy] symptom$/)]);
  expect(findings[0].explanation!.forced).toBe(true);
});

test("independent faults are each reported, the simplest first", async () => {
  const net = netOf(
    start,
    "fork: i -> a b c",
    "x: a -> m",
    "y: b -> m",
    "z: m -> o1",
    "split: c -> d e",
    "on: d -> f",
    "off: d -> o2",
    "join: e f -> o3",
  );
  const { findings } = await checkNet(net);
  expect(findings.map(({ kind, elements }) => `${kind} ${elements[0]}`)).toEqual([
    "lack-of-synchronization m",
    "deadlock join",
  ]);
  for (const finding of findings) expectReplay(net, finding);
});

test("two decisions that only fail together are both causes", async () => {
  const net = netOf(start, "fork: i -> a b", "a1: a -> m", "a2: a -> o1", "b1: b -> m", "b2: b -> o2", "end: m -> o3");
  const { findings } = await checkNet(net);
  expect(rolesOf(findings[0]).sort()).toEqual(["a1 cause", "b1 cause", "fork origin"]);
});

test("a second token is found though a search could carry the first away", async () => {
  const net = netOf(start, "fork: i -> m b", "take: m ->", "slow: b -> c", "put: c -> m");
  expect((await checkNet(net, "safe")).findings[0].elements[0]).toBe("m");
});

test("a loop without exit is a livelock with a cycle, and one with an exit is sound", async () => {
  const lines = ["ok: i -> o", "enter: i -> a", "ping: a -> b", "pong: b -> a"];
  const { findings } = await checkNet(netOf(start, ...lines));
  expect(findings).toMatchObject([
    { kind: "livelock", witness: ["enter", "ping", "pong"], loop: 1, explanation: { forced: true } },
  ]);
  expect(rolesOf(findings[0])[0]).toBe("enter cause");
  expect((await checkNet(netOf(start, ...lines, "exit: b -> o"))).verdict).toBe("holds");
});

test("with one end place, two tokens on a place are no fault by themselves", async () => {
  expect((await checkNet(netOf(start, "two: i -> a*2", "each: a -> b", "both: b*2 -> o"))).verdict).toBe("holds");
});

test("reaching the one end twice is unsound, but no deadlock", async () => {
  const net = netOf(start, "fork: i -> a b", "x: a -> o", "y: b -> o");
  expect((await checkNet(net)).verdict).toBe("violated");
  expect((await checkNet(net, "deadlock")).verdict).toBe("holds");
});

test("tokens left beside the end are a fault even if they can be tidied away", async () => {
  const { findings } = await checkNet(netOf(start, "go: i -> o junk", "tidy: junk ->"));
  expect(findings).toMatchObject([{ kind: "improper-completion", elements: ["junk", "go"] }]);
});

test("covering proves nothing where an inhibitor arc or a capacity stops the growth", async () => {
  expect((await checkNet(netOf({ p: 0 }, "add: !p*3 -> p"), "bounded")).verdict).toBe("holds");
  expect((await checkNet(netOf({ p: 1 }, "add: p -> p q", "take: q ->"), "bounded")).findings).toMatchObject([
    { kind: "unbounded", elements: ["q", "add"] },
  ]);
});

test("a failure that rests on the order of steps is not called forced", async () => {
  const net = netOf(
    start,
    "fork: i -> a b",
    "dry: a -> dried",
    "pack: b !dried -> packed",
    "finish: dried packed -> o",
  );
  const [finding] = (await checkNet(net)).findings;
  expect(finding).toMatchObject({
    kind: "deadlock",
    elements: ["pack", "dried", "dry"],
    explanation: { forced: false },
  });
});

test("kept transitions become milestones, and the full run says why the others went", async () => {
  const net = netOf(
    start,
    "x: i -> s",
    "y: i -> s",
    "prepare: s -> t",
    "fork: t -> a b",
    "l: a -> m",
    "r: b -> m",
    "end: m -> o",
  );
  const [finding] = (await checkNet(net, "soundness", { keep: new Set([2]), full: true })).findings;
  expect(rolesOf(finding).slice(0, 2)).toEqual(["prepare milestone", "fork origin"]);
  expect(finding.explanation!.run!.map(({ stage }) => stage)).toEqual([
    "spurious",
    "essential",
    "essential",
    "obvious",
    "essential",
  ]);
});

test("parallel branches with choices inside a loop take linearly many states", async () => {
  const branches = Array.from({ length: 60 }, (_, index) => index);
  const each = (pattern: string) => branches.map((index) => pattern.replaceAll("#", String(index)));
  const steps = ["x#: a# -> b#", "y#: a# -> c#", "u#: b# -> d#", "v#: c# -> d#", "w#: d# -> e#"].flatMap(each);
  const net = netOf(
    start,
    "enter: i -> s",
    `fork: s -> ${each("a#").join(" ")}`,
    ...steps,
    `join: ${each("e#").join(" ")} -> t`,
    "again: t -> s",
    "exit: t -> o",
  );
  const { verdict, states } = await checkNet(net);
  expect(verdict).toBe("holds");
  expect(states).toBeLessThan(5 * branches.length);
});

test("a join whose token another step took does not wait for the step that gave it", async () => {
  const { findings } = await checkNet(netOf(start, "fork: i -> a b", "alone: a -> o", "both: a b -> o"));
  expect(findings[0].message).toContain('"both" waits for a token on "a", which was taken by "alone"');
});

test("a place that only a reset arc empties is no second end", async () => {
  const steps = ["fork: i -> a note", "tidy: a ~note -> o"];
  expect((await checkNet(netOf(start, ...steps))).verdict).toBe("holds");
  expect((await checkNet(netOf(start, ...steps, "forget: a -> o"))).findings).toMatchObject([
    { kind: "improper-completion", marking: { note: 1, o: 1 } },
  ]);
});

test("a net whose branches share a resource is decided, though no search could finish", async () => {
  const branches = Array.from({ length: 26 }, (_, index) => index);
  const places = (name: string) => branches.map((index) => name + index).join(" ");
  const net = netOf(
    { i: 1, ...Object.fromEntries(branches.map((k) => [`a${k}`, 0])), clerk: 1 },
    `fork: i -> ${places("a")}`,
    ...branches.flatMap((k) => [`take${k}: a${k} clerk -> b${k}`, `free${k}: b${k} -> c${k} clerk`]),
    `join: ${places("c")} -> o`,
    "together: b0 b1 -> b0 b1",
  );
  const { verdict, findings } = await checkNet(net);
  expect([verdict, findings]).toMatchObject(["violated", [{ kind: "dead-transition", elements: ["together"] }]]);
});

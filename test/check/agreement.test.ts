import { satisfies } from "../../src/net/predicate.js";
import { compile, replay } from "../../src/net/structure.js";
import { endPlaces } from "../../src/net/workflow.js";
import { reachBySweeping } from "../../src/query/reach.js";
import { asIfLarge } from "../support/as-if-large.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decideFormula } from "../../src/check/reachability.js";
import { Budget } from "../../src/core/budget.js";
import type { Formula, Predicate } from "../../src/logic/formula.js";
import type { Net } from "../../src/net/net.js";
import { NetSpace } from "../../src/query/net-space.js";
import { alwaysReaches, checkNet, expectReplay } from "../support/checking.js";
import { randomNets } from "../support/nets.js";
import { plainSearch, type PlainState } from "../support/plain-search.js";
import { randomProcesses } from "../support/processes.js";

const runs = Number(process.env.WHYNET_RUNS ?? 300);
const verdictOf = (holds: boolean) => (holds ? "holds" : "violated");
const isSafe = (states: PlainState[]) => states.every(({ marking }) => marking.every((tokens) => tokens < 2));

function forAllFinite(
  nets: fc.Arbitrary<Net>,
  judge: (net: Net, states: PlainState[], dice: number[]) => Promise<void>,
) {
  const property = fc.asyncProperty(
    nets,
    fc.array(fc.noBias(fc.nat(999)), { minLength: 40, maxLength: 40 }),
    async (net, dice) => {
      const states = plainSearch(net, 600);
      fc.pre(states !== undefined);
      await judge(net, states, [...dice]);
    },
  );
  return fc.assert(property, { seed: 2, numRuns: runs });
}

function deadTransitions(net: Net, states: PlainState[]): string[] {
  const fired = new Set(states.flatMap(({ edges }) => edges.map(({ transition }) => transition)));
  return net.transitions.filter((_, transition) => !fired.has(transition)).map(({ id }) => id);
}

async function expectSoundness(net: Net, states: PlainState[], completes: boolean) {
  const dead = deadTransitions(net, states);
  for (const reduce of [true, false]) {
    const { verdict, findings } = await checkNet(net, "soundness", { reduce });
    expect(verdict).toBe(verdictOf(completes && dead.length === 0));
    expect(findings.some(({ witness }) => witness)).toBe(!completes);
    expect(findings.filter(({ witness }) => !witness).map(({ elements }) => elements[0])).toEqual(dead);
    for (const finding of findings) if (finding.witness) expectReplay(net, finding);
  }
}

function randomPredicate(net: Net, dice: number[], depth = 2): Predicate {
  const roll = (sides: number) => (dice.pop() ?? 0) % sides;
  const shape = roll(depth === 0 ? 6 : 12);
  if (shape === 0) return { op: "deadlock" };
  if (shape === 1) return { op: "fireable", transitions: [roll(net.transitions.length)] };
  if (shape < 6) {
    const sum = Array.from({ length: 1 + roll(2) }, () => ({
      place: roll(net.places.length),
      factor: [-1, -1, 1, 2][roll(4)],
    }));
    return { op: "atMost", sum, bound: roll(3) - 2 };
  }
  if (shape === 6) return { op: "not", operand: randomPredicate(net, dice, depth - 1) };
  return { op: shape < 10 ? "and" : "or", operands: [0, 1].map(() => randomPredicate(net, dice, depth - 1)) };
}

function meets(state: PlainState, predicate: Predicate): boolean {
  if (predicate.op === "constant") return predicate.value;
  if (predicate.op === "deadlock") return state.edges.length === 0;
  if (predicate.op === "fireable")
    return state.edges.some(({ transition }) => predicate.transitions.includes(transition));
  if (predicate.op === "atMost")
    return predicate.sum.reduce((sum, { place, factor }) => sum + factor * state.marking[place], 0) <= predicate.bound;
  if (predicate.op === "not") return !meets(state, predicate.operand);
  return predicate.operands[predicate.op === "and" ? "every" : "some"]((operand) => meets(state, operand));
}

describe.each([
  ["any nets", randomNets(), false],
  ["ordinary arcs", randomNets(false), false],
  ["processes", randomProcesses({ loops: true }), false],
  ["any nets, as if large", randomNets(), true],
  ["processes, as if large", randomProcesses({ loops: true }), true],
])("reduced and plain search agree on %s", (_, nets, isLarge) => {
  if (isLarge) asIfLarge();

  test("safeness and boundedness", () =>
    forAllFinite(nets, async (net, states) => {
      const { verdict, findings } = await checkNet(net, "safe");
      expect(verdict).toBe(verdictOf(isSafe(states)));
      for (const finding of findings) expect(Math.max(...expectReplay(net, finding))).toBeGreaterThan(1);
      expect((await checkNet(net, "bounded")).verdict).toBe("holds");
    }));

  test("deadlocks, with a shortest witness", () =>
    forAllFinite(nets, async (plain, states) => {
      const net = { ...plain, finalMarkings: [Float64Array.from(states.at(-1)!.marking)] };
      const deadlock = states.slice(0, -1).find(({ edges }) => edges.length === 0);
      const { verdict, findings } = await checkNet(net, "deadlock");
      expect(verdict).toBe(verdictOf(deadlock === undefined));
      for (const finding of findings) expectReplay(net, finding);
      expect(Math.min(...findings.map(({ witness }) => witness!.length))).toBe(deadlock?.depth ?? Infinity);
    }));

  test("soundness with a declared final marking", () =>
    forAllFinite(nets, async (plain, states) => {
      const final = states.at(-1)!;
      const covers = (state: PlainState) =>
        state !== final && state.marking.every((tokens, place) => tokens >= final.marking[place]);
      const net = { ...plain, finalMarkings: [Float64Array.from(final.marking)] };
      await expectSoundness(net, states, alwaysReaches(states, (state) => state === final) && !states.some(covers));
    }));

  test("EF with a shortest witness, and AG EF", () =>
    forAllFinite(nets, async (net, states, dice) => {
      const predicate = randomPredicate(net, dice);
      const reachable: Formula = { op: "E", operand: { op: "F", operand: predicate } };
      const space = new NetSpace(net, new Budget());
      const { verdict, faults } = await decideFormula(space, reachable);
      const nearest = states.find((state) => meets(state, predicate));
      expect(verdict).toBe(verdictOf(nearest !== undefined));
      expect(faults[0]?.path.length).toBe(nearest?.depth);
      const swept = await reachBySweeping(space, predicate);
      if (nearest === undefined) expect(swept).toBe("unreachable");
      else
        expect(satisfies(space.structure, replay(space.structure, space.initial, swept as number[])!, predicate)).toBe(
          true,
        );
      const always = await decideFormula(space, { op: "A", operand: { op: "G", operand: reachable } });
      expect(always.verdict).toBe(verdictOf(alwaysReaches(states, (state) => meets(state, predicate))));
    }));
});

describe.each([false, true])("as if large: %s", (isLarge) => {
  if (isLarge) asIfLarge();

  test("soundness of processes agrees with plain search if they have one end", () =>
    forAllFinite(randomProcesses({ loops: true }), async (net, states) => {
      const ends = endPlaces(compile(net));
      fc.pre(ends.length === 1);
      const isFinal = ({ marking }: PlainState) =>
        marking.every((tokens, place) => tokens === Number(place === ends[0]));
      await expectSoundness(net, states, alwaysReaches(states, isFinal));
    }));

  test("soundness of processes by their end places agrees with plain search", () =>
    forAllFinite(randomProcesses({ loops: true }), async (net, states) => {
      const has = (kind: string, place: number) => net.arcs.some((arc) => arc.kind === kind && arc.place === place);
      fc.pre(net.places.filter((_, place) => has("output", place) && !has("input", place)).length > 1);
      const isFinal = ({ marking }: PlainState) =>
        marking.every((tokens, place) => tokens === 0 || !has("input", place));
      await expectSoundness(net, states, isSafe(states) && alwaysReaches(states, isFinal));
    }));

  test("a net with too many states for plain search is unbounded, by a witness that pumps", async () => {
    const property = fc.asyncProperty(randomNets(false), async (net) => {
      fc.pre(plainSearch(net, 300) === undefined && plainSearch(net, 3000) === undefined);
      const { verdict, findings } = await checkNet(net, "bounded");
      expect(verdict).toBe("violated");
      const { witness, loop } = findings[0];
      expectReplay(net, findings[0]);
      expect(loop).toBeLessThan(witness!.length);
    });
    await fc.assert(property, { seed: 3, numRuns: runs / 10 });
  });
});

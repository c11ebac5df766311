import fc from "fast-check";
import { expect, test } from "vitest";
import type { CheckResult } from "../../../src/check/result.js";
import { check } from "../../../src/tasks/check/check.js";
import { dataNet, type DataStep } from "../../support/data-nets.js";

let domain: number[] = [];
const operand = fc.constantFrom("x", "y", "x'", "y'", "0", "1", "2", "x + 1", "y - x");
const atom = fc.tuple(fc.constantFrom("x", "y", "x'", "y'"), fc.constantFrom("<", "<=", "==", "!=", ">="), operand);
const comparing = fc.oneof(
  fc.constant("true"),
  atom.map((parts) => parts.join(" ")),
  fc.tuple(atom, fc.constantFrom("&&", "||"), atom).map(([a, joint, b]) => `${a.join(" ")} ${joint} ${b.join(" ")}`),
);
const counting = fc.oneof(
  comparing,
  fc.constantFrom(
    "x' == x + 1",
    "x' == x + 2 && x != y",
    "x' == x - 1 && y' == y + 1",
    "x' == x + 1 && y' < x",
    "y' == y - 3",
    "x' >= 0",
    "x > 7",
    "y == 0",
  ),
);
const BACKBONES = [
  ["i>a", "a>b", "b>o"],
  ["i>a", "a>b", "b>a", "a>o"],
  ["i>ab", "a>c", "b>d", "cd>o"],
];
const extra = fc.constantFrom("a>a", "a>b", "a>c", "b>b", "b>o", "i>a", "a>o", "b>d", "c>a");
const nets = (guard: fc.Arbitrary<string>) =>
  fc
    .tuple(
      fc.constantFrom(...BACKBONES),
      fc.array(extra, { maxLength: 2 }),
      fc.array(guard, { minLength: 6, maxLength: 6 }),
    )
    .map(([backbone, extras, guards]): DataStep[] =>
      [...backbone, ...extras].map((shape, index) => {
        const [from, to] = shape.split(">").map((side) => [...side]);
        return { from, to, guard: guards[index] };
      }),
    )
    .filter((steps) => steps.some((step) => step.guard!.includes("'")));

type State = readonly [marking: string, x: number, y: number];

function successors({ from, to, guard }: DataStep, [marking, x, y]: State): State[] {
  if (!from.every((place) => marking.includes(place))) return [];
  const after = [...from.reduce((rest, place) => rest.replace(place, ""), marking), ...to].sort().join("");
  const allows = new Function("x", "y", "x_", "y_", `return ${guard!.replaceAll("'", "_")}`);
  const [xs, ys] = [guard!.includes("x'") ? domain : [x], guard!.includes("y'") ? domain : [y]];
  return xs.flatMap((nextX) =>
    ys.flatMap((nextY): State[] => (allows(x, y, nextX, nextY) ? [[after, nextX, nextY]] : [])),
  );
}

function enumerated(steps: readonly DataStep[]) {
  const states = new Map<string, State>([["i,0,0", ["i", 0, 0]]]);
  const edges = new Map<string, string[]>();
  const dead = new Set(steps.map((_, index) => `t${index}`));
  for (const [key, state] of states) {
    const next = steps.flatMap((step, index) => successors(step, state).filter(() => dead.delete(`t${index}`) || true));
    edges.set(key, next.map(String));
    for (const target of next) if (!states.has(String(target))) states.set(String(target), target);
  }
  const isFinal = (key: string) => key.startsWith("o,");
  const covers = (key: string) => key.includes("o") && !isFinal(key);
  const isStuck = (key: string) => edges.get(key)!.length === 0 && !key.includes("o");
  const ending = new Set([...states.keys()].filter((key) => key.includes("o") || isStuck(key)));
  for (const key of ending) for (const [source, targets] of edges) if (targets.includes(key)) ending.add(source);
  const keys = [...states.keys()];
  return {
    dead: [...dead],
    stuck: keys.some(isStuck),
    covers: keys.some(covers),
    loops: ending.size < states.size,
    ending,
  };
}

test.each([
  ["comparisons", 2, comparing],
  ["counters", 10, counting],
])("symbolic verdicts agree with enumeration on small finite domains: %s", async (_, most, guard) => {
  domain = Array.from({ length: most + 1 }, (_, value) => value);
  const seen = new Set<string>();
  const bounded = `type="Integer" minValue="0" maxValue="${most}"`;
  const property = fc.asyncProperty(nets(guard), async (steps) => {
    const source = dataNet({ x: bounded, y: bounded }, Object.fromEntries(steps.map((step, at) => [`t${at}`, step])));
    const { verdict, findings } = (await check(source)) as CheckResult;
    const truth = enumerated(steps);
    const ofKind = (kind: string) => findings.filter((finding) => finding.kind === kind);
    expect(verdict).toBe(truth.dead.length > 0 || truth.stuck || truth.covers || truth.loops ? "violated" : "holds");
    expect(ofKind("dead-transition").map(({ elements }) => elements[0])).toEqual(truth.dead);
    expect(ofKind("livelock").length > 0).toBe(truth.loops);
    expect(ofKind("improper-completion").length > 0).toBe(truth.covers);
    if (!truth.covers) expect(ofKind("deadlock").length > 0).toBe(truth.stuck);
    for (const { kind, witness, written } of findings.filter((finding) => finding.witness)) {
      let state: State = ["i", 0, 0];
      witness!.forEach((id, index) => {
        const { x = state[1], y = state[2] } = written![index];
        state = successors(steps[Number(id[1])], state).find((next) => next[1] === x && next[2] === y)!;
        expect(state).toBeDefined();
      });
      if (kind === "deadlock") expect(steps.flatMap((step) => successors(step, state))).toEqual([]);
      if (kind === "livelock") expect(truth.ending.has(String(state))).toBe(false);
    }
    for (const outcome of [verdict, ...findings.map(({ kind }) => kind)]) seen.add(outcome);
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
  expect(seen.size).toBeGreaterThan(4);
});

test("sparing orders of steps changes no verdict", async () => {
  domain = [0, 1, 2];
  const bounded = 'type="Integer" minValue="0" maxValue="2"';
  const idle = Array.from({ length: 24 }, (_, at) => at);
  const inner = (places: readonly string[]) => places.map((place) => `inner_${place}`);
  const seen = new Set<string>();
  const property = fc.asyncProperty(nets(comparing), async (steps) => {
    // The idle branches come last, so that the reduction must choose among the steps that share variables.
    const source = dataNet(
      { x: bounded, y: bounded },
      {
        fork: { from: ["i"], to: ["inner_i", ...idle.map((at) => `todo${at}`)] },
        ...Object.fromEntries(
          steps.map((step, at) => [`t${at}`, { ...step, from: inner(step.from), to: inner(step.to) }]),
        ),
        ...Object.fromEntries(idle.map((at) => [`idle${at}`, { from: [`todo${at}`], to: [`done${at}`] }])),
        join: { from: ["inner_o", ...idle.map((at) => `done${at}`)], to: ["o"] },
      },
    );
    const { verdict } = (await check(source, { timeout: 10 })) as CheckResult;
    const truth = enumerated(steps);
    expect(verdict).toBe(truth.dead.length > 0 || truth.stuck || truth.covers || truth.loops ? "violated" : "holds");
    seen.add(verdict);
  });
  await fc.assert(property, { seed: 3, numRuns: Number(process.env.FUZZ_RUNS ?? 12) });
  expect(seen.size).toBe(2);
});

import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import { atLeast, exactly, type Formula, type Predicate } from "../../../src/logic/formula.js";
import type { Net } from "../../../src/net/net.js";
import { compile } from "../../../src/net/structure.js";
import type { Answer, Tactic } from "../../../src/query/portfolio/attempt.js";
import { temporalAttempts } from "../../../src/query/temporal/attempts.js";
import { firingGoals, HomeTactics } from "../../../src/query/temporal/home.js";
import { netOf, randomNets } from "../../support/nets.js";
import { plainCtl } from "../../support/plain-ctl.js";
import { plainFire, plainSearch, type PlainState } from "../../support/plain-search.js";
import { concurrentNets, plainSomeRun, randomFormulas } from "../../support/plain-temporal.js";

const RUNS = { seed: Number(process.env.WHYNET_SEED ?? 6), numRuns: Number(process.env.WHYNET_RUNS ?? 600) };
const nets = fc.oneof(randomNets(), concurrentNets());

function questions(logic: "ctl" | "ltl", size: number) {
  return nets.chain((net) => fc.tuple(fc.constant(net), randomFormulas(net, logic, size)));
}

/** What each tactic answers alone. One that can only refute may go on for ever, so each has a number of turns. */
async function answersOf<Result extends Answer>(tactics: Tactic<Result>[], turns = 20): Promise<Result[]> {
  const answers: Result[] = [];
  for (const [index, tactic] of tactics.entries()) {
    const attempt = tactic.start(new Budget());
    let step = await attempt.next();
    for (let turn = 0; !step.done && (index === 0 || turn < turns); turn++) step = await attempt.next();
    if (step.done && step.value !== undefined) answers.push(step.value);
  }
  expect(answers.length).toBeGreaterThan(0);
  return answers;
}

function markingAfter(net: Net, path: readonly number[]): number[] {
  const start = net.places.map(({ tokens }) => tokens);
  return path.reduce((marking, transition) => plainFire(net, marking, transition)!, start);
}

function stateAfter(states: PlainState[], net: Net, path: readonly number[]): number {
  const reached = markingAfter(net, path).join();
  return states.findIndex(({ marking }) => marking.join() === reached);
}

it("keeps the point at which paths part, which only CTL can see", async () => {
  const net = netOf(
    { r: 0, x: 0, y: 0, p: 1, q: 1 },
    "a: p -> s",
    "b: p -> t",
    "sx: s r -> x r",
    "ty: t r -> y r",
    "v: q -> r",
  );
  const possible = (operand: Formula): Formula => ({ op: "E", operand: { op: "F", operand } });
  const open: Formula = { op: "and", operands: [atLeast(0, 1), possible(atLeast(1, 1)), possible(atLeast(2, 1))] };
  const formula: Formula = { op: "E", operand: { op: "U", left: possible(atLeast(1, 1)), right: open } };
  const answers = await answersOf(temporalAttempts(compile(net), formula, "ctl"));
  expect(answers.map(({ value }) => value)).toEqual([true, true, true]);
});

describe("every tactic agrees with the definitions, with and without reductions", { timeout: 600_000 }, () => {
  it("on CTL", () =>
    fc.assert(
      fc.asyncProperty(questions("ctl", 6), async ([net, formula]) => {
        const states = plainSearch(net, 200);
        fc.pre(states !== undefined);
        const [expected] = plainCtl(net, states, formula);
        for (const reduce of [true, false]) {
          const answers = await answersOf(temporalAttempts(compile(net), formula, "ctl", { reduce }));
          for (const { value } of answers) expect(value).toBe(expected);
        }
      }),
      RUNS,
    ));

  it("on LTL, and its runs replay", () =>
    fc.assert(
      fc.asyncProperty(questions("ltl", 5), async ([net, operand]) => {
        const states = plainSearch(net, 40);
        fc.pre(states !== undefined);
        const expected = !plainSomeRun(states, { op: "not", operand });
        for (const reduce of [true, false]) {
          for (const answer of await answersOf(
            temporalAttempts(compile(net), { op: "A", operand }, "ltl", { reduce }),
          )) {
            const { value, path, loop } = answer;
            expect(value).toBe(expected);
            if (value) continue;
            const end = stateAfter(states, net, path!);
            expect(end).toBeGreaterThanOrEqual(0);
            if (loop !== undefined) expect(stateAfter(states, net, path!.slice(0, loop))).toBe(end);
          }
        }
      }),
      RUNS,
    ));

  it("on LTL with weak and strong fairness", () => {
    const constraint = fc.record({
      kind: fc.constantFrom("weak" as const, "strong" as const),
      labels: fc.array(fc.nat(7), { minLength: 1, maxLength: 2 }),
    });
    return fc.assert(
      fc.asyncProperty(questions("ltl", 3), fc.array(constraint, { minLength: 2 }), async ([net, operand], drawn) => {
        const states = plainSearch(net, 40);
        fc.pre(states !== undefined);
        const fairness = drawn.map(({ kind, labels }) => ({
          kind,
          labels: labels.map((label) => label % net.transitions.length),
        }));
        const expected = plainSomeRun(states, operand, fairness);
        const answers = await answersOf(temporalAttempts(compile(net), { op: "E", operand }, "ltl", { fairness }));
        for (const { value } of answers) expect(value).toBe(expected);
      }),
      RUNS,
    );
  });

  it("on liveness and reversibility", () =>
    fc.assert(
      fc.asyncProperty(nets, fc.boolean(), fc.boolean(), async (net, asksLive, reduce) => {
        const states = plainSearch(net, 200);
        fc.pre(states !== undefined);
        const goals = asksLive ? firingGoals(net.transitions.map((_, index) => [index])) : [exactly(states[0].marking)];
        const possible = (operand: Predicate): Formula => ({ op: "E", operand: { op: "F", operand } });
        const flags = goals.map((goal) => plainCtl(net, states, possible(goal)));
        for (const { value, path, lost } of await answersOf(new HomeTactics(compile(net), goals, { reduce }).all, 10)) {
          expect(value).toBe(flags.flat().every(Boolean));
          if (!value) expect(flags[lost!][stateAfter(states, net, path!)]).toBe(false);
        }
      }),
      RUNS,
    ));
});

import { expect, test } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import { holdAtLeast, joined, type Condition } from "../../../src/logic/condition.js";
import { toCondition } from "../../../src/net/conditions.js";
import { initialMarking } from "../../../src/net/net.js";
import { compile, type Structure } from "../../../src/net/structure.js";
import type { Answer, Attempt } from "../../../src/query/portfolio/attempt.js";
import { focusOn } from "../../../src/query/portfolio/focus.js";
import type { Goal } from "../../../src/query/portfolio/goal.js";
import { guidedSearch } from "../../../src/query/portfolio/guided-search.js";
import { Portfolio } from "../../../src/query/portfolio/portfolio.js";
import { Scheduler } from "../../../src/query/portfolio/scheduler.js";
import { sharedSearch } from "../../../src/query/portfolio/shared-search.js";
import { Simplifier } from "../../../src/query/portfolio/simplify.js";
import { equationOf, StateEquation } from "../../../src/query/portfolio/state-equation.js";
import { Traps } from "../../../src/query/portfolio/traps.js";
import { Walker } from "../../../src/query/portfolio/walker.js";
import { boundedCases, plainHolds, plainReplay, randomPredicates } from "../../support/conditions.js";
import { netOf } from "../../support/nets.js";
import { plainCtl, randomCtl } from "../../support/plain-ctl.js";

const cases = boundedCases(2500, randomPredicates, 2)
  .map(({ net, states, question }) => {
    const structure = compile(net);
    const target = question.op === "deadlock" ? question : toCondition(structure, question);
    const isReachable = states.some(({ marking }) => plainHolds(net, marking, question));
    return { net, states, structure, question, target, isReachable };
  })
  .filter(
    ({ net, states, question, target }) => target.op !== "constant" && !plainHolds(net, states[0].marking, question),
  );

function expectRight({ net, question, isReachable }: (typeof cases)[number], answer: Answer | undefined) {
  expect(answer?.value).toBe(isReachable);
  if (isReachable) expect(plainHolds(net, plainReplay(net, answer!.path!), question)).toBe(true);
}

async function finished<Result>(attempt: Attempt<Result>) {
  for (;;) {
    const { done, value } = await attempt.next();
    if (done) return value;
  }
}

function solved(structure: Structure, condition: Condition, withTraps: boolean) {
  const traps = new Traps(structure);
  const program = equationOf(structure, initialMarking(structure.net));
  return program.solve(condition, (values) => (withTraps ? traps.refute(values) : undefined), 1).next().value;
}

function goalOf(target: Goal["target"]) {
  const goal = {
    target,
    answer: undefined as Answer | undefined,
    isOpen: () => goal.answer === undefined,
    onAnswer: (answer: Answer) => void (goal.answer = answer),
  };
  return goal;
}

test("the state equation excludes nothing reachable, and most of the rest", () => {
  let excluded = 0;
  for (const { structure, question, isReachable, states } of cases) {
    const equation = new StateEquation(structure, new Budget());
    if (equation.excludes(question)) {
      expect(isReachable).toBe(false);
      excluded++;
    }
    for (const { marking } of states.slice(-3)) {
      const sums = marking.flatMap((tokens, place) =>
        [1, -1].map((factor) => ({ op: "atMost" as const, sum: [{ place, factor }], bound: factor * tokens })),
      );
      expect(equation.excludes({ op: "and", operands: sums })).toBe(false);
    }
  }
  expect(excluded).toBeGreaterThan(0.8 * cases.filter(({ isReachable }) => !isReachable).length);
});

test("the state equation knows that counts are whole", () => {
  const equation = new StateEquation(compile(netOf({ a: 5 }, "take: a*2 -> b", "give: b -> a*2")), new Budget());
  expect(equation.excludes({ op: "atMost", sum: [{ place: 0, factor: 1 }], bound: 0 })).toBe(true);
});

test("traps prove the mutual exclusion that the equation alone cannot", () => {
  const net = netOf(
    { in1: 0, in2: 0, idle1: 1, idle2: 1, out1: 1, out2: 1 },
    "enter1: idle1 out1 out2 -> in1 out2",
    "enter2: idle2 out2 out1 -> in2 out1",
    "leave1: in1 -> idle1 out1",
    "leave2: in2 -> idle2 out2",
  );
  const both = joined("and", [holdAtLeast([0], 1), holdAtLeast([1], 1)]);
  expect(solved(compile(net), both, false)).toBeInstanceOf(Float64Array);
  expect(solved(compile(net), both, true)).toBe("infeasible");
});

test("traps alone refute nothing reachable", () => {
  for (const { structure, question } of cases.filter(({ isReachable }) => isReachable)) {
    expect(solved(structure, toCondition(structure, question), true)).not.toBe("infeasible");
  }
});

test("the state equation gives up where numbers would not be exact", () => {
  const net = netOf({ a: 1 }, "one: a -> b*4000000007", "two: b -> c*4000000009", "three: c -> d*4000000011");
  expect(new StateEquation(compile(net), new Budget()).excludes(holdAtLeast([3], 2 ** 52))).toBe(false);
});

test("walks meet what is reachable, by paths that fire", () => {
  for (const sample of cases) {
    const walker = new Walker(sample.structure, [sample.target], 0);
    const isMet = walker.advance(sample.isReachable ? 200_000 : 500).length > 0;
    expectRight(sample, { value: isMet, methods: [], path: walker.trail });
  }
});

test("the guided search agrees with plain search", async () => {
  for (const sample of cases)
    expectRight(sample, await finished(guidedSearch(sample.net, sample.target, new Budget())));
});

test("the shared search agrees with plain search", async () => {
  for (const sample of cases) {
    const goal = goalOf(sample.target);
    await finished(sharedSearch(sample.structure, [goal], new Budget()));
    expectRight(sample, goal.answer);
  }
});

test("a goal on its own reduced net agrees with plain search", async () => {
  for (const sample of cases) {
    const scheduler = new Scheduler(new Budget());
    const goal = goalOf(sample.target);
    focusOn(goal, sample.structure, scheduler, true);
    await scheduler.run();
    expectRight(sample, goal.answer);
  }
});

test("the whole portfolio agrees with plain search", async () => {
  for (const sample of cases.slice(0, 80)) {
    const scheduler = new Scheduler(new Budget());
    const goal = goalOf(sample.target);
    new Portfolio(sample.structure, scheduler, { needsWitness: true }).ask(sample.question, goal);
    await scheduler.run();
    expectRight(sample, goal.answer);
  }
});

test("simplifying keeps the value of a CTL formula", () => {
  for (const { net, states, question } of boundedCases(1200, (net) => randomCtl(net, true))) {
    const simpler = new Simplifier(compile(net), new Budget()).formula(question);
    expect(plainCtl(net, states, simpler)[0]).toBe(plainCtl(net, states, question)[0]);
  }
});

import { describe, expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { constant } from "../../src/logic/condition.js";
import type { Predicate } from "../../src/logic/formula.js";
import type { Net } from "../../src/net/net.js";
import { reduceNet, RULES } from "../../src/net/reductions/reduce.js";
import { compile } from "../../src/net/structure.js";
import { boundedCases, plainHolds, plainReplay, randomPredicates } from "../support/conditions.js";
import { netOf } from "../support/nets.js";
import { plainCtl, randomCtl } from "../support/plain-ctl.js";
import { plainSearch, type PlainState } from "../support/plain-search.js";

const DEADLOCK: Predicate = { op: "deadlock" };
const predicates = boundedCases(2500, randomPredicates);
const formulas = {
  ctl: boundedCases(900, (net) => randomCtl(net, false, 2)),
  steps: boundedCases(500, (net) => randomCtl(net, true, 2)),
};

function pathTo(states: PlainState[], target: number): number[] {
  if (target === 0) return [];
  const source = states.findIndex(({ edges }) => edges.some((edge) => edge.target === target));
  return [...pathTo(states, source), states[source].edges.find((edge) => edge.target === target)!.transition];
}

const hasChanged = (net: Net, reduced: Net) =>
  net.transitions.length !== reduced.transitions.length ||
  net.places.map(({ tokens }) => tokens).join() !== reduced.places.map(({ tokens }) => tokens).join();

/** What runs show of a predicate, without repetition: each beginning, and each way of staying put for ever. */
function stutterFreeTraces(net: Net, states: PlainState[], predicate: Predicate): string[] {
  const values = states.map(({ marking }) => plainHolds(net, marking, predicate));
  const staying = [false, true].map((value) =>
    plainCtl(net, states, {
      op: "E",
      operand: { op: "G", operand: value ? predicate : { op: "not", operand: predicate } },
    }),
  );
  const traces = new Set<string>();
  const seen = new Set(["0 0"]);
  for (const entry of seen) {
    const [state, changes] = entry.split(" ").map(Number);
    traces.add(`${values[0]} ${changes}`);
    if (staying[Number(values[state])][state]) traces.add(`${values[0]} ${changes} for ever`);
    for (const { target } of states[state].edges)
      seen.add(`${target} ${Math.min(4, changes + Number(values[target] !== values[state]))}`);
  }
  return [...traces].sort();
}

describe.each([
  ...Object.entries(RULES).map(([name, rule]) => [name, [rule]] as const),
  ["all rules", Object.values(RULES)] as const,
])("%s", (_, rules) => {
  const keeps = (kind: any) => rules.some((rule) => rule.keeps.includes(kind));

  test.for((["reachability", "deadlock"] as const).filter(keeps))("keeps %s, and its witnesses map back", (kind) => {
    let applied = 0;
    for (const { net, states, question } of predicates) {
      const reduced = reduceNet(
        compile(net),
        kind === "deadlock" ? constant(true) : question,
        kind,
        new Budget(),
        rules,
      );
      if (!hasChanged(net, reduced.net)) continue;
      applied++;
      const [sought, target] = kind === "deadlock" ? [DEADLOCK, DEADLOCK] : [question, reduced.formula as Predicate];
      const fewer = plainSearch(reduced.net)!;
      const found = fewer.findIndex(({ marking }) => plainHolds(reduced.net, marking, target));
      expect(found >= 0).toBe(states.some(({ marking }) => plainHolds(net, marking, sought)));
      if (found >= 0)
        expect(plainHolds(net, plainReplay(net, reduced.restore(pathTo(fewer, found))), sought)).toBe(true);
    }
    expect(applied).toBeGreaterThan(3);
  });

  test.runIf(keeps("ltl"))("keeps the runs up to repetition", () => {
    for (const { net, states, question } of predicates.slice(0, 600)) {
      const reduced = reduceNet(compile(net), question, "ltl", new Budget(), rules);
      if (!hasChanged(net, reduced.net)) continue;
      expect(stutterFreeTraces(reduced.net, plainSearch(reduced.net)!, reduced.formula as Predicate)).toEqual(
        stutterFreeTraces(net, states, question),
      );
    }
  });

  test.for((["ctl", "steps"] as const).filter(keeps))("keeps %s", (kind) => {
    for (const { net, states, question } of formulas[kind]) {
      const reduced = reduceNet(compile(net), question, kind, new Budget(), rules);
      if (!hasChanged(net, reduced.net)) continue;
      expect(plainCtl(reduced.net, plainSearch(reduced.net)!, reduced.formula)[0]).toBe(
        plainCtl(net, states, question)[0],
      );
    }
  });
});

test("a lasso maps back to a sequence whose end repeats", () => {
  const net = netOf(
    { start: 1 },
    "enter: start -> a",
    "go: a -> b",
    "turn: b -> c",
    "back: c -> a",
    "watch: seen -> seen",
  );
  const reduced = reduceNet(compile(net), { op: "fireable", transitions: [1] }, "ltl", new Budget());
  const step = (id: string) => reduced.net.transitions.findIndex(({ origin }) => origin.id === id);
  expect(reduced.restoreLasso([step("enter"), step("go"), step("back")], 1)).toEqual({ path: [0, 1, 2, 3], loop: 1 });
});

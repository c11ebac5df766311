import fc from "fast-check";
import { expect, it } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import type { Successors } from "../../../src/core/transition-system.js";
import { toBuchi } from "../../../src/logic/buchi-translation.js";
import { CtlTable } from "../../../src/logic/ctl.js";
import type { Formula } from "../../../src/logic/formula.js";
import { MAYBE, valueOnRun, YES } from "../../../src/logic/ltl-evaluation.js";
import { mapPredicates, toCondition } from "../../../src/net/conditions.js";
import { compile } from "../../../src/net/structure.js";
import { abstracted } from "../../../src/query/temporal/atoms.js";
import { Bias } from "../../../src/search/temporal/bias.js";
import { CtlSearch } from "../../../src/search/temporal/ctl-search.js";
import { LazyGraph } from "../../../src/search/temporal/lazy-graph.js";
import { LtlSearch } from "../../../src/search/temporal/ltl-search.js";
import { completed, type ObservedSystem } from "../../../src/search/temporal/observed-system.js";
import { Reader } from "../../../src/search/temporal/product.js";
import { plainHolds } from "../../support/conditions.js";
import { netOf } from "../../support/nets.js";
import { plainCtl } from "../../support/plain-ctl.js";
import type { PlainState } from "../../support/plain-search.js";
import { plainSomeRun, randomFormulas } from "../../support/plain-temporal.js";

const RUNS = { seed: Number(process.env.WHYNET_SEED ?? 6), numRuns: Number(process.env.WHYNET_RUNS ?? 300) };
const budget = new Budget();
/** It only gives the atoms their meaning: the graphs here are no net's. */
const NET = netOf({ a: 0, b: 0, c: 0 }, "t: a ->");
const letters = fc.array(fc.nat(1), { minLength: 3, maxLength: 3 });

function graphs(size: number): fc.Arbitrary<PlainState[]> {
  const edge = fc.record({ transition: fc.nat(3), target: fc.nat(size - 1) });
  const edges = fc
    .constantFrom(0, 1, 1, 2, 2, 2, 3)
    .chain((length) => fc.array(edge, { minLength: length, maxLength: length }));
  return fc.noBias(
    fc.array(fc.record({ marking: letters, depth: fc.constant(0), edges }), { minLength: size, maxLength: size }),
  );
}

/** The plain evaluators read `fireable` and `deadlock` in different ways, so the atoms are spelt out first. */
function formulas(logic: "ctl" | "ltl", size: number): fc.Arbitrary<Formula> {
  return randomFormulas(NET, logic, size).map((formula) =>
    mapPredicates(formula, (atom) => toCondition(compile(NET), atom)),
  );
}

/** A system whose groups have any number of successors. */
function observed(states: PlainState[], whole: Formula) {
  const { formula, atoms } = abstracted(compile(NET), whole);
  let current = 0;
  const model: ObservedSystem = {
    atoms: atoms.length,
    holds: (atom) => plainHolds(NET, states[current].marking, atoms[atom]),
    system: {
      groups: 4,
      start: (out) => add(out, -1, 0),
      enter: (words, offset) => void (current = words[offset]),
      enabled: (into) => (into.set([0, 1, 2, 3]), 4),
      fire(groups, count, out) {
        for (const { transition, target } of states[current].edges) {
          if (groups.subarray(0, count).includes(transition)) add(out, transition, target);
        }
      },
    },
  };
  return { model, formula, atoms };
}

function add(out: Successors, label: number, state: number): void {
  const offset = out.open(1);
  out.words[offset] = state;
  out.close(label, offset + 1);
}

it("never gives a wrong value to a CTL formula, however little effort it has", () => {
  const seen = new Set<number>();
  const property = fc.property(
    graphs(24),
    formulas("ctl", 7),
    fc.integer({ min: 1, max: 120 }),
    (states, whole, effort) => {
      const { model, formula } = observed(states, whole);
      const table = new CtlTable();
      const search = new CtlSearch(model, new LazyGraph(model.system, budget), table, new Bias(effort));
      const expected = plainCtl(NET, states, whole)[0];
      const truth = completed(search.value(table.of(formula), 0, effort), budget);
      seen.add(truth);
      if (truth !== MAYBE) expect(truth === YES).toBe(expected);
      expect(completed(search.decide(table.of(formula)), budget)).toBe(expected);
    },
  );
  fc.assert(property, RUNS);
  expect(seen.size).toBe(3);
}, 600_000);

it("finds a fair accepted run exactly if there is one", () => {
  const constraints = fc.array(
    fc.record({
      kind: fc.constantFrom("weak" as const, "strong" as const),
      labels: fc.array(fc.nat(3), { minLength: 1, maxLength: 2 }),
    }),
    { maxLength: 4 },
  );
  const property = fc.property(
    graphs(8),
    formulas("ltl", 5),
    constraints,
    fc.boolean(),
    (states, whole, fairness, dives) => {
      const { model, formula } = observed(states, whole);
      const plan = { fairness, bias: dives ? new Bias(1) : undefined };
      const search = new LtlSearch(
        new Reader(model, toBuchi(formula, budget)),
        new LazyGraph(model.system, budget),
        plan,
      );
      expect(completed(search.find(), budget) !== "none").toBe(plainSomeRun(states, whole, fairness));
    },
  );
  fc.assert(property, RUNS);
}, 600_000);

it("translates long formulas to automata that accept just their runs", () => {
  const runs = fc.array(fc.tuple(fc.array(letters, { minLength: 1, maxLength: 6 }), fc.nat(5)), {
    minLength: 10,
    maxLength: 10,
  });
  const property = fc.property(formulas("ltl", 12), fc.noBias(runs), (whole, lassos) => {
    const automaton = toBuchi(observed([], whole).formula, budget);
    for (const [word, drawn] of lassos) {
      const loop = drawn % word.length;
      const states = word.map((marking, at) => ({
        marking,
        depth: at,
        edges: [{ transition: 0, target: at + 1 < word.length ? at + 1 : loop }],
      }));
      const { model, formula, atoms } = observed(states, whole);
      const values = word.map((marking) => atoms.map((atom) => Number(plainHolds(NET, marking, atom)) * YES));
      const found = completed(
        new LtlSearch(new Reader(model, automaton), new LazyGraph(model.system, budget)).find(),
        budget,
      );
      expect(found !== "none").toBe(valueOnRun(formula, values, loop) === YES);
    }
  });
  fc.assert(property, RUNS);
}, 600_000);

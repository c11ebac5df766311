import fc from "fast-check";
import { expect, it } from "vitest";
import type { Decision } from "../../../src/check/decision.js";
import { explainAll } from "../../../src/check/findings.js";
import { decideProperty } from "../../../src/check/properties.js";
import { decideTemporal } from "../../../src/check/temporal/formula.js";
import { Budget } from "../../../src/core/budget.js";
import type { Formula } from "../../../src/logic/formula.js";
import type { Net } from "../../../src/net/net.js";
import { NetSpace } from "../../../src/query/net-space.js";
import { expectReplay } from "../../support/checking.js";
import { randomNets } from "../../support/nets.js";
import { plainCtl } from "../../support/plain-ctl.js";
import { plainSearch, type PlainState } from "../../support/plain-search.js";
import { concurrentNets, plainSomeRun, randomFormulas } from "../../support/plain-temporal.js";

const RUNS = { seed: Number(process.env.WHYNET_SEED ?? 6), numRuns: Number(process.env.WHYNET_RUNS ?? 150) };
const nets = fc.oneof(randomNets(), concurrentNets());

async function explained(net: Net, decide: (space: NetSpace) => Promise<Decision>, reduce = true) {
  const space = new NetSpace(net, new Budget(), reduce);
  const decision = await decide(space);
  const findings = (await explainAll(space, decision)).map(({ finding }) => finding);
  for (const finding of findings) {
    expectReplay(net, finding);
    if (finding.witness!.length > 0) expect(finding.explanation!.steps.length).toBeGreaterThan(0);
    if (finding.loop !== undefined) expectReplay(net, { ...finding, witness: finding.witness!.slice(0, finding.loop) });
  }
  return { holds: decision.verdict === "holds", findings };
}

/** The witness alone as a graph: it ends in its cycle, or goes on in every way that the net can. */
function alongWitness(states: PlainState[], witness: readonly string[], loop?: number): PlainState[] {
  const offset = witness.length;
  let at = states[0];
  const run = witness.map((id, step): PlainState => {
    const { target } = at.edges.find((edge) => `t${edge.transition}` === id)!;
    const next = step + 1 < offset ? step + 1 : (loop ?? offset + target);
    const state = { ...at, edges: at.edges.map((edge) => ({ transition: edge.transition, target: next })) };
    at = states[target];
    return state;
  });
  return [
    ...run,
    ...states.map((state) => ({
      ...state,
      edges: state.edges.map((edge) => ({ ...edge, target: edge.target + offset })),
    })),
  ];
}

it(
  "decides LTL, and every run that starts as the counterexample does breaks the formula",
  () =>
    fc.assert(
      fc.asyncProperty(
        nets.chain((net) => fc.tuple(fc.constant(net), randomFormulas(net, "ltl", 4))),
        async ([net, path]) => {
          const states = plainSearch(net, 40);
          fc.pre(states !== undefined);
          // An operator without a quantifier keeps the formula from being read as CTL.
          const formula: Formula = {
            op: "or",
            operands: [path, { op: "F", operand: { op: "constant", value: false } }],
          };
          const { holds, findings } = await explained(net, (space) => decideTemporal(space, formula, [], false));
          expect(holds).toBe(!plainSomeRun(states, { op: "not", operand: path }));
          expect(findings).toHaveLength(holds ? 0 : 1);
          for (const { witness, loop } of findings)
            expect(plainSomeRun(alongWitness(states, witness!, loop), path)).toBe(false);
        },
      ),
      RUNS,
    ),
  600_000,
);

it(
  "decides CTL, and its witnesses replay",
  () =>
    fc.assert(
      fc.asyncProperty(
        nets.chain((net) => fc.tuple(fc.constant(net), randomFormulas(net, "ctl", 6))),
        fc.boolean(),
        async ([net, formula], reduce) => {
          const states = plainSearch(net, 100);
          fc.pre(states !== undefined);
          const { holds, findings } = await explained(
            net,
            (space) => decideTemporal(space, formula, [], false),
            reduce,
          );
          expect(holds).toBe(plainCtl(net, states, formula)[0]);
          expect(findings.length).toBeLessThan(2);
        },
      ),
      RUNS,
    ),
  600_000,
);

/** The places that Busi and Gorrieri call active, for a net without inhibitor arcs, reset arcs and capacities. */
function activePlaces(net: Net, states: PlainState[], high: number[]): string[] {
  const has = (kind: string, place: number, transition: number) =>
    net.arcs.some((arc) => arc.kind === kind && arc.place === place && arc.transition === transition);
  const leadsToLow = (place: number, starts: number[]) => {
    const seen = new Set(starts);
    for (const state of seen) {
      for (const { transition, target } of states[state].edges) {
        if (!high.includes(transition) && has("input", place, transition)) return true;
        if (!has("output", place, transition)) seen.add(target);
      }
    }
    return false;
  };
  const secret = states.flatMap(({ edges }, source) =>
    edges.filter(({ transition }) => high.includes(transition)).map((edge) => ({ ...edge, source })),
  );
  return net.places.flatMap(({ id }, place) => {
    const after = secret.filter(({ transition }) => has("output", place, transition)).map(({ target }) => target);
    const instead = secret.filter(({ transition }) => has("input", place, transition)).map(({ source }) => source);
    return [after, instead].filter((starts) => leadsToLow(place, starts)).map(() => id);
  });
}

it(
  "finds exactly the active causal and conflict places",
  () =>
    fc.assert(
      fc.asyncProperty(
        randomNets(false),
        fc.array(fc.nat(8), { minLength: 1, maxLength: 3 }),
        fc.boolean(),
        async (net, drawn, reduce) => {
          const states = plainSearch(net, 100);
          fc.pre(states !== undefined);
          const high = drawn.map((index) => index % net.transitions.length);
          const options = { high: high.map((index) => `t${index}`) };
          const { holds, findings } = await explained(
            net,
            (space) => decideProperty(space, "noninterference", options),
            reduce,
          );
          const expected = activePlaces(net, states, high);
          expect(findings.map(({ elements }) => elements[0]).sort()).toEqual(expected.sort());
          expect(holds).toBe(expected.length === 0);
        },
      ),
      RUNS,
    ),
  600_000,
);

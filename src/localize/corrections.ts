import { HittingSets, minimalSolutions, type NumberSet } from "../logic/hitting-sets.js";
import type { Statement } from "../process/types/typed.js";
import type { Dependence } from "./dependence.js";
import type { Replay } from "./replay.js";
import { staticSlice } from "./slices.js";
import { isNormal, TraceFormula } from "./trace-formula.js";
import type { Verifier } from "./verify.js";

const LARGEST_SET = 4;
const MOST_SETS = 200;
const EFFORT = 1_000_000;

/** Asks the solver about the trace formula, in which only statements that can reach a failed goal may be abnormal. */
function withFormula<T>(
  run: Replay,
  dependence: Dependence,
  verifier: Verifier,
  work: (suspects: readonly Statement[]) => Promise<T>,
): Promise<T> {
  const goals = new Map(run.failures().map(({ goal }) => [goal.key, goal]));
  const suspects = new Set([...goals.values()].flatMap((goal) => [...staticSlice(dependence, goal).keys()]));
  const formula = new TraceFormula(
    run,
    [...suspects].filter(({ values }) => values.length > 0),
    verifier.budget,
  ).run();
  return verifier.within(formula, () => {
    verifier.solver.assert(...formula.hardClauses());
    return work(formula.suspects);
  });
}

/** The solutions of partial MaxSMT: the smallest sets of statements that, if abnormal, let the run meet every goal. */
export function smallestCorrections(run: Replay, dependence: Dependence, verifier: Verifier): Promise<Statement[][]> {
  const { solver, budget } = verifier;
  return withFormula(run, dependence, verifier, async (suspects) => {
    const refute = async (abnormal: NumberSet): Promise<NumberSet | undefined> => {
      const normal = [...suspects.keys()].filter((index) => !abnormal.includes(index));
      if (
        (await solver.check(
          normal.map((index) => isNormal(suspects[index])),
          EFFORT,
        )) !== "unsat"
      )
        return undefined;
      return (await solver.core()).map((at) => normal[at]);
    };
    const family = new HittingSets(budget, LARGEST_SET);
    const found: Statement[][] = [];
    for await (const set of minimalSolutions(family, refute)) {
      if (set.length === 0 || set.length > family.maxSize || found.length === MOST_SETS) break;
      family.maxSize = set.length;
      found.push(set.map((index) => suspects[index]));
    }
    return found;
  });
}

/** Statements that force the failure, with none to spare. */
export function forcingStatements(run: Replay, dependence: Dependence, verifier: Verifier): Promise<Statement[]> {
  return withFormula(run, dependence, verifier, async (suspects) => {
    const conflict = await verifier.solver.conflict(suspects.map(isNormal));
    return (conflict ?? []).map((index) => suspects[index]);
  });
}

import type { Guard, GuardVariable } from "../../formats/guards/read.js";
import { folded, tooHard } from "../../solver/smt-formulas.js";
import * as smt from "../../solver/smt-term.js";
import type { Literal, SmtTerm } from "../../solver/smt-term.js";
import type { Region } from "./regions.js";
import type { DataNet } from "./data-net.js";

/** A value for each variable. */
export type Valuation = readonly Literal[];

/** A firing sequence with the valuation before each step and after the last. */
export interface ValuedRun {
  readonly path: readonly number[];
  readonly valuations: readonly Valuation[];
}

/** The formula with these terms for the variables before and after a step. */
function between(
  variables: readonly GuardVariable[],
  formula: SmtTerm,
  before: readonly SmtTerm[],
  after: readonly SmtTerm[] = [],
): SmtTerm {
  const terms = new Map<string, SmtTerm | undefined>();
  variables.forEach(({ now, next }, index) => terms.set(now.symbol, before[index]).set(next.symbol, after[index]));
  return folded(smt.substitute(formula, ({ symbol }) => terms.get(symbol)));
}

function literals(variables: readonly GuardVariable[], valuation: Valuation): SmtTerm[] {
  return valuation.map((value, index) => smt.literal(value, variables[index].now.sort));
}

/** What is left of a guard or region once the values are put in. */
export function inValuation(
  { regions: { variables } }: DataNet,
  formula: SmtTerm,
  now: Valuation,
  next?: Valuation,
): SmtTerm {
  return between(variables, formula, literals(variables, now), next && literals(variables, next));
}

export interface Aim {
  /** The valuation to start from; the initial one by default. */
  readonly from?: Valuation;
  readonly into?: Region;
  /** The run must end with the values that it had before this step. */
  readonly repeatsFrom?: number;
}

/** The term of each variable before each step and after the last, and what the steps demand of those terms. */
export function unrolled(
  { regions: { variables } }: DataNet,
  guards: readonly Guard[],
  start: readonly SmtTerm[] = variables.map(({ initial, now }) => smt.literal(initial, now.sort)),
  into: Region = smt.TRUE,
): { moments: (readonly SmtTerm[])[]; demand: SmtTerm } {
  const moments = [start];
  const demands = guards.map(({ formula, writes }, step) => {
    const after = moments[step].slice();
    for (const variable of writes) after[variable] = smt.unknown(`\0${variable} ${step}`, after[variable].sort);
    moments.push(after);
    return between(variables, formula, moments[step], after);
  });
  return { moments, demand: smt.and([...demands, between(variables, into, moments.at(-1)!)]) };
}

/** Values with which the path can fire, or undefined if there are none. */
export async function valuedRun(net: DataNet, path: readonly number[], aim: Aim = {}): Promise<ValuedRun | undefined> {
  const { variables, formulas } = net.regions;
  const guards = path.map((transition) => net.guards[transition]);
  const { moments, demand: fires } = unrolled(net, guards, aim.from && literals(variables, aim.from), aim.into);
  const repeated = aim.repeatsFrom === undefined ? [] : moments[aim.repeatsFrom];
  const demand = smt.and([fires, ...repeated.map((term, at) => smt.equal(term, moments.at(-1)![at]))]);
  if (demand === smt.FALSE) return undefined;
  formulas.questions++;
  const model = await formulas.solver.solve(demand);
  if (model === "unknown") throw tooHard();
  if (model === "unsat") return undefined;
  return { path, valuations: moments.map((terms) => terms.map((term) => model.value(term) as Literal)) };
}

/** Throws unless each step's values satisfy its guard, by our own arithmetic. */
export function confirmValues(net: DataNet, { path, valuations }: ValuedRun): void {
  path.forEach((transition, step) => {
    const { formula, writes }: Guard = net.guards[transition];
    const [now, next] = [valuations[step], valuations[step + 1]];
    const outcome = inValuation(net, formula, now, next);
    if (outcome.kind !== "literal") throw tooHard();
    const keepsOthers = now.every(
      (value, variable) => writes.includes(variable) || String(value) === String(next[variable]),
    );
    if (outcome !== smt.TRUE || !keepsOthers)
      throw new Error(`The witness's values do not replay at step ${step + 1}.`);
  });
}

import { unique } from "../../core/arrays.js";
import { OutOfBudget } from "../../core/budget.js";
import type { Guard } from "../../formats/guards/read.js";
import type { Rational } from "../../solver/smt-rational.js";
import * as smt from "../../solver/smt-term.js";
import type { SmtTerm } from "../../solver/smt-term.js";
import type { DataNet } from "./data-net.js";
import { unrolled } from "./valued-run.js";

/** A cycle that adds a fixed amount to some variables in each round. */
export interface CountingLoop {
  readonly steps: readonly number[];
  /** Any number of rounds, none included, of those that leave the other live variables as they were. */
  readonly guard: Guard;
  /** One variable that it counts, and by how much. */
  readonly counter: number;
  readonly stride: Rational;
}

/** The cycle as one step, if it counts. That step does nothing that the cycle cannot, so searches stay exact. */
export async function countingLoop(
  net: DataNet,
  steps: readonly number[],
  live: ReadonlySet<number>,
): Promise<CountingLoop | undefined> {
  try {
    return await accelerated(net, steps, live);
  } catch (error) {
    if (error instanceof OutOfBudget && error.stoppedBy === "abstraction") return undefined;
    throw error;
  }
}

async function accelerated(
  net: DataNet,
  steps: readonly number[],
  live: ReadonlySet<number>,
): Promise<CountingLoop | undefined> {
  const { variables, formulas } = net.regions;
  const guards = steps.map((step) => net.guards[step]);
  const start = variables.map(({ now }) => now);
  const { moments, demand: round } = unrolled(net, guards, start);
  const last = moments.at(-1)!;
  const model = await formulas.solver.solve(round);
  if (typeof model !== "object") return undefined;
  const strides = new Map<number, Rational>();
  for (const variable of unique(guards.flatMap(({ writes }) => writes))) {
    if (!live.has(variable) || !smt.isNumeric(start[variable].sort)) continue;
    const gain = smt.arithmetic("-", last[variable], start[variable]);
    const stride = model.value(gain) as Rational;
    if (stride.sign !== 0 && !(await formulas.canHold(smt.and([round, smt.not(smt.equal(gain, smt.numeral(stride)))]))))
      strides.set(variable, stride);
  }
  if (strides.size === 0) return undefined;

  const after = (rounds: SmtTerm, variable: number): SmtTerm =>
    strides.has(variable)
      ? smt.arithmetic("+", start[variable], smt.arithmetic("*", smt.numeral(strides.get(variable)!), rounds))
      : start[variable];
  const inner = unique(moments.flat()).filter((term) => !start.includes(term as smt.Unknown)) as smt.Unknown[];
  const ends = [...live].map((variable) => smt.equal(last[variable], after(smt.numeral(1), variable)));
  const once = smt.and([round, ...ends]);
  const canRun = await formulas.without(inner, once);
  const [rounds, earlier] = ["rounds", "earlier"].map((name) => smt.unknown(`\0${name}`, smt.INT));
  const at = (count: SmtTerm): SmtTerm =>
    smt.substitute(canRun, ({ symbol }) =>
      after(
        count,
        start.findIndex((now) => now.symbol === symbol),
      ),
    );
  const isBetween = smt.and([smt.compare("<=", smt.numeral(0), earlier), smt.compare("<", earlier, rounds)]);
  const breaksOff = await formulas.without([earlier], smt.and([isBetween, smt.not(at(earlier))]));
  const writes = [...strides.keys()];
  const sums = writes.map((variable) => smt.equal(variables[variable].next, after(rounds, variable)));
  const formula = await formulas.without(
    [rounds],
    smt.and([smt.compare(">=", rounds, smt.numeral(0)), smt.not(breaksOff), ...sums]),
  );
  return { steps, guard: { formula, reads: [], writes }, counter: writes[0], stride: strides.get(writes[0])! };
}

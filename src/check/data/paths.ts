import { OutOfBudget } from "../../core/budget.js";
import { grouped } from "../../core/wording.js";
import { tooHard } from "../../solver/smt-formulas.js";
import type { Rational } from "../../solver/smt-rational.js";
import * as smt from "../../solver/smt-term.js";
import type { DataNet } from "./data-net.js";
import type { Region } from "./regions.js";
import type { SymbolicState } from "./symbolic-graph.js";
import { unrolled } from "./valued-run.js";

/** Rounds of the counting loops on a witness, tried in turn so that it stays short. */
const ROUNDS = [0, 1, 3, 10, 30, 100, 300, 1000, 3000];

/** A firing sequence that can end in the state with a valuation in `into`, which some of the state's must be. */
export async function pathTo(net: DataNet, state: SymbolicState, into: Region = smt.TRUE): Promise<number[]> {
  const states: SymbolicState[] = [];
  for (let at = state; at.parent; at = at.parent) states.push(at);
  states.reverse();
  if (states.every(({ loop }) => loop === undefined)) return states.map(({ transition }) => transition!);

  const guards = states.flatMap(({ transition, loop }) => [net.guards[transition!], ...(loop ? [loop.guard] : [])]);
  const { moments, demand } = unrolled(net, guards, undefined, into);
  let moment = 0;
  const counts = states.map(({ loop }) => {
    moment += loop ? 2 : 1;
    if (loop === undefined) return smt.numeral(0);
    const gain = smt.arithmetic("-", moments[moment][loop.counter], moments[moment - 1][loop.counter]);
    return smt.arithmetic("/", gain, smt.numeral(loop.stride));
  });
  const total = counts.reduce((sum, count) => smt.arithmetic("+", sum, count));
  for (const most of ROUNDS) {
    const model = await net.regions.formulas.solver.solve(
      smt.and([demand, smt.compare("<=", total, smt.numeral(most))]),
    );
    if (model === "unknown") throw tooHard();
    if (model === "unsat") continue;
    return states.flatMap(({ transition, loop }, index) => {
      const length = Number((model.value(counts[index]) as Rational).numerator);
      return [transition!, ...Array.from({ length }, () => loop!.steps).flat()];
    });
  }
  throw new OutOfBudget(
    "bound",
    `There is a fault, but its run takes over ${grouped(ROUNDS.at(-1)!)} rounds of a loop, too many to replay.`,
  );
}

import { statementsIn, type Statement, type TypedProcess } from "../process/types/typed.js";
import * as smt from "../solver/smt-term.js";
import type { SmtTerm } from "../solver/smt-term.js";
import { Replay } from "./replay.js";
import { Unrolling, type Step } from "./unrolling.js";
import { BOUNDS, unlessLimited, type Verifier } from "./verify.js";

/** The ids of the statements that no small run executes, or that compute a set which is empty in all of them. */
export async function idleStatements(process: TypedProcess, verifier: Verifier): Promise<Set<number>> {
  const idle = new Set(statementsIn(process.body).flatMap(({ id, values }) => (values.length > 0 ? [id] : [])));
  for (const bound of BOUNDS.slice(0, 2)) {
    if (idle.size === 0) break;
    await unlessLimited(() => strikeBusy(new Unrolling(process, bound, verifier.budget).run(), idle, verifier));
  }
  return idle;
}

function strikeBusy(unrolling: Unrolling, idle: Set<number>, verifier: Verifier): Promise<void> {
  const { solver } = verifier;
  const isBusy = ({ statement, path, values }: Step): SmtTerm => {
    const sets = isEmptySet(statement) ? [] : values.filter(({ sort }) => sort.kind === "set");
    return smt.and([path, ...sets.map((set) => smt.not(unrolling.sets.every(set, () => smt.FALSE)))]);
  };
  let open = unrolling.steps.map((step) => ({ id: step.statement.id, isBusy: isBusy(step) }));
  return verifier.within(unrolling, async () => {
    solver.assert(unrolling.assumed);
    for (let before = Infinity; idle.size > 0 && idle.size < before;) {
      before = idle.size;
      open = open.filter(({ id }) => idle.has(id));
      const model = await solver.solve(smt.or(open.map((each) => each.isBusy)));
      if (typeof model === "string") return;
      const run = new Replay(unrolling, model);
      for (const { id, isBusy } of open) if (run.holds(isBusy)) idle.delete(id);
    }
  });
}

function isEmptySet({ values }: Statement): boolean {
  return values.some((value) => value.kind === "set" && value.items.length === 0);
}

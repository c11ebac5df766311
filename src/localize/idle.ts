import { cached } from "../core/arrays.js";
import { statementsIn, type Statement, type TypedProcess } from "../process/types/typed.js";
import type { SmtModel } from "../solver/smt-model.js";
import * as smt from "../solver/smt-term.js";
import type { SmtTerm } from "../solver/smt-term.js";
import { Coverage } from "./coverage.js";
import { Replay } from "./replay.js";
import { Unrolling, type Bound, type Step } from "./unrolling.js";
import { BOUNDS, unlessLimited, type Verifier } from "./verify.js";

/** Finds the statements that no small run executes, or that compute a set which is empty in all of them. */
export class Idleness {
  /** What kept one version of the process busy mostly does so for the next. */
  private readonly models = new Map<Bound, SmtModel[]>();
  private atFirst?: ReadonlySet<number>;

  constructor(
    private readonly original: TypedProcess,
    private readonly verifier: Verifier,
  ) {}

  /** Whether a statement is idle in this version that is not in the original. */
  async grows(version: TypedProcess): Promise<boolean> {
    const idle = await this.idleIn(version);
    if (idle.size === 0) return false;
    const before = (this.atFirst ??= await this.idleIn(this.original));
    return [...idle].some((id) => !before.has(id));
  }

  private async idleIn(process: TypedProcess): Promise<Set<number>> {
    const idle = new Set(statementsIn(process.body).flatMap(({ id, values }) => (values.length > 0 ? [id] : [])));
    for (const bound of BOUNDS.slice(0, 2))
      if (idle.size > 0)
        await unlessLimited(() => this.strikeBusy(new Unrolling(process, bound, this.verifier.budget).run(), idle));
    return idle;
  }

  private async strikeBusy(unrolling: Unrolling, idle: Set<number>): Promise<void> {
    const { solver } = this.verifier;
    const isBusy = ({ statement, path, values }: Step): SmtTerm => {
      const sets = isEmptySet(statement) ? [] : values.filter(({ sort }) => sort.kind === "set");
      return smt.and([path, ...sets.map((set) => smt.not(unrolling.sets.every(set, () => smt.FALSE)))]);
    };
    const steps = unrolling.steps.filter(({ statement }) => idle.has(statement.id));
    const coverage = new Coverage(
      unrolling,
      steps.map((step) => [step.statement, isBusy(step)]),
    );
    const models = cached(this.models, unrolling.bound, () => []);
    for (const model of models) {
      if (coverage.uncovered.length === 0) break;
      const run = new Replay(unrolling, model);
      if (run.holds(unrolling.assumed)) coverage.strike(run);
    }
    if (coverage.uncovered.length > 0) {
      const found = await this.verifier.within(unrolling, () => {
        solver.assert(unrolling.assumed);
        return coverage.complete(solver);
      });
      if (models.length < steps.length) models.push(...found);
    }
    const left = new Set(coverage.uncovered);
    for (const { statement } of steps) if (!left.has(statement)) idle.delete(statement.id);
  }
}

function isEmptySet({ values }: Statement): boolean {
  return values.some((value) => value.kind === "set" && value.items.length === 0);
}

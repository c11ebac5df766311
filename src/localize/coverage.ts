import { cached } from "../core/arrays.js";
import type { Body, Statement } from "../process/types/typed.js";
import type { SmtModel } from "../solver/smt-model.js";
import * as smt from "../solver/smt-term.js";
import type { SmtTerm } from "../solver/smt-term.js";
import type { Solver } from "../solver/smt.js";
import { Replay } from "./replay.js";
import type { Unrolling } from "./unrolling.js";

/** Fewer statements than this are left to the plain question for any one of them. */
const MANY = 12;

/** Finds the statements for which no run of an unrolling meets a condition, such as that of coming there. */
export class Coverage {
  /** Per statement that no run has covered so far, its conditions. One of them is enough. */
  private readonly open = new Map<Statement, SmtTerm[]>();

  /** The solver gave up, so a run may cover a statement that is left. */
  isCutShort = false;

  constructor(
    private readonly unrolling: Unrolling,
    conditions: readonly (readonly [Statement, SmtTerm])[],
  ) {
    for (const [statement, condition] of conditions) cached(this.open, statement, () => []).push(condition);
  }

  get uncovered(): Statement[] {
    return [...this.open.keys()];
  }

  strike(run: Replay): void {
    for (const [statement, conditions] of this.open)
      if (conditions.some((condition) => run.holds(condition))) this.open.delete(statement);
  }

  /** Asks for runs until none covers more, and returns their models. The unrolling's definitions must be asserted. */
  async complete(solver: Solver, effort?: number): Promise<SmtModel[]> {
    const { open, unrolling } = this;
    const models: SmtModel[] = [];
    const covers = async (formula: SmtTerm): Promise<boolean> => {
      if (this.isCutShort) return false;
      const before = open.size;
      const model = await solver.solve(formula, effort);
      this.isCutShort = model === "unknown";
      if (typeof model === "string") return false;
      models.push(model);
      this.strike(new Replay(unrolling, model));
      return open.size < before;
    };
    // The solver changes as little as it can, so it would take a question for each branch.
    for (const side of sidesIn(unrolling.process.body).values()) {
      const wanted = side.flatMap((statement) => (open.has(statement) ? [smt.or(open.get(statement)!)] : []));
      if (wanted.length >= MANY) await covers(smt.and(wanted));
    }
    while (open.size > 0 && (await covers(smt.or([...open.values()].flat()))));
    return models;
  }
}

/** The statements by the sides of the decisions around them. As a rule, one run can pass all of a group. */
function sidesIn(body: Body, side = "", into = new Map<string, Statement[]>()): Map<string, Statement[]> {
  for (const statement of body) {
    cached(into, side, () => []).push(statement);
    statement.blocks.forEach((block, index) => sidesIn(block, `${side} ${index}`, into));
  }
  return into;
}

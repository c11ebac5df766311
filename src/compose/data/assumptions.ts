import { unique } from "../../core/arrays.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { listed } from "../../core/wording.js";
import type { Action } from "../../process/action.js";
import { freeVariables, partsIn, showExpression, type Expression } from "../../process/expression.js";
import { tooHard } from "../../solver/smt-formulas.js";
import * as smt from "../../solver/smt-term.js";
import type { SmtTerm } from "../../solver/smt-term.js";
import type { Solver } from "../../solver/smt.js";
import { roleOf, shownName } from "./names.js";
import { conflictBeside } from "./service-solver.js";
import type { Typing } from "./typing.js";

/** What `assume` says of the services. */
export class Assumptions {
  readonly claims: readonly SmtTerm[];
  private readonly sources: readonly Expression[];

  constructor(typing: Typing) {
    const { program, net } = typing.composition;
    const called = net.inscriptions.flatMap(({ action }) => {
      const step = action as Action;
      return step.kind === "invoke" ? [step.service] : [];
    });
    const services = new Set([...program.services.map(({ name }) => name), ...called]);
    this.sources = program.assumptions;
    this.claims = this.sources.map((source) => {
      refuseStrangers(source, services);
      return typing.translate(source, () => null, undefined, smt.BOOL) ?? smt.FALSE;
    });
  }

  /** The claims, and their copies for each call in the formula of a service that may answer differently each time. */
  about(formula: SmtTerm): SmtTerm[] {
    const answers = [...smt.unknownsOf(formula).values()].filter((unknown) => roleOf(unknown) === "answer");
    const copies = answers.flatMap((answer) =>
      this.claims.map((claim) =>
        smt.substitute(claim, ({ name, sort, args }) =>
          name === shownName(answer) ? smt.unknown(answer.name, sort, args) : undefined,
        ),
      ),
    );
    return unique([...this.claims, ...copies]);
  }

  /** Throws an `InputError` if no implementation satisfies them, and `OutOfBudget` if the solver finds none. */
  async refuseContradiction(solver: Solver): Promise<void> {
    const answer = await solver.satisfiable(smt.and(this.claims));
    if (answer === "sat") return;
    if (answer === "unknown") throw tooHard("whether the assumptions can hold together");
    const conflict = (await conflictBeside(solver, smt.TRUE, this.claims)) ?? [...this.claims.keys()];
    const culprits = conflict.map((index) => this.sources[index]);
    const cited = culprits.map((source) => `${showExpression(source)} (line ${source.line})`);
    const { line, column } = culprits.at(-1)!;
    const message =
      cited.length === 1
        ? `The assumption ${cited[0]} contradicts itself`
        : `The assumptions ${listed(cited)} contradict each other`;
    throw new InputError(`${message}, so anything would follow.`, { line, column });
  }
}

/** A misspelt service would be a new function, of which the assumption says nothing useful. */
function refuseStrangers(source: Expression, services: ReadonlySet<string>): void {
  for (const { name, line, column } of freeVariables(source)) {
    const message = `An assumption is about services, but "${name}" is a variable. Bind it with "forall ${name}: Type: …".`;
    throw new InputError(message, { line, column });
  }
  for (const part of partsIn([source])) {
    if (part.kind !== "call" || services.has(part.name)) continue;
    const { name, line, column } = part;
    throw new InputError(`There is no service "${name}".${didYouMean(name, services)}`, {
      line,
      column,
      element: name,
    });
  }
}

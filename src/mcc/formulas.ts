import { asReachability } from "../check/reachability.js";
import type { Formula } from "../logic/formula.js";
import { askJoined, negating, once, type Asker } from "../query/portfolio/askers.js";
import type { Portfolio } from "../query/portfolio/portfolio.js";
import { Simplifier } from "../query/portfolio/simplify.js";
import { askTemporal, type Logic } from "../query/temporal/ask.js";

/** Puts formulas to a portfolio: each is simplified and split, and a part about reachability is treated as such. */
export class Formulas {
  private readonly simplifier: Simplifier;

  constructor(
    private readonly portfolio: Portfolio,
    private readonly logic: Logic,
  ) {
    this.simplifier = new Simplifier(portfolio.structure, portfolio.scheduler.budget);
  }

  ask(formula: Formula, asker: Asker, key: number): void {
    if (asReachability(formula) !== undefined) return this.askSimplified(formula, asker, key);
    const { simplifier } = this;
    this.portfolio.scheduler.add({
      isWanted: () => asker.isOpen(),
      async *start() {
        yield;
        return simplifier.formula(formula);
      },
      onResult: (simpler: Formula) => this.askSimplified(simpler, asker, key),
    });
  }

  private askSimplified(formula: Formula, asker: Asker, key: number): void {
    if (formula.op === "constant") return asker.onAnswer({ value: formula.value, methods: ["simplification"] });
    const askPart = (part: Formula, partAsker: Asker): void => this.askSimplified(part, partAsker, key);
    if ("operands" in formula) return askJoined(formula.op, formula.operands, asker, askPart);
    if (formula.op === "A" && formula.operand.op === "and") {
      const parts = formula.operand.operands.map((operand): Formula => ({ op: "A", operand }));
      return askJoined("and", parts, asker, askPart);
    }
    const question = asReachability(formula);
    if (question === undefined) askTemporal(this.portfolio, formula, this.logic, once(asker), key);
    else this.portfolio.ask(question.predicate, question.isWanted ? asker : negating(asker), key);
  }
}

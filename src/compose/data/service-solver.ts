import type { Budget } from "../../core/budget.js";
import type { SmtModel } from "../../solver/smt-model.js";
import * as smt from "../../solver/smt-term.js";
import type { SmtTerm, Unknown } from "../../solver/smt-term.js";
import { Solver, withSolver, type Satisfiability } from "../../solver/smt.js";

/** The solver's steps for a question that it settles at once or, as a rule, never. */
const GLANCE = 30_000;
const MOST_SAMPLES = 8;

/**
 * Z3 looks for functions that are constant almost everywhere, so it finds none for `forall x: f(x) > x`. If a question
 * is not settled at once, this solver also tries functions that follow their arguments.
 */
class ServiceSolver extends Solver {
  override async solve(formula: SmtTerm, effort?: number): Promise<SmtModel | "unsat" | "unknown"> {
    if (quantifiedFunctions(formula).size > 0) {
      const plain = await super.solve(formula, GLANCE);
      if (plain !== "unknown") return plain;
      const shaped = await super.solve(withLinearFunctions(formula), 10 * GLANCE);
      if (typeof shaped === "object") return shaped;
      if ((await super.solve(withSamples(formula), GLANCE)) === "unsat") return "unsat";
    }
    return super.solve(formula, effort);
  }

  override async satisfiable(formula: SmtTerm, effort?: number): Promise<Satisfiability> {
    if (quantifiedFunctions(formula).size === 0) return super.satisfiable(formula, effort);
    const answer = await this.solve(formula, effort);
    return typeof answer === "object" ? "sat" : answer;
  }
}

/** As `withSolver`, for formulas about services. */
export function withServiceSolver<T>(budget: Budget, work: (solver: Solver) => Promise<T>): Promise<T> {
  return withSolver(budget, work, new ServiceSolver(budget));
}

/** As `Solver.conflict` beside `background`, but without a long search for functions that satisfy a part of the facts. */
export function conflictBeside(
  solver: Solver,
  background: SmtTerm,
  facts: readonly SmtTerm[],
): Promise<number[] | undefined> {
  const isHard = quantifiedFunctions(smt.and([background, ...facts])).size > 0;
  return solver.supposing(background, () => solver.conflict(facts, isHard ? GLANCE : undefined));
}

/** The parts of a formula, down to its outermost quantifiers. */
function outerParts(formula: SmtTerm): SmtTerm[] {
  return smt.subterms(formula, ({ kind }) => kind !== "binder");
}

/** By symbol, one use of each function from numbers to numbers that stands under a quantifier. */
function quantifiedFunctions(formula: SmtTerm): Map<string, Unknown> {
  const uses = outerParts(formula).flatMap((part) =>
    part.kind === "binder" ? [...smt.unknownsOf(part).values()] : [],
  );
  const numeric = uses.filter(({ sort, args }) => smt.isNumeric(sort) && args.some((arg) => smt.isNumeric(arg.sort)));
  return new Map(numeric.map((use) => [use.symbol, use]));
}

/** A formula that can hold just if `formula` can. It leads Z3 to try the quantifiers around the formula's numbers. */
function withSamples(formula: SmtTerm): SmtTerm {
  const numbers = smt.subterms(formula).filter(({ kind, sort }) => kind === "literal" && smt.isNumeric(sort));
  const samples = numbers
    .slice(0, MOST_SAMPLES)
    .flatMap((number) => [-1, 0, 1].map((offset) => smt.arithmetic("+", number, smt.numeral(offset))));
  const calls = [...quantifiedFunctions(formula).values()].flatMap((use) =>
    samples
      .filter(({ sort }) => use.args.every((arg) => arg.sort.text === sort.text))
      .map((sample) =>
        smt.withArgs(
          use,
          use.args.map(() => sample),
        ),
      ),
  );
  return smt.and([formula, ...calls.map((call) => smt.unknown("\0sampled", smt.BOOL, [call]))]);
}

/**
 * A formula that can hold only if `formula` can. Each quantified function is free at the arguments for which it is
 * used outside quantifiers, and piecewise linear elsewhere.
 */
function withLinearFunctions(formula: SmtTerm): SmtTerm {
  const symbols = quantifiedFunctions(formula);
  const calls = new Map<string, Unknown>();
  for (const part of outerParts(formula))
    if (part.kind === "unknown" && symbols.has(part.symbol)) calls.set(part.text, part);
  const definitions: SmtTerm[] = [];
  // A quantifier may bind the very names that a call uses.
  const named = (term: SmtTerm): SmtTerm => {
    const name = smt.unknown(`\0point${definitions.length}`, term.sort);
    definitions.push(smt.equal(name, term));
    return name;
  };
  const points = [...calls.values()].map((call) => ({ call, at: call.args.map(named), value: named(call) }));
  const shaped = smt.substitute(formula, (use) =>
    symbols.has(use.symbol)
      ? points
          .filter(({ call }) => call.symbol === use.symbol)
          .reduce(
            (rest, { at, value }) => smt.ite(smt.and(at.map((arg, i) => smt.equal(use.args[i], arg))), value, rest),
            linear(use),
          )
      : undefined,
  );
  return smt.and([shaped, ...definitions]);
}

/** An open constant plus each numeric argument times an open factor from -1 to 2, which may differ below zero. */
function linear({ symbol, sort, args }: Unknown): SmtTerm {
  const zero = smt.numeral(0, sort);
  const factors = sort.kind === "Real" ? [0.5, 2, -1, 1] : [2, -1, 1];
  return args.reduce(
    (sum, arg, index) => {
      if (arg.sort.kind !== "Int" && arg.sort.kind !== sort.kind) return sum;
      const multiple = (side: string): SmtTerm =>
        factors.reduce((other, factor) => {
          const isChosen = smt.unknown(`\0${symbol} ${index} ${side} ${factor}`, smt.BOOL);
          return smt.ite(isChosen, smt.arithmetic("*", smt.numeral(factor), arg), other);
        }, zero);
      return smt.arithmetic("+", sum, smt.ite(smt.compare("<", arg, zero), multiple("below"), multiple("above")));
    },
    smt.unknown(`\0${symbol}`, sort) as SmtTerm,
  );
}

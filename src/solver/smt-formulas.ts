import { cached } from "../core/arrays.js";
import { OutOfBudget } from "../core/budget.js";
import * as smt from "./smt-term.js";
import type { Literal, SmtTerm, Unknown } from "./smt-term.js";
import { evaluate } from "./smt-value.js";
import type { Solver } from "./smt.js";

const NO_UNKNOWNS = {
  unknown: (): never => {
    throw new Error("A constant term has an unknown.");
  },
};

/** The term with its operations on literals worked out. */
export function folded(term: SmtTerm): SmtTerm {
  const result = smt.withArgs(term, term.args.map(folded));
  if (result.kind !== "operation" || result.sort.kind === "set" || result.args.some(({ kind }) => kind !== "literal"))
    return result;
  if (["/", "div", "mod"].includes(result.operator) && /^0(\.0)?$/.test(result.args[1].text)) return result;
  return smt.literal(evaluate(result, NO_UNKNOWNS) as Literal, result.sort);
}

/** The constant and its value, if that is all that the formula says. */
function assignment(formula: SmtTerm): readonly [Unknown, SmtTerm] | undefined {
  const isConstant = (term: SmtTerm): term is Unknown => term.kind === "unknown" && term.args.length === 0;
  const [left, right] = formula.args;
  if (isConstant(formula)) return [formula, smt.TRUE];
  if (smt.isOperation(formula, "not")) return isConstant(left) ? [left, smt.FALSE] : undefined;
  if (!smt.isOperation(formula, "=")) return undefined;
  if (isConstant(left) && right.kind === "literal") return [left, right];
  return isConstant(right) && left.kind === "literal" ? [right, left] : undefined;
}

/** The conjunction with each value that it fixes put in, and its parts in a fixed order. */
export function tidied(formula: SmtTerm): SmtTerm {
  const fixed: SmtTerm[] = [];
  for (let rest = folded(formula); ;) {
    const values = new Map<string, SmtTerm>();
    for (const [constant, value] of smt.conjuncts(rest).flatMap((part) => [assignment(part) ?? []])) {
      if (constant === undefined || values.has(constant.symbol)) continue;
      values.set(constant.symbol, value!);
      fixed.push(
        value!.sort.kind !== "Bool" ? smt.equal(constant, value!) : value === smt.TRUE ? constant : smt.not(constant),
      );
    }
    if (values.size > 0) rest = folded(smt.substitute(rest, ({ symbol }) => values.get(symbol)));
    else {
      const parts = new Map([...fixed, ...smt.conjuncts(rest)].map((part) => [part.text, part]));
      return smt.and([...parts.keys()].sort().map((text) => parts.get(text)!));
    }
  }
}

/** Asks a solver about conjunctions, one independent part at a time, so that most answers are known already. */
export class Formulas {
  /** The questions that reached the solver. */
  questions = 0;

  private readonly satisfiable = new Map<string, boolean>();
  private readonly projections = new Map<string, SmtTerm>();
  private readonly unknowns = new WeakMap<SmtTerm, readonly Unknown[]>();

  constructor(readonly solver: Solver) {}

  /** Throws `OutOfBudget` if the solver cannot tell. */
  async canHold(formula: SmtTerm): Promise<boolean> {
    const whole = tidied(formula);
    if (whole.kind === "literal") return whole === smt.TRUE;
    for (const part of this.linkedParts(whole, () => true)) {
      if (assignment(part)) continue;
      if (!this.satisfiable.has(part.text)) {
        this.questions++;
        const answer = await this.solver.satisfiable(part);
        if (answer === "unknown") throw tooHard();
        this.satisfiable.set(part.text, answer === "sat");
      }
      if (!this.satisfiable.get(part.text)) return false;
    }
    return true;
  }

  /** What the formula says of the other constants, for some values of the hidden ones. */
  async without(hidden: readonly Unknown[], formula: SmtTerm): Promise<SmtTerm> {
    const symbols = new Set(hidden.map(({ symbol }) => symbol));
    const isHidden = ({ symbol }: Unknown): boolean => symbols.has(symbol);
    const parts: SmtTerm[] = [];
    for (const part of this.linkedParts(tidied(formula), isHidden)) {
      const all = this.unknownsOf(part);
      const bound = all.filter(isHidden);
      if (bound.length === 0) parts.push(part);
      else if (bound.length === all.length) parts.push(smt.truth(await this.canHold(part)));
      else parts.push(await this.eliminated(smt.exists(bound, part)));
    }
    return tidied(smt.and(parts));
  }

  private async eliminated(formula: SmtTerm): Promise<SmtTerm> {
    if (!this.projections.has(formula.text)) {
      this.questions++;
      const result = await this.solver.eliminate(formula);
      if (result === undefined) throw tooHard();
      this.projections.set(formula.text, result);
    }
    return this.projections.get(formula.text)!;
  }

  /** The conjunction cut into parts that share no unknown that `links`. */
  private linkedParts(formula: SmtTerm, links: (unknown: Unknown) => boolean): SmtTerm[] {
    const conjuncts = smt.conjuncts(formula);
    const users = new Map<string, number[]>();
    const linking = conjuncts.map((part) => this.unknownsOf(part).filter(links));
    linking.forEach((list, index) => list.forEach(({ symbol }) => cached(users, symbol, () => []).push(index)));
    const left = new Set(conjuncts.keys());
    const parts: SmtTerm[] = [];
    for (const first of left) {
      const members = new Set([first]);
      for (const member of members) {
        left.delete(member);
        for (const { symbol } of linking[member]) for (const other of users.get(symbol)!.splice(0)) members.add(other);
      }
      parts.push(smt.and([...members].sort((a, b) => a - b).map((member) => conjuncts[member])));
    }
    return parts;
  }

  private unknownsOf(term: SmtTerm): readonly Unknown[] {
    if (!this.unknowns.has(term)) this.unknowns.set(term, [...smt.unknownsOf(term).values()]);
    return this.unknowns.get(term)!;
  }
}

export function tooHard(what = "a condition"): OutOfBudget {
  return new OutOfBudget("abstraction", `The solver cannot decide ${what}; it is sure to only for linear arithmetic.`);
}

import { cached } from "../core/arrays.js";
import { OutOfBudget, type Budget } from "../core/budget.js";
import { graphOf, strongComponents } from "../core/components.js";
import { simplified } from "./buchi-simplification.js";
import type { Buchi, BuchiState } from "./buchi.js";
import { LtlTable, type Ltl } from "./ltl.js";
import type { Temporal } from "./temporal.js";

const MOST_EDGES = 200_000;
const MOST_MARKS = 32;
/** Longer lists of terms are not searched for needless ones, which takes quadratic time. */
const MOST_COMPARED = 500;

/** One way to satisfy a formula. Each part is a set, a bit for each member. */
interface Term {
  /** The literals that hold now, and their opposites. */
  readonly literals: bigint;
  readonly opposites: bigint;
  /** The formulas that hold from the next state on. */
  readonly next: bigint;
  /** The until-formulas that are put off. */
  readonly promises: bigint;
}

const NOTHING: Term = { literals: 0n, opposites: 0n, next: 0n, promises: 0n };

function bit(index: number): bigint {
  return 1n << BigInt(index);
}

function members(set: bigint): number[] {
  const digits = set.toString(2);
  const found: number[] = [];
  for (let at = digits.indexOf("1"); at >= 0; at = digits.indexOf("1", at + 1)) found.push(digits.length - 1 - at);
  return found.reverse();
}

function asksNoMore(term: Term, other: Term): boolean {
  return ((term.literals & ~other.literals) | (term.next & ~other.next) | (term.promises & ~other.promises)) === 0n;
}

function tooLarge(): OutOfBudget {
  return new OutOfBudget("bound", "The formula's automaton is too large. Check its parts one at a time.");
}

/** The automaton of the runs that satisfy an LTL formula, by Couvreur's tableau: a state is a set of obligations. */
export function toBuchi(formula: Temporal, budget: Budget): Buchi {
  const table = new LtlTable();
  const tableau = new Tableau(budget);
  const obligations = [[table.of(formula)].flatMap(conjuncts)];
  const numbers = new Map([[setOf(obligations[0]), 0]]);
  const drafts: Draft[][] = [];
  let edges = 0;
  for (const formulas of obligations) {
    const terms = tableau.all(formulas);
    if ((edges += terms.length) > MOST_EDGES) throw tooLarge();
    drafts.push(
      terms.map(({ literals, next, promises }) => {
        const later = withoutImplied(members(next).map((id) => table.formulas[id]));
        const target = cached(numbers, setOf(later), () => obligations.push(later) - 1);
        return { guard: members(literals), target, promises };
      }),
    );
  }
  const marksOf = marking(drafts);
  const states = drafts.map((leaving, state): BuchiState => ({
    edges: leaving.map((draft) => ({ guard: draft.guard, target: draft.target, marks: marksOf(state, draft) })),
    ignoresStuttering: !obligations[state].some(({ hasNext }) => hasNext),
  }));
  return simplified(states, budget);
}

function conjuncts(formula: Ltl): readonly Ltl[] {
  return formula.op === "and" ? formula.operands : [formula];
}

function setOf(formulas: readonly Ltl[]): bigint {
  return formulas.reduce((set, { id }) => set | bit(id), 0n);
}

/** Each way to satisfy `a R b` includes one for `b`, with its promises, so `b` need not be kept beside it. */
function withoutImplied(formulas: readonly Ltl[]): Ltl[] {
  const released = ({ op, operands }: Ltl): readonly Ltl[] => (op === "R" ? conjuncts(operands[1]) : []);
  const implied = new Set(formulas.flatMap(released));
  for (const formula of implied) for (const part of released(formula)) implied.add(part);
  return formulas.filter((formula) => !implied.has(formula));
}

class Tableau {
  private readonly known = new Map<Ltl, Term[]>();

  constructor(private readonly budget: Budget) {}

  all(formulas: readonly Ltl[]): Term[] {
    return formulas.reduce((terms, formula) => this.both(terms, this.termsOf(formula)), [NOTHING]);
  }

  private termsOf(formula: Ltl): Term[] {
    return cached(this.known, formula, () => {
      const { op, operands, literal, id } = formula;
      if (op === "literal") return [{ ...NOTHING, literals: bit(literal), opposites: bit(literal ^ 1) }];
      if (op === "and") return this.all(operands);
      if (op === "or") return this.needed(operands.flatMap((part) => this.termsOf(part)));
      if (op === "X") return [{ ...NOTHING, next: setOf(conjuncts(operands[0])) }];
      const [left, right] = operands.map((part) => this.termsOf(part));
      const again = { ...NOTHING, next: bit(id) };
      if (op === "R") return this.both(right, [...left, again]);
      return this.needed([...right, ...this.both(left, [{ ...again, promises: bit(id) }])]);
    });
  }

  private both(first: readonly Term[], second: readonly Term[]): Term[] {
    if (first.length * second.length > MOST_EDGES) throw tooLarge();
    const terms = first.flatMap((one) =>
      second
        .filter((other) => (one.literals & other.opposites) === 0n)
        .map((other) => ({
          literals: one.literals | other.literals,
          opposites: one.opposites | other.opposites,
          next: one.next | other.next,
          promises: one.promises | other.promises,
        })),
    );
    return this.needed(terms);
  }

  private needed(terms: Term[]): Term[] {
    this.budget.check();
    if (terms.length > MOST_COMPARED) return terms;
    let kept: Term[] = [];
    for (const term of terms) {
      if (!kept.some((other) => asksNoMore(other, term)))
        kept = [...kept.filter((other) => !asksNoMore(term, other)), term];
    }
    return kept;
  }
}

interface Draft {
  readonly guard: number[];
  readonly target: number;
  readonly promises: bigint;
}

/** An edge bears the mark of each promise that it does not put off. Each component deals all the bits to its own. */
function marking(drafts: readonly Draft[][]): (state: number, draft: Draft) => number {
  const { of, count } = strongComponents(graphOf(drafts.map((leaving) => leaving.map(({ target }) => target))), [0]);
  const made = Array.from({ length: count }, () => 0n);
  drafts.forEach((leaving, state) => {
    for (const { target, promises } of leaving) if (of[target] === of[state]) made[of[state]] |= promises;
  });
  const dealt = made.map((promises) => members(promises).map(bit));
  if (dealt.some((promises) => promises.length > MOST_MARKS)) throw tooLarge();
  return (state, { target, promises }) => {
    if (of[target] !== of[state]) return 0;
    const own = dealt[of[state]];
    let marks = 0;
    for (let mark = 0; mark < MOST_MARKS; mark++) {
      if (own.length === 0 || (promises & own[mark % own.length]) === 0n) marks |= 1 << mark;
    }
    return marks;
  };
}

import { cached, unique } from "../core/arrays.js";
import { withoutNegations, type Proposition, type Temporal } from "./temporal.js";

/**
 * CTL with two temporal operators. `next` is EX. `until` asks for a path that keeps `hold` until it meets `goal`;
 * if it is weak, the path may instead keep `hold` for ever, or until it ends in a dead state.
 */
export type CtlShape =
  | { readonly op: "atom"; readonly atom: number }
  | { readonly op: "not" | "next"; readonly operand: Ctl }
  | { readonly op: "and"; readonly operands: readonly Ctl[] }
  | { readonly op: "until"; readonly hold: Ctl; readonly goal: Ctl; readonly isWeak: boolean };

/** Equal formulas of one table are the same object. True is the empty `and`. */
export type Ctl = CtlShape & {
  readonly id: number;
  /** A guess at what deciding it in one state costs. It is 0 without temporal operators. */
  readonly cost: number;
};

export type Until = Ctl & { readonly op: "until" };

const COSTS = { next: 1, weakUntil: 10, until: 30 };

/** Makes formulas, and simplifies them as it does. */
export class CtlTable {
  private readonly known = new Map<string, Ctl>();
  private readonly translated = new Map<Temporal, Ctl>();
  readonly true = this.make({ op: "and", operands: [] }, [], 0);
  readonly false = this.not(this.true);

  /** @param formula It passes `isCtl`. */
  of(formula: Temporal): Ctl {
    return cached(this.translated, formula, () => {
      switch (formula.op) {
        case "constant":
          return formula.value ? this.true : this.false;
        case "atom":
          return this.make(formula, [formula.atom], 0);
        case "not":
          return this.not(this.of(formula.operand));
        case "and":
          return this.and(formula.operands.map((part) => this.of(part)));
        case "or":
          return this.not(this.and(formula.operands.map((part) => this.not(this.of(part)))));
        case "E":
          return this.exists(formula.operand, false);
        case "A":
          return this.not(this.exists(formula.operand, true));
        default:
          throw new Error(`A CTL formula has an ${formula.op} without a path quantifier.`);
      }
    });
  }

  /** The `f` of `EF f`. */
  soughtBy(formula: Ctl): Ctl | undefined {
    return formula.op === "until" && formula.hold === this.true ? formula.goal : undefined;
  }

  private exists(formula: Temporal, isOpposite: boolean): Ctl {
    const [path, hasNegation] = withoutNegations(formula);
    const isNegated = hasNegation !== isOpposite;
    const inner = (part: Temporal): Ctl => (isNegated ? this.not(this.of(part)) : this.of(part));
    switch (path.op) {
      case "X": {
        const operand = inner(path.operand);
        return operand === this.false
          ? operand
          : this.make({ op: "next", operand }, [operand.id], COSTS.next + operand.cost * 4);
      }
      case "F":
      case "G":
        return (path.op === "F") === isNegated
          ? this.until(inner(path.operand), this.false, true)
          : this.until(this.true, inner(path.operand), false);
      case "U":
      case "R": {
        const [left, right] = [inner(path.left), inner(path.right)];
        if ((path.op === "U") !== isNegated) return this.until(left, right, false);
        return this.until(right, this.and([left, right]), true);
      }
      default:
        return inner(path);
    }
  }

  not(operand: Ctl): Ctl {
    return operand.op === "not" ? operand.operand : this.make({ op: "not", operand }, [operand.id], operand.cost);
  }

  private and(parts: readonly Ctl[]): Ctl {
    const operands = unique(parts.flatMap((part) => (part.op === "and" ? part.operands : [part])));
    const all = new Set(operands);
    if (operands.some((part) => part === this.false || (part.op === "not" && all.has(part.operand)))) return this.false;
    if (operands.length === 1) return operands[0];
    operands.sort((left, right) => left.cost - right.cost || left.id - right.id);
    const cost = operands.reduce((sum, part) => sum + part.cost, 0);
    return this.make(
      { op: "and", operands },
      operands.map(({ id }) => id),
      cost,
    );
  }

  until(hold: Ctl, goal: Ctl, isWeak: boolean): Ctl {
    if (goal === this.true || hold === this.false || hold === goal) return goal;
    if (isWeak ? hold === this.true : goal === this.false) return isWeak ? this.true : this.false;
    // E (a U EF b) = EF b, and EF E (a U b) = EF b.
    if (!isWeak && goal.op === "until" && !goal.isWeak && (goal.hold === this.true || hold === this.true)) {
      return this.until(this.true, goal.goal, false);
    }
    const cost = (isWeak ? COSTS.weakUntil : COSTS.until) * (1 + hold.cost + goal.cost);
    return this.make({ op: "until", hold, goal, isWeak }, [hold.id, goal.id, Number(isWeak)], cost);
  }

  private make(shape: CtlShape, key: readonly number[], cost: number): Ctl {
    return cached(this.known, `${shape.op} ${key.join()}`, () => ({ ...shape, id: this.known.size, cost }));
  }
}

/** What a state must satisfy for the formula to have the `wanted` value there. Without temporal operators it is exact. */
export function necessary(formula: Ctl, wanted = true): Proposition {
  switch (formula.op) {
    case "atom":
      return wanted ? formula : { op: "not", operand: formula };
    case "not":
      return necessary(formula.operand, !wanted);
    case "and":
      return { op: wanted ? "and" : "or", operands: formula.operands.map((part) => necessary(part, wanted)) };
    case "next":
      return { op: "constant", value: true };
    case "until":
      return wanted
        ? { op: "or", operands: [necessary(formula.hold), necessary(formula.goal)] }
        : necessary(formula.goal, false);
  }
}

/** The most steps that the formula counts from the start. It is infinite if it counts steps inside an `until`. */
export function stepsCountedBy(formula: Ctl): number {
  switch (formula.op) {
    case "atom":
      return 0;
    case "and":
      return formula.operands.reduce((most, part) => Math.max(most, stepsCountedBy(part)), 0);
    case "until":
      return stepsCountedBy(formula.hold) + stepsCountedBy(formula.goal) > 0 ? Infinity : 0;
    default:
      return stepsCountedBy(formula.operand) + Number(formula.op === "next");
  }
}

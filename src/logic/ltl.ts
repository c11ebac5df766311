import { cached, unique } from "../core/arrays.js";
import type { Temporal } from "./temporal.js";

/** LTL in negation normal form. Equal formulas of one table are the same object. True is the empty `and`. */
export interface Ltl {
  readonly id: number;
  readonly op: "literal" | "and" | "or" | "X" | "U" | "R";
  /** Twice the atom, plus 1 if it is negated. */
  readonly literal: number;
  readonly operands: readonly Ltl[];
  /** It stays true if steps are put in front of a run. */
  readonly isEventual: boolean;
  /** It stays true if steps are taken from the front of a run. */
  readonly isUniversal: boolean;
  readonly hasNext: boolean;
}

type Junction = "and" | "or";

/** No finite prefix bears on it, as with `G F p`. */
function ignoresPrefix(formula: Ltl): boolean {
  return formula.isEventual && formula.isUniversal;
}

/** Makes formulas, and simplifies them as it does. X moves outwards, so that what follows it ignores stuttering. */
export class LtlTable {
  readonly formulas: Ltl[] = [];
  private readonly known = new Map<string, Ltl>();
  private readonly translated = [new Map<Temporal, Ltl>(), new Map<Temporal, Ltl>()];
  readonly true = this.make("and", []);
  readonly false = this.make("or", []);

  /** @param formula It has no path quantifier. */
  of(formula: Temporal, isNegated = false): Ltl {
    return cached(this.translated[Number(isNegated)], formula, () => {
      const inner = (part: Temporal): Ltl => this.of(part, isNegated);
      switch (formula.op) {
        case "constant":
          return formula.value === isNegated ? this.false : this.true;
        case "atom":
          return this.make("literal", [], formula.atom * 2 + Number(isNegated));
        case "not":
          return this.of(formula.operand, !isNegated);
        case "and":
        case "or":
          return this.joined((formula.op === "and") === isNegated ? "or" : "and", formula.operands.map(inner));
        case "X":
          return this.next(inner(formula.operand));
        case "F":
        case "G":
          return this.unary((formula.op === "F") === isNegated ? "R" : "U", inner(formula.operand));
        case "U":
        case "R":
          return this.binary((formula.op === "U") === isNegated ? "R" : "U", inner(formula.left), inner(formula.right));
        default:
          throw new Error("An LTL formula has a path quantifier inside it.");
      }
    });
  }

  private joined(op: Junction, parts: readonly Ltl[]): Ltl {
    const decisive = op === "and" ? this.false : this.true;
    const operands = unique(parts.flatMap((part) => (part.op === op ? part.operands : [part])));
    const literals = new Set(operands.map(({ literal }) => literal));
    if (operands.some((part) => part === decisive || (part.literal >= 0 && literals.has(part.literal ^ 1)))) {
      return decisive;
    }
    if (operands.length === 1) return operands[0];
    if (operands.length > 0 && operands.every((part) => part.op === "X")) {
      const later = operands.map((part) => part.operands[0]);
      return this.next(this.joined(op, later));
    }
    operands.sort((left, right) => left.id - right.id);
    return this.make(op, operands);
  }

  private next(operand: Ltl): Ltl {
    return ignoresPrefix(operand) ? operand : this.make("X", [operand]);
  }

  /** F for `U`, and G for `R`. */
  private unary(op: "U" | "R", operand: Ltl): Ltl {
    return this.binary(op, op === "U" ? this.true : this.false, operand);
  }

  /** The comments speak of U; each rule has its dual for R. */
  private binary(op: "U" | "R", left: Ltl, right: Ltl): Ltl {
    const [always, never] = op === "U" ? [this.true, this.false] : [this.false, this.true];
    if (left === never || left === right || (op === "U" ? right.isEventual : right.isUniversal)) return right;
    // a U (a U b) = a U b, and F (a U b) = F b.
    if (right.op === op && (right.operands[0] === left || left === always)) {
      return this.binary(op, left, right.operands[1]);
    }
    // !a U a = F a.
    if (left.literal >= 0 && (left.literal ^ 1) === right.literal) return this.unary(op, right);
    if (right.op === "X" && (left.op === "X" || ignoresPrefix(left))) {
      return this.next(this.binary(op, left.op === "X" ? left.operands[0] : left, right.operands[0]));
    }
    if (left === always && (right.op === "and" || right.op === "or")) {
      // F (a | X b) = F a | X F b, and F (a & G F b) = F a & G F b.
      if ((right.op === "or") === (op === "U") && right.hasNext) {
        const parts = right.operands.map((part) => this.unary(op, part));
        return this.joined(right.op, parts);
      }
      const apart = right.operands.filter(ignoresPrefix);
      const rest = right.operands.filter((part) => !ignoresPrefix(part));
      if (apart.length > 0) return this.joined(right.op, [...apart, this.unary(op, this.joined(right.op, rest))]);
    }
    return this.make(op, [left, right]);
  }

  private make(op: Ltl["op"], operands: readonly Ltl[], literal = -1): Ltl {
    return cached(this.known, `${op} ${literal} ${operands.map(({ id }) => id).join()}`, () => {
      const [left, right] = operands;
      const all = (flag: "isEventual" | "isUniversal"): boolean => literal < 0 && operands.every((part) => part[flag]);
      const isEventually = op === "U" && left === this.true;
      const isAlways = op === "R" && left === this.false;
      const formula = {
        id: this.formulas.length,
        op,
        literal,
        operands,
        isEventual: isEventually || (isAlways ? right.isEventual : all("isEventual")),
        isUniversal: isAlways || (isEventually ? right.isUniversal : all("isUniversal")),
        hasNext: op === "X" || operands.some(({ hasNext }) => hasNext),
      };
      this.formulas.push(formula);
      return formula;
    });
  }
}

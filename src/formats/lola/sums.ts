import type { Predicate } from "../../logic/formula.js";

/** A linear term while it is parsed. The operations change their first operand, so that long sums take linear time. */
export class Sum {
  readonly factors = new Map<number, number>();
  /** False once a figure has left the range in which doubles are exact. */
  exact = true;

  constructor(public constant = 0) {}

  add(other: Sum, times: number): this {
    this.exact &&= other.exact;
    this.constant = this.checked(this.constant + this.checked(other.constant * times));
    for (const [place, factor] of other.factors) {
      this.factors.set(place, this.checked((this.factors.get(place) ?? 0) + this.checked(factor * times)));
    }
    return this;
  }

  /** The statement that this sum stands in the relation to zero. */
  compared(relation: string): Predicate {
    switch (relation) {
      case "<=":
        return this.atMost(1, 0);
      case "<":
        return this.atMost(1, -1);
      case ">=":
        return this.atMost(-1, 0);
      case ">":
        return this.atMost(-1, -1);
      case "=":
      case "==":
        return { op: "and", operands: [this.atMost(1, 0), this.atMost(-1, 0)] };
      default:
        return { op: "or", operands: [this.atMost(1, -1), this.atMost(-1, -1)] };
    }
  }

  private atMost(sign: number, limit: number): Predicate {
    const bound = this.checked(limit - sign * this.constant);
    const sum = [...this.factors].flatMap(([place, factor]) => (factor ? { place, factor: sign * factor } : []));
    return sum.length > 0 ? { op: "atMost", sum, bound } : { op: "constant", value: bound >= 0 };
  }

  private checked(value: number): number {
    this.exact &&= Number.isSafeInteger(value);
    return value;
  }
}

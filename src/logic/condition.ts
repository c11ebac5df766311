import { OutOfBudget } from "../core/budget.js";
import { greatestCommonDivisor } from "../core/integers.js";
import type { AtMost, Summand } from "./formula.js";

/** A predicate made of comparisons alone, without negation. */
export type Condition = Constant | AtMost | { readonly op: "and" | "or"; readonly operands: readonly Condition[] };

export interface Constant {
  readonly op: "constant";
  readonly value: boolean;
}

const TRUE: Constant = { op: "constant", value: true };
const FALSE: Constant = { op: "constant", value: false };

export function constant(value: boolean): Constant {
  return value ? TRUE : FALSE;
}

/** The number itself. Throws `OutOfBudget` if it is too large to be exact. */
export function exact(value: number): number {
  if (Number.isSafeInteger(value)) return value;
  throw new OutOfBudget("bound", `A sum would pass ${Number.MAX_SAFE_INTEGER}.`);
}

/** `sum ≤ bound` in lowest terms, with its places in rising order and each named once. */
export function atMost(sum: Iterable<Summand>, bound: number): AtMost | Constant {
  const factors = new Map<number, number>();
  for (const { place, factor } of sum) factors.set(place, exact((factors.get(place) ?? 0) + factor));
  let divisor = 0;
  for (const factor of factors.values()) divisor = greatestCommonDivisor(divisor, factor);
  if (divisor === 0) return constant(bound >= 0);
  const summands: Summand[] = [];
  for (const [place, factor] of factors) if (factor !== 0) summands.push({ place, factor: factor / divisor });
  summands.sort((left, right) => left.place - right.place);
  const rest = exact(bound) % divisor;
  return { op: "atMost", sum: summands, bound: (bound - rest) / divisor - (rest < 0 ? 1 : 0) };
}

/** The places together hold `tokens` or more. */
export function holdAtLeast(places: readonly number[], tokens: number): AtMost | Constant {
  return atMost(
    places.map((place) => ({ place, factor: -1 })),
    0 - tokens,
  );
}

/** The places together hold `tokens` or fewer. */
export function holdAtMost(places: readonly number[], tokens: number): Condition {
  return negated(holdAtLeast(places, tokens + 1));
}

/** Equal for a sum in lowest terms and its opposite. */
export function sumKey(sum: readonly Summand[]): string {
  const sign = Math.sign(sum[0].factor);
  return sum.map(({ place, factor }) => `${factor * sign}*${place}`).join();
}

/** The operands joined by `op`, flat and without constants. Of comparisons of one sum, the deciding one stays. */
export function joined(op: "and" | "or", operands: readonly Condition[]): Condition {
  const decisive = op === "or";
  const comparisons = new Map<string, AtMost>();
  const nested: Condition[] = [];
  for (const operand of operands.flatMap((part) => (part.op === op ? part.operands : [part]))) {
    if (operand.op === "constant") {
      if (operand.value === decisive) return operand;
    } else if (operand.op === "atMost") {
      const key = sumKey(operand.sum);
      const [same, opposite] = operand.sum[0].factor > 0 ? [key, `-${key}`] : [`-${key}`, key];
      const known = comparisons.get(same);
      if (known === undefined || operand.bound > known.bound === decisive) comparisons.set(same, operand);
      const slack = operand.bound + (comparisons.get(opposite)?.bound ?? NaN);
      if (decisive ? slack >= -1 : slack < 0) return constant(decisive);
    } else nested.push(operand);
  }
  const kept = [...comparisons.values(), ...nested];
  return kept.length > 1 ? { op, operands: kept } : (kept[0] ?? constant(!decisive));
}

export function negated(condition: Condition): Condition {
  switch (condition.op) {
    case "constant":
      return constant(!condition.value);
    case "atMost": {
      const sum = condition.sum.map(({ place, factor }) => ({ place, factor: -factor }));
      return { op: "atMost", sum, bound: exact(-condition.bound - 1) };
    }
    default:
      return { op: condition.op === "and" ? "or" : "and", operands: condition.operands.map(negated) };
  }
}

export function mapComparisons(condition: Condition, replace: (comparison: AtMost) => Condition): Condition {
  if (condition.op === "constant") return condition;
  if (condition.op === "atMost") return replace(condition);
  return joined(
    condition.op,
    condition.operands.map((operand) => mapComparisons(operand, replace)),
  );
}

/** How many tokens are missing or in excess, roughly: 0 if the condition is met. It guides, and proves nothing. */
export function distance(condition: Condition, values: ArrayLike<number>): number {
  if (condition.op === "constant") return condition.value ? 0 : Infinity;
  if (condition.op === "atMost") {
    const { sum } = condition;
    let excess = -condition.bound;
    for (let index = 0; index < sum.length; index++) excess += sum[index].factor * values[sum[index].place];
    return excess > 0 ? excess : 0;
  }
  const { operands } = condition;
  let total = condition.op === "and" ? 0 : Infinity;
  for (let index = 0; index < operands.length; index++) {
    const part = distance(operands[index], values);
    total = condition.op === "and" ? total + part : Math.min(total, part);
  }
  return total;
}

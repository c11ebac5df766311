import { cached, unique } from "../core/arrays.js";
import type { AtMost, Predicate } from "../logic/formula.js";
import type { NetDependencies } from "./dependencies.js";
import type { Marking } from "./net.js";
import { isDead, isEnabled, type Structure } from "./structure.js";

export function satisfies(structure: Structure, marking: Marking, predicate: Predicate): boolean {
  switch (predicate.op) {
    case "constant":
      return predicate.value;
    case "atMost":
      return isWithinBound(predicate, marking);
    case "fireable":
      return predicate.transitions.some((transition) => isEnabled(structure.rules[transition], marking));
    case "deadlock":
      return isDead(structure, marking);
    case "not":
      return !satisfies(structure, marking, predicate.operand);
    case "and":
      return predicate.operands.every((operand) => satisfies(structure, marking, operand));
    case "or":
      return predicate.operands.some((operand) => satisfies(structure, marking, operand));
  }
}

function isWithinBound({ sum, bound }: AtMost, marking: Marking): boolean {
  let total = 0;
  let size = 0;
  for (let index = 0; index < sum.length; index++) {
    const summand = sum[index].factor * marking[sum[index].place];
    total += summand;
    size += Math.abs(summand);
  }
  if (size <= Number.MAX_SAFE_INTEGER) return total <= bound;
  return sum.reduce((exact, { place, factor }) => exact + BigInt(factor) * BigInt(marking[place]), 0n) <= bound;
}

/** The places on which the predicate's value depends. */
export function placesRead(structure: Structure, predicate: Predicate): number[] {
  const guarding = (transition: number): number[] =>
    [...structure.rules[transition].inputs, ...structure.rules[transition].limits].map(({ place }) => place);
  switch (predicate.op) {
    case "constant":
      return [];
    case "atMost":
      return predicate.sum.map(({ place }) => place);
    case "fireable":
      return unique(predicate.transitions.flatMap(guarding));
    case "deadlock":
      return structure.net.places.map((_, place) => place);
    case "not":
      return placesRead(structure, predicate.operand);
    default:
      return unique(predicate.operands.flatMap((operand) => placesRead(structure, operand)));
  }
}

/** Stands for any one enabled transition: on the way to a dead marking, each must fire or be disabled. */
export const ANY_ENABLED = -1;

/** Seeds for goal-directed stubborn sets (Schmidt's up sets). */
export class UpSets {
  private readonly lowering = new Map<AtMost, number[]>();
  private readonly raising = new Map<AtMost, number[]>();

  constructor(
    private readonly structure: Structure,
    private readonly dependencies: NetDependencies,
  ) {}

  /** The predicate does not have the `wanted` value in `marking`, and cannot get it without these or their rivals. */
  of(predicate: Predicate, marking: Marking, wanted = true): readonly number[] {
    switch (predicate.op) {
      case "constant":
        return [];
      case "atMost":
        return cached(wanted ? this.lowering : this.raising, predicate, () => this.moving(predicate, wanted ? -1 : 1));
      case "fireable":
        return wanted
          ? predicate.transitions
          : [predicate.transitions.find((index) => isEnabled(this.structure.rules[index], marking))!];
      case "deadlock":
        return wanted ? [ANY_ENABLED] : [];
      case "not":
        return this.of(predicate.operand, marking, !wanted);
      default: {
        const needsAll = (predicate.op === "and") === wanted;
        if (!needsAll) return predicate.operands.flatMap((operand) => this.of(operand, marking, wanted));
        let smallest: readonly number[] | undefined;
        for (const operand of predicate.operands) {
          if (satisfies(this.structure, marking, operand) === wanted) continue;
          const seeds = this.of(operand, marking, wanted);
          if (smallest === undefined || seeds.length < smallest.length) smallest = seeds;
          if (smallest.length <= 1) break;
        }
        return smallest!;
      }
    }
  }

  /** The transitions that can move the sum in the direction of `sign`. */
  private moving({ sum }: AtMost, sign: number): number[] {
    const factors = new Map<number, number>();
    for (const { place, factor } of sum) factors.set(place, (factors.get(place) ?? 0) + factor * sign);
    const candidates = [...factors].flatMap(([place, factor]) =>
      this.dependencies[factor > 0 ? "raising" : "lowering"](place),
    );
    return unique(candidates).filter((transition) => {
      const { changes } = this.structure.rules[transition];
      if (changes.some(({ place, resets }) => resets && factors.has(place))) return true;
      return (
        changes.reduce((gain, { place, tokens }) => gain + BigInt(tokens) * BigInt(factors.get(place) ?? 0), 0n) > 0
      );
    });
  }
}

import { cached, unique } from "../core/arrays.js";
import type { AtMost, Predicate } from "../logic/formula.js";
import type { NetDependencies } from "./dependencies.js";
import type { MarkingSystem } from "./marking-system.js";
import type { Marking } from "./net.js";
import { isDead, isEnabled, type Structure } from "./structure.js";

/** @param current The system whose current marking it is, if any. Long sums and deadlocks then cost less. */
export function satisfies(
  structure: Structure,
  marking: Marking,
  predicate: Predicate,
  current?: MarkingSystem,
): boolean {
  switch (predicate.op) {
    case "constant":
      return predicate.value;
    case "atMost":
      return isWithinBound(predicate, marking, current);
    case "fireable":
      return predicate.transitions.some((transition) => isEnabled(structure.rules[transition], marking));
    case "deadlock":
      return current?.isDead ?? isDead(structure, marking);
    case "not":
      return !satisfies(structure, marking, predicate.operand, current);
    case "and":
      return predicate.operands.every((operand) => satisfies(structure, marking, operand, current));
    case "or":
      return predicate.operands.some((operand) => satisfies(structure, marking, operand, current));
  }
}

/** Whether the system's current marking satisfies the predicate. */
export function holdsNow(system: MarkingSystem, predicate: Predicate): boolean {
  return satisfies(system.structure, system.marking, predicate, system);
}

/** A longer sum is added up over the marked places, if those are fewer. */
const SHORT_SUM = 64;

/** A long sum's factor for each place, a bound on their size, and the one that all places have, if they do. */
const spreadSums = new WeakMap<AtMost["sum"], { factors: Float64Array; largest: number; common?: number }>();

/** The sum in the current marking; nothing if it might not be exact. */
function sparseTotal(sum: AtMost["sum"], { marking, marked, markedCount, tokens }: MarkingSystem): number | undefined {
  let spread = spreadSums.get(sum);
  if (spread === undefined) {
    const factors = new Float64Array(marking.length);
    for (const { place, factor } of sum) factors[place] += factor;
    const largest = sum.reduce((total, { factor }) => total + Math.abs(factor), 1);
    const common = factors.every((factor) => factor === factors[0]) ? factors[0] : undefined;
    spreadSums.set(sum, (spread = { factors, largest, common }));
  }
  if (!(tokens * spread.largest <= Number.MAX_SAFE_INTEGER)) return undefined;
  if (spread.common !== undefined) return spread.common * tokens;
  let total = 0;
  for (let index = 0; index < markedCount; index++) total += spread.factors[marked[index]] * marking[marked[index]];
  return total;
}

function isWithinBound({ sum, bound }: AtMost, marking: Marking, current?: MarkingSystem): boolean {
  const isSparse = current !== undefined && sum.length > SHORT_SUM && sum.length >= current.markedCount;
  const known = isSparse ? sparseTotal(sum, current) : undefined;
  if (known !== undefined) return known <= bound;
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

  private readonly structure: Structure;

  constructor(
    private readonly system: MarkingSystem,
    private readonly dependencies: NetDependencies,
  ) {
    this.structure = system.structure;
  }

  /** The predicate does not have the `wanted` value now, and cannot get it without these or their rivals. */
  of(predicate: Predicate, wanted = true): readonly number[] {
    switch (predicate.op) {
      case "constant":
        return [];
      case "atMost":
        return cached(wanted ? this.lowering : this.raising, predicate, () => this.moving(predicate, wanted ? -1 : 1));
      case "fireable":
        return wanted
          ? predicate.transitions
          : [predicate.transitions.find((index) => isEnabled(this.structure.rules[index], this.system.marking))!];
      case "deadlock":
        return wanted ? [ANY_ENABLED] : [];
      case "not":
        return this.of(predicate.operand, !wanted);
      default: {
        const needsAll = (predicate.op === "and") === wanted;
        if (!needsAll) return predicate.operands.flatMap((operand) => this.of(operand, wanted));
        let smallest: readonly number[] | undefined;
        for (const operand of predicate.operands) {
          if (holdsNow(this.system, operand) === wanted) continue;
          const seeds = this.of(operand, wanted);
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
    // With one place, no other change can make up for a step's, so a step with thousands need not be read.
    if (factors.size === 1 && [...factors.values()][0] !== 0) return unique(candidates);
    return unique(candidates).filter((transition) => {
      const { changes } = this.structure.rules[transition];
      if (changes.some(({ place, resets }) => resets && factors.has(place))) return true;
      return (
        changes.reduce((gain, { place, tokens }) => gain + BigInt(tokens) * BigInt(factors.get(place) ?? 0), 0n) > 0
      );
    });
  }
}

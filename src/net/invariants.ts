import type { Budget } from "../core/budget.js";
import { greatestCommonDivisor } from "../core/integers.js";
import type { Marking } from "./net.js";
import type { Structure } from "./structure.js";

/** Whole weights by place, such that no transition changes the weighted sum of tokens. */
export type Invariant = ReadonlyMap<number, number>;

/** An invariant in which `place` has a positive weight, and so follows from the other places. */
export interface Dependency {
  readonly place: number;
  readonly weights: Invariant;
}

/** Entries that an elimination may read by default: some hundredths of a second. */
const EFFORT = 1_000_000;
/** Larger entries are given up, which keeps every product exact. */
const LARGEST_ENTRY = 2 ** 26;

type Vector = Map<number, number>;

/** A weighted sum of places, and what each transition adds to it. */
interface Row {
  readonly weights: Vector;
  readonly effects: Vector;
}

/**
 * The places that follow from places earlier in `order`, by Gaussian elimination. None of them occurs in another's
 * invariant. They are a basis of all invariants unless the effort ends first.
 */
export function dependencies(
  structure: Structure,
  order: Iterable<number>,
  budget: Budget,
  effort = EFFORT,
): Dependency[] {
  const rows = placeRows(structure);
  const meter = new Meter(budget, effort);
  /** Per transition, the row that has it as its first effect. */
  const pivots = new Map<number, Row>();
  const found: Dependency[] = [];
  for (const place of order) {
    let row = rows[place];
    while (row !== undefined && row.effects.size > 0 && meter.spend(row.weights.size + row.effects.size)) {
      let first = Infinity;
      for (const transition of row.effects.keys()) first = Math.min(first, transition);
      const pivot = pivots.get(first);
      if (pivot === undefined) pivots.set(first, row);
      row = pivot && cancel(row, pivot, first);
    }
    if (row?.effects.size === 0) found.push({ place, weights: row.weights });
  }
  return found;
}

/** Invariants without negative weights, by Farkas's algorithm: all minimal ones, unless the effort ends first. */
export function positiveInvariants(structure: Structure, budget: Budget, effort = EFFORT): Invariant[] {
  const meter = new Meter(budget, effort);
  let rows = placeRows(structure).filter((row) => row !== undefined);
  for (let transition; (transition = cheapestColumn(rows, structure.rules.length, meter)) !== undefined;) {
    const column = transition;
    const raised = rows.filter(({ effects }) => effects.get(column)! > 0);
    const lowered = rows.filter(({ effects }) => effects.get(column)! < 0);
    rows = rows.filter(({ effects }) => !effects.has(column));
    const sums: Row[] = [];
    for (const left of raised) {
      for (const right of lowered) {
        if (!meter.spend(left.weights.size + left.effects.size + right.weights.size + right.effects.size)) break;
        const sum = cancel(left, right, column);
        if (sum !== undefined) sums.push(sum);
      }
    }
    for (const sum of sums.sort((left, right) => left.weights.size - right.weights.size)) {
      if (meter.spend(rows.length) && !rows.some((row) => isWithin(row.weights, sum.weights))) rows.push(sum);
    }
  }
  return rows.filter(({ effects }) => effects.size === 0).map(({ weights }) => weights);
}

/** Per place, the most tokens that its capacity and the positive invariants allow; `Infinity` if they say nothing. */
export function placeBounds(structure: Structure, initial: Marking, invariants: readonly Invariant[]): number[] {
  const bounds = structure.net.places.map(({ capacity = Infinity }, place) => Math.max(capacity, initial[place]));
  for (const weights of invariants) {
    const sum = weightedTokens(weights, initial);
    if (!Number.isSafeInteger(sum)) continue;
    for (const [place, weight] of weights) bounds[place] = Math.min(bounds[place], (sum - (sum % weight)) / weight);
  }
  return bounds;
}

export function weightedTokens(weights: Invariant, marking: Marking): number {
  let sum = 0;
  for (const [place, weight] of weights) sum += weight * marking[place];
  return sum;
}

class Meter {
  constructor(
    private readonly budget: Budget,
    private left: number,
  ) {}

  /** Whether the work may go on. */
  spend(effort: number): boolean {
    if (this.left >> 16 !== (this.left - effort) >> 16) this.budget.check();
    return (this.left -= effort) > 0;
  }
}

/** A row for each place but those that are reset or change by too much. */
function placeRows({ net, rules }: Structure): (Row | undefined)[] {
  const rows: (Row | undefined)[] = net.places.map((_, place) => ({
    weights: new Map([[place, 1]]),
    effects: new Map(),
  }));
  rules.forEach(({ changes }, transition) => {
    for (const { place, tokens, resets } of changes) {
      if (resets || Math.abs(tokens) > LARGEST_ENTRY) rows[place] = undefined;
      else rows[place]?.effects.set(transition, tokens);
    }
  });
  return rows;
}

/** The transition whose elimination adds the fewest rows, if one is left and the effort lasts. */
function cheapestColumn(rows: readonly Row[], transitions: number, meter: Meter): number | undefined {
  const raising = new Int32Array(transitions);
  const lowering = new Int32Array(transitions);
  let read = rows.length + transitions;
  for (const { effects } of rows) {
    effects.forEach((effect, transition) => (effect > 0 ? raising : lowering)[transition]++);
    read += effects.size;
  }
  let cheapest: number | undefined;
  let least = Infinity;
  for (let transition = 0; transition < transitions; transition++) {
    const removed = raising[transition] + lowering[transition];
    const growth = raising[transition] * lowering[transition] - removed;
    if (removed > 0 && growth < least) [cheapest, least] = [transition, growth];
  }
  return meter.spend(read) ? cheapest : undefined;
}

/** A positive multiple of `row` plus a multiple of `other`, which `transition` leaves alone; in lowest terms. */
function cancel(row: Row, other: Row, transition: number): Row | undefined {
  const otherEffect = other.effects.get(transition)!;
  const factor = Math.abs(otherEffect);
  const otherFactor = -row.effects.get(transition)! * Math.sign(otherEffect);
  const weights = weightedSum(row.weights, factor, other.weights, otherFactor);
  const effects = weightedSum(row.effects, factor, other.effects, otherFactor);
  let divisor = 0;
  for (const weight of weights.values()) divisor = greatestCommonDivisor(divisor, weight);
  for (const vector of [weights, effects]) {
    for (const [index, entry] of vector) {
      if (Math.abs(entry / divisor) > LARGEST_ENTRY) return undefined;
      if (divisor > 1) vector.set(index, entry / divisor);
    }
  }
  return { weights, effects };
}

function weightedSum(left: Vector, leftFactor: number, right: Vector, rightFactor: number): Vector {
  const sum: Vector = new Map();
  left.forEach((entry, index) => sum.set(index, entry * leftFactor));
  right.forEach((entry, index) => {
    const total = (sum.get(index) ?? 0) + entry * rightFactor;
    if (total === 0) sum.delete(index);
    else sum.set(index, total);
  });
  return sum;
}

function isWithin(inner: Vector, outer: Vector): boolean {
  if (inner.size > outer.size) return false;
  for (const place of inner.keys()) if (!outer.has(place)) return false;
  return true;
}

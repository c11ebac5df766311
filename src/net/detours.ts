import { cached, indicesWhere, lists } from "../core/arrays.js";
import type { Marking } from "./net.js";
import { isEnabled, type Change, type Rule, type Structure } from "./structure.js";

/** What a transition asks of one place and does to it. */
interface Use {
  readonly transition: number;
  readonly place: number;
  least: number;
  limit: number;
  change: number;
  resets: boolean;
}

/**
 * The steps that a search for states alone can do without, in whatever order it visits them. Transitions with the same
 * effect are twins, and all have the rank of the last. Where `t` first led to a state, from `p`, step `u` is a detour if
 * - it changes nothing, or undoes `t`: its target has been found;
 * - it has a lower rank than `t`, and could have come before it: its target is also `t` after `u` from `p`.
 *
 * Of the enabled twins one fires, or none if one is a detour. A detour rests only on a step of a higher rank, and on
 * one of the same rank from a state that was found earlier. So, by induction, the target of every step is found.
 * A breadth-first search still finds it by a shortest path. Sets of transitions have a bit each.
 */
export class Detours {
  /** Per transition that shares its effect with others, their set as pairs of a word's index and its bits. */
  readonly twins: (Int32Array | undefined)[];
  /** The set of all transitions, and then, per transition, that of the steps that are no detours after it. */
  readonly sequels: Int32Array;
  /** Flags the sets that have been worked out. */
  readonly isPrepared: Uint8Array;

  private readonly ranks: Int32Array;
  /** The transitions whose rank is not their number. */
  private readonly earlyTwins: number[];
  private readonly byTransition: Use[][];
  private readonly byPlace: Use[][];
  private readonly byEffect = new Map<string, number[]>();

  constructor(
    private readonly rules: readonly Rule[],
    places: number,
  ) {
    this.sequels = new Int32Array((rules.length + 1) * Math.ceil(rules.length / 32));
    this.isPrepared = new Uint8Array(rules.length + 1);
    this.ranks = new Int32Array(rules.length);
    this.twins = Array.from({ length: rules.length });
    rules.forEach(({ changes }, transition) => cached(this.byEffect, effectOf(changes), () => []).push(transition));
    for (const same of this.byEffect.values()) {
      const set = same.length > 1 ? sparseSet(same) : undefined;
      for (const transition of same) [this.twins[transition], this.ranks[transition]] = [set, same.at(-1)!];
    }
    this.earlyTwins = indicesWhere(this.ranks, (rank, transition) => rank > transition);
    this.byPlace = lists(places);
    this.byTransition = rules.map(({ inputs, limits, changes }, transition) => {
      const uses: Use[] = [];
      const useOf = (place: number): Use => {
        if (this.byPlace[place].at(-1)?.transition !== transition) {
          uses.push({ transition, place, least: 0, limit: Infinity, change: 0, resets: false });
          this.byPlace[place].push(uses.at(-1)!);
        }
        return this.byPlace[place].at(-1)!;
      };
      for (const { place, tokens } of inputs) useOf(place).least = tokens;
      for (const { place, tokens } of limits) useOf(place).limit = tokens;
      for (const { place, tokens, resets } of changes) Object.assign(useOf(place), { change: tokens, resets });
      return uses;
    });
  }

  /** Works out the set in `sequels` for the step `last`. */
  prepare(last: number): void {
    const words = Math.ceil(this.rules.length / 32);
    const set = this.sequels.subarray((last + 1) * words, (last + 2) * words).fill(-1);
    this.isPrepared[last + 1] = 1;
    if (last < 0) return;
    const rank = this.ranks[last];
    set.fill(0, 0, rank >> 5);
    set[rank >> 5] = -1 << rank;
    for (const twin of this.earlyTwins) if (this.ranks[twin] >= rank) set[twin >> 5] |= 1 << twin;
    for (const use of this.byTransition[last]) {
      for (const next of this.byPlace[use.place]) {
        if (!canSwap(use, next)) set[next.transition >> 5] |= 1 << next.transition;
      }
    }
    const { changes } = this.rules[last];
    const undoing = changes.some(({ resets }) => resets) ? [] : changes.map((one) => ({ ...one, tokens: -one.tokens }));
    for (const useless of [[], undoing]) {
      for (const transition of this.byEffect.get(effectOf(useless)) ?? []) set[transition >> 5] &= ~(1 << transition);
    }
  }
}

/**
 * The rules in an order that leaves few detours: each sequential thread of the net stays together, its end first.
 * On the contest's nets a quarter to a half fewer steps are fired than in the file's order.
 */
export function inThreadOrder({ rules, consumers }: Structure, initial: Marking): Rule[] {
  const order = new Set<number>();
  const followed = new Set<number>();
  const stack = [...indicesWhere(rules, (rule) => isEnabled(rule, initial)), ...rules.keys()].reverse();
  for (let transition; (transition = stack.pop()) !== undefined;) {
    if (order.has(transition)) continue;
    order.add(transition);
    for (const { place, tokens } of rules[transition].changes.toReversed()) {
      if (tokens <= 0 || followed.has(place)) continue;
      followed.add(place);
      for (const next of consumers[place].toReversed()) stack.push(next);
    }
  }
  return [...order].reverse().map((transition) => rules[transition]);
}

function effectOf(changes: readonly Change[]): string {
  return changes.map(({ place, tokens, resets }) => `${place}${resets ? "=" : "+"}${tokens}`).join();
}

function sparseSet(rising: readonly number[]): Int32Array {
  const pairs: number[] = [];
  for (const transition of rising) {
    if (pairs.at(-2) !== transition >> 5) pairs.push(transition >> 5, 0);
    pairs[pairs.length - 1] |= 1 << transition;
  }
  return Int32Array.from(pairs);
}

/** Whether the counts from which the two can fire in this order all allow the other order too. */
function canSwap(first: Use, second: Use): boolean {
  if (first.resets || second.resets) return false;
  const least = (one: Use, next: Use): number => Math.max(one.least, next.least - one.change);
  const limit = (one: Use, next: Use): number => Math.min(one.limit, next.limit - one.change);
  return least(first, second) >= least(second, first) && limit(first, second) <= limit(second, first);
}

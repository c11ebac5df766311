import { listsOf } from "../core/lists-of.js";
import { ListedSet, SortedSet } from "../core/index-sets.js";
import type { Structure } from "./structure.js";

/** The transitions that a marking enables, kept up to date as it changes place by place. It starts without tokens. */
export class EnabledTransitions {
  readonly all: ListedSet;
  /** Per transition, how many of its inputs and limits are not met, and one more if it is forbidden. */
  private readonly unmet: Int32Array;
  /** Per place, pairs of a transition and the tokens that it needs or, if negative, must stay below. */
  private readonly guards: (readonly number[])[];
  private readonly isForbidden: Uint8Array;
  private readonly orders = new Map<Int32Array, SortedSet>();

  constructor({ rules, consumers }: Structure) {
    this.all = new ListedSet(rules.length);
    this.unmet = new Int32Array(rules.length);
    this.isForbidden = new Uint8Array(rules.length);
    this.guards = listsOf(consumers.length, (add) =>
      rules.forEach(({ inputs, limits }, transition) => {
        const guard = (place: number, tokens: number): void => (add(place, transition), add(place, tokens));
        for (const { place, tokens } of inputs) guard(place, tokens);
        for (const { place, tokens } of limits) guard(place, -tokens);
      }),
    );
    rules.forEach(({ inputs, limits }, transition) => {
      this.unmet[transition] = inputs.length + (limits.some(({ tokens }) => tokens === 0) ? 1 : 0);
      if (this.unmet[transition] === 0) this.all.add(transition);
    });
  }

  change(place: number, before: number, after: number): void {
    const guards = this.guards[place];
    for (let index = 0; index < guards.length; index += 2) {
      const bound = guards[index + 1];
      const crossing = Number(after >= Math.abs(bound)) - Number(before >= Math.abs(bound));
      if (crossing !== 0) this.hinder(guards[index], bound > 0 ? -crossing : crossing);
    }
  }

  /** From now on, the flagged transitions and no others count as absent. */
  forbid(flags: Uint8Array | undefined): void {
    for (let transition = 0; transition < this.unmet.length; transition++) {
      const flag = flags?.[transition] ? 1 : 0;
      if (flag !== this.isForbidden[transition]) this.hinder(transition, flag ? 1 : -1);
      this.isForbidden[transition] = flag;
    }
  }

  /** The positions of the enabled transitions in an order, which gives each transition's position. It stays up to date. */
  sortedBy(order: Int32Array): SortedSet {
    let sorted = this.orders.get(order);
    if (sorted !== undefined) return sorted;
    this.orders.set(order, (sorted = new SortedSet(order.length)));
    for (const transition of this.all.members.subarray(0, this.all.size)) sorted.add(order[transition]);
    return sorted;
  }

  private hinder(transition: number, more: number): void {
    const before = this.unmet[transition];
    const after = (this.unmet[transition] += more);
    if (after === 0) {
      this.all.add(transition);
      for (const [order, sorted] of this.orders) sorted.add(order[transition]);
    } else if (before === 0) {
      this.all.delete(transition);
      for (const [order, sorted] of this.orders) sorted.delete(order[transition]);
    }
  }
}

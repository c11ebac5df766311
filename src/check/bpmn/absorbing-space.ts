import { cached, lists } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import type { Structure } from "../../net/structure.js";
import { NetSpace, type NetPlan, type NetSearch, type Reduction } from "../../query/net-space.js";
import type { Selector } from "../../search/exploration.js";

/** Zones to try in one state. */
const MOST_TRIED = 4;

/**
 * A net space that stays reduced where one step can wipe out many others, as a terminate or a boundary event does.
 *
 * A reset *absorbs* a step if it empties every place that the step changes, and the step cannot disable it. The step
 * followed by the reset then comes to the same as the reset alone. So take a set that is stubborn while some resets
 * count as absent, and whose enabled members they all absorb: a run that starts with such a reset, before any member,
 * is still possible after any member, and ends in the same marking. That loses no dead end, no peak and no step.
 * It makes no progress along that run, so it is only for searches that keep their graph and repair ignoring.
 */
export class AbsorbingSpace extends NetSpace {
  private known: Zones | undefined;
  private keepsGraph = false;

  override search(plan: NetPlan): NetSearch {
    const { exploration, run } = super.search(plan);
    return {
      exploration,
      run: (limit) => {
        this.keepsGraph = plan.keep === "graph";
        return run(limit);
      },
    };
  }

  override keepingEnds(postponed?: Uint8Array): Reduction {
    return this.relaxed((late) => super.keepingEnds(late), postponed);
  }

  override keepingPeaks(postponed?: Uint8Array): Reduction {
    return this.relaxed((late) => super.keepingPeaks(late), postponed);
  }

  private relaxed(strict: (postponed?: Uint8Array) => Reduction, postponed?: Uint8Array): Reduction {
    const zones = (this.known ??= new Zones(this.structure, this.budget));
    if (zones.resets.length === 1) return strict(postponed);
    const { system } = this;
    const rest = new Int32Array(system.groups);
    const best = new Int32Array(system.groups);
    const none = new Uint8Array(system.groups);
    const plans = new Map<number, { late: Uint8Array; select: Selector }>();
    const selectIn = (zone: number, enabled: Int32Array, count: number): number => {
      const { late, select } = cached(plans, zone, () => {
        const flags = zones.outsiders(zone, postponed);
        return { late: flags, select: strict(flags)()! };
      });
      const { forbidden } = system;
      const absent = (system.forbidden = forbidden ?? none);
      const hidden = zones.resets[zone].filter((reset) => !absent[reset]);
      for (const reset of hidden) absent[reset] = 1;
      let left = 0;
      for (let index = 0; index < count; index++) if (!absent[enabled[index]]) rest[left++] = enabled[index];
      const chosen = select(rest, left);
      for (const reset of hidden) absent[reset] = 0;
      system.forbidden = forbidden;
      return rest.subarray(0, chosen).some((transition) => late[transition]) ? count : chosen;
    };
    return (seeds) => {
      const select = strict(postponed)(seeds)!;
      if (seeds !== undefined) return select;
      return (enabled, count) => {
        if (!this.keepsGraph || count <= 1) return select(enabled, count);
        const tried = [0];
        let fewest = count;
        // Where scopes nest, the innermost zone hides the most resets, and none around it does better.
        const innermost = zones.innermost(enabled, count);
        const isNested = zones.depth(innermost) > zones.depth(enabled[0]) + MOST_TRIED && !postponed?.[innermost];
        for (let index = isNested ? -1 : 0; index < count && fewest > 1 && tried.length <= MOST_TRIED; index++) {
          const step = index < 0 ? innermost : enabled[index];
          const zone = zones.of[step];
          if (tried.includes(zone) || postponed?.[step]) continue;
          this.budget.check();
          tried.push(zone);
          const chosen = selectIn(zone, enabled, count);
          if (chosen < fewest) best.set(rest.subarray(0, (fewest = chosen)));
          if (index < 0 && fewest <= 2 && fewest < count) break;
        }
        // A reset conflicts with its whole zone, so only another step can make a smaller set.
        const isSettled =
          fewest === 1 || (fewest < count && enabled.subarray(0, count).every((one) => zones.involves(one)));
        if (isSettled) enabled.set(best.subarray(0, fewest));
        const plain = isSettled ? fewest : select(enabled, count);
        if (plain <= fewest) return plain;
        enabled.set(best.subarray(0, fewest));
        return fewest;
      };
    };
  }
}

/** Groups the transitions by the resets that absorb them. Zone 0 has none. */
class Zones {
  readonly of: Int32Array;
  readonly resets: (readonly number[])[] = [[]];
  /** Flags the resets that absorb some transition. */
  private readonly absorbs: Uint8Array;

  constructor({ rules, consumers }: Structure, budget: Budget) {
    this.of = new Int32Array(rules.length);
    this.absorbs = new Uint8Array(rules.length);
    const absorbers = lists(rules.length);
    /** Per place, the last reset that was seen to empty it. */
    const emptiedBy = new Int32Array(consumers.length).fill(-1);
    rules.forEach(({ inputs, limits, changes }, reset) => {
      if (!changes.some(({ resets }) => resets)) return;
      budget.check();
      const emptied = new Set(changes.filter(({ resets }) => resets).map(({ place }) => place));
      for (const { place } of [...inputs, ...limits]) emptied.delete(place);
      for (const place of emptied) emptiedBy[place] = reset;
      for (const step of new Set([...emptied].flatMap((place) => consumers[place]))) {
        if (step === reset || !rules[step].changes.every(({ place }) => emptiedBy[place] === reset)) continue;
        this.absorbs[reset] = 1;
        absorbers[step].push(reset);
      }
    });
    const numbers = new Map([["", 0]]);
    absorbers.forEach((resets, step) => {
      if (resets.length > 0) this.of[step] = cached(numbers, resets.join(), () => this.resets.push(resets) - 1);
    });
  }

  /** How many resets absorb it. */
  depth(transition: number): number {
    return this.resets[this.of[transition]].length;
  }

  /** The enabled transition that the most resets absorb. */
  innermost(enabled: Int32Array, count: number): number {
    return enabled.subarray(0, count).reduce((best, other) => (this.depth(other) > this.depth(best) ? other : best));
  }

  involves(transition: number): boolean {
    return this.of[transition] !== 0 || this.absorbs[transition] === 1;
  }

  /** Flags the postponed transitions, and those that not every reset of the zone absorbs. */
  outsiders(zone: number, postponed?: Uint8Array): Uint8Array {
    const { length } = this.resets[zone];
    const isOwn = new Uint8Array(this.of.length);
    for (const reset of this.resets[zone]) isOwn[reset] = 1;
    const isWithin = this.resets.map(
      (resets) => resets.length >= length && resets.reduce((sum, reset) => sum + isOwn[reset], 0) === length,
    );
    return isOwn.map((_, step) => Number(!isWithin[this.of[step]] || !!postponed?.[step]));
  }
}

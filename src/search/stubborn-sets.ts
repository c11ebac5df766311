import { strongComponents, type Graph } from "../core/components.js";
import type { SortedSet } from "../core/index-sets.js";
import { ScratchList } from "../core/scratch-list.js";
import type { Dependencies } from "../core/transition-system.js";

/** Seeds to try in a state before settling for the smallest set so far. */
const SEEDS_A_STATE = 6;

export interface StubbornOptions {
  /** Spend time linear in the model, per state, to prove that the first seed's conflicts alone are stubborn. */
  readonly thorough?: boolean;
  /** Flags the groups whose sets are dear to find. As seeds they come after the others of their rank. */
  readonly dear?: Uint8Array;
  /** A system that keeps track of its enabled groups, which spares a look at each of them in every state. */
  readonly system?: {
    enabledSortedBy(order: Int32Array): SortedSet | undefined;
    readonly forbidden?: Uint8Array;
  };
}

/**
 * Valmari's stubborn sets: a set closed under conflicts for its enabled groups, and under one blocker set for its
 * disabled ones. No step outside it can affect a step inside, so firing only its enabled groups loses nothing but
 * orders. The methods are selectors: they move the chosen groups to the front of `enabled` and return their number.
 */
export class StubbornSets {
  /** Roughly the groups that it has looked at so far. */
  work = 0;

  /** Per group: dependencies never lead from a lower rank to a higher one. */
  private readonly rank: Int32Array;
  /** Per group, its turn as a seed: upstream first, then few conflicts, then one branch after the other. */
  private readonly turn: Int32Array;
  private readonly inTurn: readonly number[];
  /** The turns of the enabled groups, if the system knows them in this state. */
  private tracked: SortedSet | undefined;
  /** These hold the stamp of the state, or of the closure, to which a flag belongs, and are never cleared. */
  private readonly enabledIn: Float64Array;
  private readonly memberOf: Float64Array;
  private readonly includedIn: Float64Array;
  private state = 0;
  private closure = 0;
  /** Groups of a lower rank can never fire again, since nothing is enabled at or before them. */
  private lowestRank = 0;
  private active = new ScratchList();
  private best = new ScratchList();
  private readonly disabled = new ScratchList();
  private readonly blockers: number[] = [];
  private walk: BlockerWalk | undefined;

  /** @param first Groups enabled at the start; they only guide the order of seeds. */
  constructor(
    private readonly dependencies: Dependencies,
    first: readonly number[],
    private readonly options: StubbornOptions = {},
  ) {
    const { sets, conflicts } = dependencies;
    const groups = conflicts.map((_, group) => group);
    const { of, count, finished } = strongComponents(influences(dependencies), [...first, ...groups]);
    const rivals = conflicts.map((list) => list.reduce((most, set) => Math.max(most, sets[set].length), 0));
    this.rank = of.slice(0, groups.length).map((component) => count - component);
    this.turn = new Int32Array(groups.length);
    options.dear?.forEach((isDear, group) => (rivals[group] += isDear * groups.length));
    this.inTurn = groups.sort((a, b) => of[b] - of[a] || rivals[a] - rivals[b] || finished[b] - finished[a]);
    groups.forEach((group, turn) => (this.turn[group] = turn));
    this.enabledIn = new Float64Array(groups.length);
    this.memberOf = new Float64Array(groups.length);
    this.includedIn = new Float64Array(sets.length);
  }

  /**
   * A small non-empty set. It keeps every dead state, and a shortest path to it.
   * If it can, it avoids the groups flagged in `postponed`.
   */
  smallest(enabled: Int32Array, count: number, postponed?: Uint8Array): number {
    if (count === 1) return 1;
    this.begin(enabled, count);
    let fewest = postponed === undefined ? count : count + 1;
    let found = false;
    for (let tries = 0, lastTurn = -1; tries < SEEDS_A_STATE || (postponed !== undefined && !found); tries++) {
      const seed = this.nextSeed(enabled, count, lastTurn, postponed);
      if (seed < 0) break;
      lastTurn = this.turn[seed];
      this.open([seed]);
      const direct = this.active.length;
      if (direct >= fewest) continue;
      if (!(this.options.thorough && tries === 0 && this.othersStayDisabled()) && !this.close(fewest)) continue;
      if (postponed !== undefined && this.active.some((group) => postponed[group] > 0)) continue;
      [this.best, this.active] = [this.active, this.best];
      fewest = this.best.length;
      found = true;
      if (fewest === direct) break;
    }
    if (found) return this.best.writeTo(enabled);
    return postponed === undefined ? count : this.smallest(enabled, count);
  }

  /** A set that contains `seeds`. If one of them must fire to reach a goal, it keeps a shortest path to that goal. */
  containing(enabled: Int32Array, count: number, seeds: readonly number[]): number {
    this.begin(enabled, count);
    this.open(seeds);
    this.work += seeds.length;
    return this.close(count) ? this.active.writeTo(enabled) : count;
  }

  private begin(enabled: Int32Array, count: number): void {
    this.state++;
    this.tracked = this.options.system?.enabledSortedBy(this.turn);
    if (this.tracked !== undefined) return void (this.lowestRank = this.rank[this.inTurn[this.tracked.from(0)]]);
    this.lowestRank = this.rank[enabled[0]];
    for (let index = 0; index < count; index++) {
      this.enabledIn[enabled[index]] = this.state;
      this.lowestRank = Math.min(this.lowestRank, this.rank[enabled[index]]);
    }
  }

  private isEnabled(group: number): boolean {
    if (this.tracked === undefined) return this.enabledIn[group] === this.state;
    return this.tracked.has(this.turn[group]) && !this.options.system!.forbidden?.[group];
  }

  private nextSeed(enabled: Int32Array, count: number, lastTurn: number, postponed?: Uint8Array): number {
    for (let turn = lastTurn; this.tracked !== undefined;) {
      if ((turn = this.tracked.from(turn + 1)) < 0) return -1;
      if (this.isEnabled(this.inTurn[turn]) && !postponed?.[this.inTurn[turn]]) return this.inTurn[turn];
    }
    let seed = -1;
    for (let index = 0; index < count; index++) {
      const group = enabled[index];
      const turn = this.turn[group];
      if (turn > lastTurn && (seed < 0 || turn < this.turn[seed]) && !postponed?.[group]) seed = group;
    }
    return seed;
  }

  /** Starts a set with the seeds and their conflicts. */
  private open(seeds: readonly number[]): void {
    this.closure++;
    this.active.length = 0;
    this.disabled.length = 0;
    for (let index = 0; index < seeds.length; index++) this.add(seeds[index]);
    this.addConflicts(0);
  }

  /** Completes the set, unless it comes to `limit` enabled groups. */
  private close(limit: number): boolean {
    while (this.disabled.length > 0 && this.active.length < limit) {
      const known = this.active.length;
      this.include(this.scapegoat(this.disabled.pop()));
      this.addConflicts(known);
    }
    return this.active.length < limit;
  }

  private addConflicts(from: number): void {
    for (let index = from; index < this.active.length; index++) {
      const conflicts = this.dependencies.conflicts[this.active.items[index]];
      for (let entry = 0; entry < conflicts.length; entry++) this.include(conflicts[entry]);
    }
  }

  private include(set: number): void {
    if (this.includedIn[set] === this.closure) return;
    this.includedIn[set] = this.closure;
    const groups = this.dependencies.sets[set];
    this.work += groups.length;
    for (let index = 0; index < groups.length; index++) this.add(groups[index]);
  }

  private add(group: number): void {
    if (this.isSettled(group)) return;
    this.memberOf[group] = this.closure;
    (this.isEnabled(group) ? this.active : this.disabled).push(group);
  }

  private isSettled(group: number): boolean {
    return this.memberOf[group] === this.closure || this.rank[group] < this.lowestRank;
  }

  /** The blocker set that adds least, where an enabled group weighs more than any number of disabled ones. */
  private scapegoat(group: number): number {
    const count = this.dependencies.blockers(group, this.blockers);
    let cheapest = this.blockers[0];
    this.work += count;
    for (let index = 0, least = Infinity; count > 1 && index < count && least > 0; index++) {
      const set = this.blockers[index];
      if (this.includedIn[set] === this.closure) return set;
      const groups = this.dependencies.sets[set];
      let cost = 0;
      for (let entry = 0; entry < groups.length && cost < least; entry++) {
        if (!this.isSettled(groups[entry])) cost += this.isEnabled(groups[entry]) ? this.rank.length : 1;
      }
      if (cost < least) [cheapest, least] = [set, cost];
    }
    return cheapest;
  }

  /**
   * Whether no disabled member can fire before an enabled member has. Walks back along all blockers, then forwards
   * from the enabled groups outside the set; a greedy choice of scapegoats misses this at joins inside loops.
   */
  private othersStayDisabled(): boolean {
    if (this.disabled.length === 0) return true;
    const { closure, blockers, dependencies } = this;
    const walk = (this.walk ??= new BlockerWalk(this.rank.length, dependencies.sets.length));
    const { missing, groupSeenIn, setSeenIn, waiting, firing } = walk;
    walk.start(this.disabled, closure);
    for (let next = 0; next < waiting.length; next++) {
      const group = waiting.items[next];
      const count = (missing[group] = dependencies.blockers(group, blockers));
      // A group that needs a member to fire first is settled, whatever else it needs.
      let index = 0;
      while (index < count && this.includedIn[blockers[index]] !== closure) index++;
      for (index = index < count ? count : 0; index < count; index++) {
        const set = blockers[index];
        const isNew = setSeenIn[set] !== closure;
        if (isNew) walk.meetSet(set, closure);
        walk.link(walk.blocked, set, group);
        const others = dependencies.sets[set];
        for (let entry = 0; isNew && entry < others.length; entry++) {
          const other = others[entry];
          if (groupSeenIn[other] !== closure) {
            if (this.isSettled(other)) continue;
            walk.meetGroup(other, closure);
            (this.isEnabled(other) ? firing : waiting).push(other);
          }
          walk.link(walk.unblocks, other, set);
        }
      }
    }
    const { blocked, unblocks } = walk;
    const links = walk.links.items;
    this.work += walk.links.length;
    for (let next = 0; next < firing.length; next++) {
      const group = firing.items[next];
      if (this.memberOf[group] === closure) return false;
      for (let at = unblocks[group]; at >= 0; at = links[at + 1]) {
        for (let to = blocked[links[at]]; to >= 0; to = links[to + 1])
          if (--missing[links[to]] === 0) firing.push(links[to]);
        blocked[links[at]] = -1;
      }
    }
    return true;
  }
}

/** Edges lead from each group to the sets that it is in, numbered after the groups, and from those to whom they affect. */
function influences({ sets, conflicts, enablers }: Dependencies): Graph {
  const groups = conflicts.length;
  const size = groups + sets.length;
  const starts = new Int32Array(size + 2);
  for (let set = 0; set < sets.length; set++) for (const group of sets[set]) starts[group + 2]++;
  for (let group = 0; group < groups; group++) {
    for (const set of conflicts[group]) starts[groups + set + 2]++;
    for (const set of enablers[group]) starts[groups + set + 2]++;
  }
  for (let node = 2; node < starts.length; node++) starts[node] += starts[node - 1];
  const targets = new Int32Array(starts[size + 1]);
  for (let set = 0; set < sets.length; set++)
    for (const group of sets[set]) targets[starts[group + 1]++] = groups + set;
  for (let group = 0; group < groups; group++) {
    for (const set of conflicts[group]) targets[starts[groups + set + 1]++] = group;
    for (const set of enablers[group]) targets[starts[groups + set + 1]++] = group;
  }
  return {
    size,
    degree: (node) => starts[node + 1] - starts[node],
    successor: (node, index) => targets[starts[node] + index],
  };
}

/** The scratch space of `othersStayDisabled`. With maps in its place, that walk took 80% of a check of 5,000 nodes. */
class BlockerWalk {
  readonly groupSeenIn: Float64Array;
  readonly setSeenIn: Float64Array;
  /** Per group, how many of its blocker sets have not fired. */
  readonly missing: Int32Array;
  /** Heads of lists in `links`: per set the groups that it blocks, and per group the sets that it is in. */
  readonly blocked: Int32Array;
  readonly unblocks: Int32Array;
  /** Pairs of an item and the index of the next pair, or -1. */
  readonly links = new ScratchList();
  /** The disabled groups that the walk has met, and those that it has found able to fire. */
  readonly waiting = new ScratchList();
  readonly firing = new ScratchList();

  constructor(groups: number, sets: number) {
    this.groupSeenIn = new Float64Array(groups);
    this.setSeenIn = new Float64Array(sets);
    this.missing = new Int32Array(groups);
    this.blocked = new Int32Array(sets);
    this.unblocks = new Int32Array(groups);
  }

  start(groups: ScratchList, stamp: number): void {
    this.links.length = this.waiting.length = this.firing.length = 0;
    for (let index = 0; index < groups.length; index++) {
      this.waiting.push(groups.items[index]);
      this.meetGroup(groups.items[index], stamp);
    }
  }

  meetGroup(group: number, stamp: number): void {
    this.groupSeenIn[group] = stamp;
    this.unblocks[group] = -1;
  }

  meetSet(set: number, stamp: number): void {
    this.setSeenIn[set] = stamp;
    this.blocked[set] = -1;
  }

  link(heads: Int32Array, owner: number, item: number): void {
    const { links } = this;
    links.push(item);
    links.push(heads[owner]);
    heads[owner] = links.length - 2;
  }
}

import { withRoom } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { Successors, type TransitionSystem } from "../../core/transition-system.js";
import type { Selector } from "../exploration.js";
import { PagedInts, SearchMemory } from "../search-memory.js";
import { StateGraph } from "../state-graph.js";
import { StateStore } from "../state-store.js";

const UNEXPANDED = 0;
const FULL = 1;
const REDUCED = 2;
/** States to look through for a cycle of reduced states, before one is assumed. */
const CYCLE_EFFORT = 64;

/** Leaves out steps in a way that keeps every run up to stuttering, provided that no cycle is reduced throughout. */
export interface StutterReduction {
  readonly select: Selector;
  /** The states that lie fewer steps than this from the start keep all their steps. */
  readonly fromDepth: number;
}

/**
 * A state graph that unfolds where a search asks, and remembers the edges, so that several searches can share it.
 * State 0 is the initial state. After each call, `targets` and `labels` hold the steps that it found.
 */
export class LazyGraph {
  readonly memory: SearchMemory;
  targets: Int32Array = new Int32Array(16);
  labels: Int32Array = new Int32Array(16);
  /** Steps made or looked up so far. */
  work = 0;

  private readonly store: StateStore;
  private readonly edges: StateGraph;
  private readonly expansions: PagedInts;
  private readonly batch = new Successors();
  private readonly enabled: Int32Array;
  /** Per state, its distance from the start, for those that the reduction must leave alone. */
  private readonly depths = new Map([[0, 0]]);

  constructor(
    readonly system: TransitionSystem,
    budget: Budget,
    private readonly reduction?: StutterReduction,
  ) {
    this.memory = new SearchMemory(budget);
    this.store = new StateStore(this.memory, system.width ?? 0);
    this.edges = new StateGraph(this.memory);
    this.expansions = new PagedInts(this.memory);
    this.enabled = new Int32Array(system.groups);
    this.addStart();
  }

  /** The number of the state in which the system now starts. */
  addStart(): number {
    this.system.start(this.batch);
    this.storeBatch();
    return this.targets[0];
  }

  get size(): number {
    return this.store.size;
  }

  /** A reduced graph must be prepared before any other use. */
  *prepare(): Generator<void, void> {
    for (const [state, depth] of this.depths) {
      if (depth >= (this.reduction?.fromDepth ?? 0)) break;
      const count = this.keep(state, this.some(state), FULL);
      for (const target of this.targets.subarray(0, count))
        if (!this.depths.has(target)) this.depths.set(target, depth + 1);
      yield;
    }
    this.depths.clear();
  }

  /** Makes a state the system's current one. */
  enter(state: number): void {
    this.store.enter(state, this.system);
  }

  isExpanded(state: number): boolean {
    return this.expansions.get(state) !== UNEXPANDED;
  }

  /** Finds the steps from a state, and returns their number. */
  all(state: number): number {
    if (this.isExpanded(state)) return this.recall(state);
    if (this.reduction === undefined) return this.keep(state, this.some(state), FULL);
    const { select } = this.reduction;
    let isReduced = false;
    const count = this.some(state, (enabled, all) => {
      const chosen = select(enabled, all);
      isReduced = chosen < all;
      return chosen;
    });
    if (!isReduced) return this.keep(state, count, FULL);
    return this.closesReducedCycle(state, count)
      ? this.keep(state, this.some(state), FULL)
      : this.keep(state, count, REDUCED);
  }

  /** Finds the steps of the groups that `select` chooses. They are not remembered. */
  some(state: number, select?: Selector): number {
    const { system, enabled, batch } = this;
    this.enter(state);
    const count = system.enabled(enabled);
    const chosen = select === undefined || count === 0 ? count : select(enabled, count);
    system.fire(enabled, chosen, batch);
    this.work += 2 + (count >> 2);
    return this.storeBatch();
  }

  private storeBatch(): number {
    const { batch } = this;
    const { count, labels } = batch;
    this.makeRoom(count);
    this.store.insertAll(batch, this.targets);
    for (let index = 0; index < count; index++) this.labels[index] = labels[index];
    this.expansions.reserve(this.size);
    batch.count = 0;
    this.work += count;
    return count;
  }

  private keep(state: number, count: number, expansion: number): number {
    this.edges.resize(this.size);
    this.edges.connect(state, this.targets, this.labels, 0, count);
    this.expansions.set(state, expansion);
    return count;
  }

  private recall(state: number): number {
    const { edges } = this;
    const count = edges.degree(state);
    this.makeRoom(count);
    for (let index = 0; index < count; index++) {
      this.targets[index] = edges.successor(state, index);
      this.labels[index] = edges.label(state, index);
    }
    this.work += 1 + (count >> 2);
    return count;
  }

  private makeRoom(count: number): void {
    if (count <= this.targets.length) return;
    this.targets = withRoom(this.targets, count);
    this.labels = withRoom(this.labels, count);
  }

  /** Whether the steps just found may lead back to the state through reduced states alone. */
  private closesReducedCycle(state: number, count: number): boolean {
    const { edges } = this;
    const open = Array.from(this.targets.subarray(0, count));
    for (let effort = count + CYCLE_EFFORT; open.length > 0; effort--) {
      const next = open.pop()!;
      if (next === state || effort === 0) return true;
      if (this.expansions.get(next) !== REDUCED) continue;
      for (let index = 0; index < edges.degree(next); index++) open.push(edges.successor(next, index));
    }
    return false;
  }
}

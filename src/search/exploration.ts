import { withRoom } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import { Successors, type TransitionSystem } from "../core/transition-system.js";
import { PagedInts, SearchMemory } from "./search-memory.js";
import { StateGraph } from "./state-graph.js";
import { StateStore } from "./state-store.js";

/** Moves the enabled groups that are to fire to the front, and returns their number. */
export type Selector = (enabled: Int32Array, count: number) => number;

/** Sees each state once, as the system's current one, with the number of groups enabled in it. */
export type Visitor = (state: number, enabledCount: number) => "expand" | "skip" | "stop";

/** Chooses the next state. Without one the store is the queue, the search is breadth-first and paths are shortest. */
export interface Frontier {
  add(state: number): void;
  take(): number;
}

export interface SearchPlan {
  readonly budget: Budget;
  readonly visit?: Visitor;
  readonly select?: Selector;
  readonly frontier?: Frontier;
  /** What to keep beside the states: a path to each, or those and every edge. */
  readonly keep?: "paths" | "graph";
  /**
   * Lets the system leave out steps to states that are also reached otherwise; counts then cover the other steps.
   * It is for a breadth-first search that expands every state in full.
   */
  readonly statesOnly?: boolean;
}

export type Outcome = "exhausted" | "stopped" | "paused";

/** Successors are stored this many at a time, so that their cache misses overlap. */
const BATCH = 256;
/** Groups to fire between two looks at the clock. */
const WORK_A_ROUND = 2048;

/** The one search. State 0 is the initial state. */
export class Exploration {
  readonly graph: StateGraph;
  /** What a visitor keeps for each state counts against the same budget if it comes from here. */
  readonly memory: SearchMemory;
  /** Steps fired, and states visited, so far. */
  edges = 0;
  visited = 0;
  /** The state at which the visitor stopped the search. */
  stoppedAt = -1;

  private readonly store: StateStore;
  private readonly batch = new Successors();
  private readonly enabled: Int32Array;
  /** Per expanded state of the batch, its number and where its successors end. */
  private readonly sources: number[] = [];
  private numbers: Int32Array = new Int32Array(16);
  /** Per state, its parent and the label of the step from there. */
  private readonly parents: PagedInts;
  private readonly labels: PagedInts;

  constructor(
    readonly system: TransitionSystem,
    private readonly plan: SearchPlan,
  ) {
    const memory = (this.memory = new SearchMemory(plan.budget));
    this.store = new StateStore(memory, system.width ?? 0);
    this.graph = new StateGraph(memory);
    this.parents = new PagedInts(memory);
    this.labels = new PagedInts(memory);
    this.enabled = new Int32Array(system.groups);
    system.start(this.batch);
    if (plan.keep !== undefined) this.sources.push(-1, this.batch.count);
    this.flush();
    this.edges = 0;
  }

  get size(): number {
    return this.store.size;
  }

  /** Searches on, until `limit` states have been visited in all. Throws `OutOfBudget`. */
  async run(limit = Infinity): Promise<Outcome> {
    const { budget } = this.plan;
    this.stoppedAt = -1;
    for (;;) {
      this.advance(limit);
      if (this.stoppedAt >= 0) return "stopped";
      if (this.visited === this.size) return "exhausted";
      if (this.visited >= limit) return "paused";
      if (budget.check()) await budget.breathe(this.size, this.size - this.visited);
    }
  }

  /** Makes a stored state the system's current one. */
  enter(state: number): void {
    this.store.enter(state, this.system);
  }

  /** Expands a visited state again, as `select` says. `run` then goes on with the states that this adds. */
  expandAgain(state: number, select?: Selector): void {
    this.enter(state);
    this.expand(state, this.system.enabled(this.enabled), select);
    this.flush();
  }

  /** The state from which this one was first reached, or -1. */
  parent(state: number): number {
    return this.parents.get(state);
  }

  /** The label of the step by which a state other than the initial one was first reached. */
  label(state: number): number {
    return this.labels.get(state);
  }

  /** The labels of the steps by which the state was first reached. */
  pathTo(state: number): number[] {
    const labels: number[] = [];
    for (let at = state; this.parent(at) >= 0; at = this.parent(at)) labels.push(this.labels.get(at));
    return labels.reverse();
  }

  private advance(limit: number): void {
    const { visit, select, frontier, statesOnly, keep } = this.plan;
    for (let work = 0; work < WORK_A_ROUND && this.visited < limit && this.stoppedAt < 0;) {
      if (frontier !== undefined || this.visited === this.size || this.batch.count >= BATCH) this.flush();
      if (this.visited === this.size) return;
      const state = frontier === undefined ? this.visited : frontier.take();
      this.visited++;
      this.enter(state);
      const count = this.system.enabled(this.enabled, statesOnly ? this.labels.get(state) : -1);
      const next = visit === undefined ? "expand" : visit(state, count);
      if (next === "expand") this.expand(state, count, select);
      else if (next === "stop") this.stoppedAt = state;
      work += count + 1;
    }
    if (statesOnly && keep === undefined) this.labels.forgetBefore(this.visited);
    this.flush();
  }

  private expand(state: number, count: number, select?: Selector): void {
    const chosen = select === undefined || count === 0 ? count : select(this.enabled, count);
    for (let recoding; (recoding = this.system.fire(this.enabled, chosen, this.batch)); this.enter(state)) {
      this.flush();
      this.store.recode(recoding);
    }
    if (this.plan.keep !== undefined) this.sources.push(state, this.batch.count);
  }

  private flush(): void {
    const { batch, store } = this;
    if (batch.count === 0 && this.sources.length === 0) return;
    const known = store.size;
    this.numbers = withRoom(this.numbers, batch.count);
    store.insertAll(batch, this.numbers);
    if (this.plan.keep !== undefined || this.plan.statesOnly) this.recordLabels(known);
    if (this.plan.keep !== undefined) this.recordSources(known);
    if (this.plan.frontier !== undefined)
      for (let state = known; state < store.size; state++) this.plan.frontier.add(state);
    this.edges += batch.count;
    batch.count = 0;
  }

  private recordLabels(known: number): void {
    const { batch, numbers, labels, size } = this;
    labels.reserve(size);
    for (let index = 0, fresh = known; fresh < size; index++) {
      if (numbers[index] === fresh) labels.set(fresh++, batch.labels[index]);
    }
  }

  private recordSources(known: number): void {
    const { sources, numbers, parents } = this;
    const keepsGraph = this.plan.keep === "graph";
    parents.reserve(this.size);
    if (keepsGraph) this.graph.resize(this.size);
    for (let entry = 0, index = 0, fresh = known; entry < sources.length; entry += 2) {
      const source = sources[entry];
      const end = sources[entry + 1];
      if (keepsGraph && source >= 0) this.graph.connect(source, numbers, this.batch.labels, index, end);
      for (; index < end; index++) if (numbers[index] === fresh) parents.set(fresh++, source);
    }
    sources.length = 0;
  }
}

import { withRoom } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import { Successors, type TransitionSystem } from "../core/transition-system.js";
import { Backlog } from "./backlog.js";
import { PagedInts, SearchMemory } from "./search-memory.js";
import { StateGraph } from "./state-graph.js";
import { StateStore } from "./state-store.js";
import type { StateTable } from "./state-table.js";

/** Moves the enabled groups that are to fire to the front, and returns their number. */
export type Selector = (enabled: Int32Array, count: number) => number;

/**
 * Sees each state as the system's current one, with the number of groups enabled in it.
 * It sees a state once, and again only if the encoding had to be widened for its successors.
 */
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
   * It is for a search without a frontier that expands every state in full.
   */
  readonly statesOnly?: boolean;
}

export type Outcome = "exhausted" | "stopped" | "paused";

/** Successors are stored this many at a time, so that their cache misses overlap. */
const BATCH = 256;
/** Steps to make between two looks at the clock. */
export const WORK_A_ROUND = 2048;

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
  /** The states that wait, if the search is for states only. */
  readonly backlog: Backlog | undefined;

  private readonly store: StateTable;
  private readonly batch = new Successors();
  private readonly enabled: Int32Array;
  /** Per expanded state of the batch, its number and where its successors end. */
  private readonly sources: number[] = [];
  private numbers: Int32Array = new Int32Array(16);
  /** Per state, its parent and the label of the step from there. */
  private readonly parents: PagedInts;
  private readonly labels: PagedInts;

  /** @param shared A store that other threads fill too. Its owner then calls `start` and `advance`, but not `run`. */
  constructor(
    readonly system: TransitionSystem,
    private readonly plan: SearchPlan,
    shared?: StateTable,
  ) {
    const memory = (this.memory = new SearchMemory(plan.budget));
    this.store = shared ?? new StateStore(memory, system.width ?? 0);
    this.backlog = plan.statesOnly ? new Backlog(memory) : undefined;
    this.graph = new StateGraph(memory);
    this.parents = new PagedInts(memory);
    this.labels = new PagedInts(memory);
    this.enabled = new Int32Array(system.groups);
    if (shared === undefined) this.start();
  }

  /** States stored. */
  get size(): number {
    return this.store.size;
  }

  /** Stored states that are yet to be visited. */
  get waiting(): number {
    return this.backlog === undefined ? this.store.size - this.visited : this.backlog.size;
  }

  start(): void {
    this.system.start(this.batch);
    if (this.plan.keep !== undefined) this.sources.push(-1, this.batch.count);
    this.flush();
    this.edges = 0;
  }

  /** Searches on, until `limit` states have been visited in all. Throws `OutOfBudget`. */
  async run(limit = Infinity): Promise<Outcome> {
    const { budget } = this.plan;
    const { encoding } = this.system;
    this.stoppedAt = -1;
    for (;;) {
      if (!this.advance(WORK_A_ROUND, limit)) (this.store as StateStore).recode(encoding!.widen(encoding!.shortage));
      if (this.stoppedAt >= 0) return "stopped";
      if (this.waiting === 0) return "exhausted";
      if (this.visited >= limit) return "paused";
      if (budget.check()) await budget.breathe(this.size, this.waiting);
    }
  }

  /**
   * Visits states until about `effort` steps have been made, and stores what it found.
   * Returns false if it ended early, at a state whose successors need a wider encoding.
   */
  advance(effort: number, limit = Infinity): boolean {
    const { system, backlog, batch } = this;
    const { visit, select, frontier } = this.plan;
    const { encoding } = system;
    let fits = true;
    for (let work = 0; work < effort && fits && this.visited < limit && this.stoppedAt < 0;) {
      if (frontier !== undefined || this.waiting === 0 || batch.count >= BATCH) this.flush();
      if (this.waiting === 0) break;
      const state = backlog?.take() ?? frontier?.take() ?? this.visited;
      const before = batch.count;
      this.visited++;
      this.store.enter(state, system, backlog?.label);
      const count = system.enabled(this.enabled);
      const next = visit === undefined ? "expand" : visit(state, count);
      if (next === "stop") this.stoppedAt = state;
      else if (next === "expand") {
        this.expand(state, count, select);
        fits = encoding === undefined || encoding.shortage === 0;
        if (!fits) this.putBack(state);
      }
      work += 1 + Math.max(count, batch.count - before);
    }
    this.flush();
    return fits;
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

  private expand(state: number, count: number, select?: Selector): void {
    const chosen = select === undefined || count === 0 ? count : select(this.enabled, count);
    this.system.fire(this.enabled, chosen, this.batch);
    if (this.plan.keep !== undefined) this.sources.push(state, this.batch.count);
  }

  private putBack(state: number): void {
    this.visited--;
    this.backlog?.putBack();
    this.plan.frontier?.add(state);
  }

  private flush(): void {
    const { batch, store } = this;
    if (batch.count === 0 && this.sources.length === 0) return;
    const known = store.size;
    this.numbers = withRoom(this.numbers, batch.count);
    store.insertAll(batch, this.numbers, this.backlog);
    if (this.plan.keep !== undefined) this.recordSources(known);
    if (this.plan.frontier !== undefined)
      for (let state = known; state < store.size; state++) this.plan.frontier.add(state);
    this.edges += batch.count;
    batch.count = 0;
  }

  private recordSources(known: number): void {
    const { sources, numbers, parents, labels, batch } = this;
    const keepsGraph = this.plan.keep === "graph";
    parents.reserve(this.size);
    labels.reserve(this.size);
    if (keepsGraph) this.graph.resize(this.size);
    for (let entry = 0, index = 0, fresh = known; entry < sources.length; entry += 2) {
      const source = sources[entry];
      const end = sources[entry + 1];
      if (keepsGraph && source >= 0) this.graph.connect(source, numbers, batch.labels, index, end);
      for (; index < end; index++) {
        if (numbers[index] !== fresh) continue;
        labels.set(fresh, batch.labels[index]);
        parents.set(fresh++, source);
      }
    }
    sources.length = 0;
  }
}

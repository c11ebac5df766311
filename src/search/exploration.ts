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
   * It is for a search without a frontier that expands every state in full. If nothing is kept, a state that only
   * one step leads to may be visited without being stored, as number -1.
   */
  readonly statesOnly?: boolean;
}

export type Outcome = "exhausted" | "stopped" | "paused";

/** Successors are stored this many at a time, so that their cache misses overlap. */
const BATCH = 256;
/** Groups to fire between two looks at the clock. */
export const WORK_A_ROUND = 2048;

/** The one search. State 0 is the initial state. */
export class Exploration {
  readonly graph: StateGraph;
  /** What a visitor keeps for each state counts against the same budget if it comes from here. */
  readonly memory: SearchMemory;
  /** Steps fired, and states visited, so far. */
  edges = 0;
  visited = 0;
  /** States that were visited without being stored. */
  passed = 0;
  /** The state at which the visitor stopped the search. */
  stoppedAt = -1;

  /** The states that wait, if the search is for states only. */
  readonly backlog: Backlog | undefined;

  private readonly store: StateTable;
  private readonly batch = new Successors();
  /** A stack of states that are visited at once, in place of being stored. */
  private readonly passing: Successors | undefined;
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
    this.passing = plan.statesOnly && plan.keep === undefined ? new Successors() : undefined;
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
   * Visits states until about `effort` groups have fired, and stores what it found.
   * Returns false if it ended early, at a state whose successors need a wider encoding.
   */
  advance(effort: number, limit = Infinity): boolean {
    const { system, backlog, passing } = this;
    const { visit, select, frontier } = this.plan;
    let count = 0;
    for (let work = 0; work < effort && this.visited < limit && this.stoppedAt < 0; work += count + 1) {
      let state = -1;
      let label = -1;
      if (passing !== undefined && passing.count > 0) {
        const top = --passing.count;
        label = passing.labels[top];
        system.enter(passing.words, passing.starts[top], passing.starts[top + 1] - passing.starts[top]);
      } else {
        if (frontier !== undefined || this.waiting === 0 || this.batch.count >= BATCH) this.flush();
        if (this.waiting === 0) break;
        state = backlog?.take() ?? frontier?.take() ?? this.visited;
        if (backlog !== undefined) label = backlog.label;
        this.enter(state);
      }
      if ((count = system.enabled(this.enabled, label)) < 0) {
        if (state < 0) passing!.count++;
        else if (backlog !== undefined) backlog.putBack();
        else frontier?.add(state);
        break;
      }
      this.visited++;
      if (state < 0) this.passed++;
      const next = visit === undefined ? "expand" : visit(state, count);
      if (next === "expand") this.expand(state, count, select);
      else if (next === "stop") this.stoppedAt = state;
    }
    passing?.moveTo(this.batch);
    this.flush();
    return count >= 0;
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
    this.system.fire(this.enabled, chosen, this.batch, this.passing);
    if (this.plan.keep !== undefined) this.sources.push(state, this.batch.count);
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

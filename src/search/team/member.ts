import type { Budget } from "../../core/budget.js";
import type { Recoding, TransitionSystem } from "../../core/transition-system.js";
import { Exploration } from "../exploration.js";
import type { Layout } from "./arena.js";
import { BYTES, FIGURES, FOUND, SHORTAGE, VISITED, type Board } from "./board.js";
import { SharedStore } from "./shared-store.js";

/** What each thread makes for itself of a search. */
export interface Job {
  /** It has one width, and does with each state what the search is for when it fires. */
  readonly system: TransitionSystem;
  /** The most successors that it adds for one state. */
  readonly fanOut: number;
  /** States that it has dealt with by itself, and not added. */
  passed(): number;
  /** Writes up to twelve numbers on what this thread has seen. */
  report(figures: Float64Array): void;
}

/** The portions in which a team works. */
export interface Grain {
  readonly chunkBits: number;
  /** Steps that a thread makes between two looks at the board. */
  readonly effort: number;
}

/** A time during which the layout of the store stays as it is. */
export interface Epoch {
  readonly number: number;
  readonly layout: Layout;
  /** The shortages for which the encoding has been widened, from the start. */
  readonly widenings: readonly number[];
  /** If the table must first be built anew, the chunks that go into it; else 0. */
  readonly unindexed: number;
}

/** A chore clears as many slots as this many chunks have states. */
const CHUNKS_CLEARED = 16;

/** One thread's part in a search: the lead's or a helper's. */
export class Member {
  readonly exploration: Exploration;
  private readonly store: SharedStore;
  private readonly report: Float64Array;
  private readonly figures: Float64Array;
  private epoch!: Epoch;
  private widenings = 0;
  /** The chores of the epoch: first those that clear the table, then one for each chunk. */
  private clearings = 0;
  private chores = 0;

  constructor(
    private readonly job: Job,
    private readonly board: Board,
    seat: number,
    private readonly grain: Grain,
    budget: Budget,
  ) {
    this.store = new SharedStore(board, grain.chunkBits);
    this.exploration = new Exploration(job.system, { budget, statesOnly: true }, this.store);
    this.report = board.report(seat);
    this.figures = this.report.subarray(FIGURES);
  }

  /** To be called before a second thread works. Atomic operations are slow, so a lead that is alone does without. */
  expectCompany(): void {
    this.store.isShared = true;
  }

  widen(shortage: number): Recoding {
    this.widenings++;
    return this.job.system.encoding!.widen(shortage);
  }

  adopt(epoch: Epoch): void {
    const { layout, widenings, unindexed } = (this.epoch = epoch);
    while (this.widenings < widenings.length) this.widen(widenings[this.widenings]);
    this.store.adopt(layout);
    this.clearings = unindexed === 0 ? 0 : Math.ceil(layout.slots.length / (CHUNKS_CLEARED << this.grain.chunkBits));
    this.chores = this.clearings + unindexed;
  }

  /** Stores the initial state. */
  start(): void {
    this.store.reserve(2);
    this.exploration.start();
    // V8 optimises only the paths that it has seen, and in a tree the first known state comes late.
    this.exploration.start();
    this.publish();
  }

  /** Does a little work in an open epoch. Returns false if there is none until the board has news. */
  work(): boolean {
    const { board, exploration, grain } = this;
    if (board.choresDone < this.chores) return this.doChore();
    const backlog = exploration.backlog!;
    if (backlog.size === 0) board.fetch(backlog);
    if (backlog.size === 0) return false;
    if (!this.store.reserve(grain.effort + this.job.fanOut)) board.close();
    else if (!exploration.advance(grain.effort)) {
      this.report[SHORTAGE] = this.job.system.encoding!.shortage;
      board.close();
    }
    board.share(backlog);
    this.publish();
    if (backlog.size === 0) board.rest();
    return true;
  }

  private doChore(): boolean {
    const { board, clearings } = this;
    const stageEnd = board.choresDone < clearings ? clearings : this.chores;
    const chore = board.claimChore(stageEnd);
    if (chore < 0) return false;
    const length = CHUNKS_CLEARED << this.grain.chunkBits;
    if (chore < clearings) this.epoch.layout.slots.fill(0, chore * length, (chore + 1) * length);
    else this.store.index(chore - clearings, board.memory.fills[chore - clearings]);
    board.finishChore(stageEnd);
    return true;
  }

  private publish(): void {
    const { report, exploration, job } = this;
    this.store.publish();
    report[VISITED] = exploration.visited + job.passed();
    report[FOUND] = exploration.size + job.passed();
    report[BYTES] = exploration.memory.bytes;
    job.report(this.figures);
  }
}

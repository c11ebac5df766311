import type { Budget } from "../../core/budget.js";
import { collectGarbage } from "../../core/runtime.js";
import { WORK_A_ROUND } from "../exploration.js";
import { SearchMemory } from "../search-memory.js";
import { CHUNK_BITS } from "../state-table.js";
import { Arena } from "./arena.js";
import { Board, BYTES, FIGURES, FOUND, SHORTAGE, VISITED } from "./board.js";
import type { Briefing } from "./helper.js";
import { Member, type Epoch, type Grain, type Job } from "./member.js";

/** The further threads that a search may use, and the way to start them. */
export interface Crew<Recipe> {
  readonly size: number;
  /** Starts a thread that runs a `Helper`. It calls `onLoss` if the thread ends before it is stopped. */
  start(briefing: Briefing<Recipe>, onLoss: () => void): HelperThread;
  /** Whether its cores are free yet, if other work may have them. */
  isFree?(): boolean;
  /** For tests: to start however little work there is, and to work in tiny portions. */
  readonly startsAtOnce?: boolean;
  readonly grain?: Grain;
}

export interface HelperThread {
  tell(epoch: Epoch): void;
  /** Settles once the thread has ended. */
  stop(): Promise<unknown> | void;
}

/** A helper has ended, and may have taken states with it. */
export class HelperLost extends Error {}

const GRAIN: Grain = { chunkBits: CHUNK_BITS, effort: WORK_A_ROUND };
/** A helper's code is fast only after a tenth of a second. It pays once this many states wait, or were visited. */
const STARTS_AT_WAITING = 2 ** 14;
const STARTS_AT_VISITED = 2 ** 22;
/** What a thread holds for being one, and the share of the budget that may go to that. */
const THREAD_BYTES = 16 * 2 ** 20;
const THREADS_SHARE = 1 / 8;
/** The lead looks at the budget at least this often. */
const WAIT_MS = 5;
const MOST_UNCOLLECTED = 128 * 2 ** 20;

/** What closed searches may still hold. V8 feels no pressure from shared buffers, so it would free them late. */
let uncollectedBytes = 0;

/** Frees the memory of closed searches, if that is much for the budget of the work to come. */
export function freeClosedSearches(budget: Budget): void {
  if (uncollectedBytes < Math.min(budget.memory / 4, MOST_UNCOLLECTED)) return;
  uncollectedBytes = 0;
  collectGarbage();
}

/**
 * Visits every state once, on as many threads as it is given, in no fixed order. Each thread runs an `Exploration`
 * with its own backlog over one store. A thread that lacks room or bits closes the epoch; once all have left, the
 * lead, which is the calling thread, rearranges the store and opens the next. It never waits for a helper to start.
 */
export class TeamSearch<Recipe> {
  /** Bytes that other work holds against the same budget. */
  heldBeside = 0;

  private readonly board: Board;
  private readonly reports: Float64Array[];
  private readonly memory: SearchMemory;
  private readonly arena: Arena;
  private readonly grain: Grain;
  private readonly lead: Member;
  private readonly helpers: HelperThread[] = [];
  private epoch: Epoch;
  private isLost = false;

  /** It must be closed after use. */
  constructor(
    private readonly recipe: Recipe,
    makeJob: (recipe: Recipe) => Job,
    private readonly budget: Budget,
    private readonly crew?: Crew<Recipe>,
  ) {
    const seats = 1 + Math.min(crew?.size ?? 0, Math.floor((budget.memory * THREADS_SHARE) / THREAD_BYTES));
    const job = makeJob(recipe);
    freeClosedSearches(budget);
    this.grain = crew?.grain ?? GRAIN;
    this.board = Board.withSeats(seats);
    this.reports = Array.from({ length: seats }, (_, seat) => this.board.report(seat));
    this.memory = new SearchMemory(budget);
    this.arena = new Arena(this.memory, job.system.width!, 1 << this.grain.chunkBits, this.board.isShared);
    this.lead = new Member(job, this.board, 0, this.grain, budget);
    this.arena.grow(0);
    this.epoch = this.open({ number: 1, layout: this.arena.layout, widenings: [], unindexed: 0 });
    this.lead.start();
  }

  get visited(): number {
    return this.sum(VISITED);
  }

  /** States found. */
  get size(): number {
    return this.sum(FOUND);
  }

  /** Per thread, what its job has reported. */
  get figures(): Float64Array[] {
    return this.reports.map((report) => report.subarray(FIGURES));
  }

  /** Searches on, until about `limit` states have been visited. Throws `OutOfBudget` or `HelperLost`. */
  async run(limit = Infinity): Promise<"exhausted" | "paused"> {
    const { board, budget } = this;
    for (;;) {
      const { news } = board;
      if (board.isOver) return "exhausted";
      if (this.isLost) throw new HelperLost();
      if (this.visited >= limit) return "paused";
      if (board.isOpen(this.epoch.number)) {
        if (!this.lead.work()) board.wait(news, WAIT_MS);
      } else if (board.isClear) this.rearrange();
      else board.wait(news, WAIT_MS);
      if (this.helpers.length === 0 && board.isShared) this.startHelpers();
      this.memory.elsewhere = this.heldBeside + this.sum(BYTES) + this.helpers.length * THREAD_BYTES;
      this.memory.afford(0);
      if (budget.check()) await budget.breathe(this.size, Math.max(0, this.size - this.visited));
    }
  }

  async close(): Promise<void> {
    this.board.close();
    await Promise.all(this.helpers.map(async (helper) => helper.stop()));
    if (this.board.isShared) uncollectedBytes += this.memory.bytes;
  }

  private sum(entry: number): number {
    let sum = 0;
    for (let seat = 0; seat < this.reports.length; seat++) sum += this.reports[seat][entry];
    return sum;
  }

  private startHelpers(): void {
    const { recipe, board, grain, crew } = this;
    const pays = this.size - this.visited >= STARTS_AT_WAITING || this.visited >= STARTS_AT_VISITED;
    if (!(pays || crew!.startsAtOnce) || board.isOver || crew!.isFree?.() === false) return;
    this.lead.expectCompany();
    for (let seat = 1; seat < this.reports.length; seat++) {
      this.helpers.push(crew!.start({ recipe, board: board.memory, seat, grain }, () => (this.isLost = true)));
      this.helpers.at(-1)!.tell(this.epoch);
    }
  }

  /** Meets one shortage, if there is any. A thread with another one will come upon it again. */
  private rearrange(): void {
    const { arena, board, epoch } = this;
    const claimed = board.chunksClaimed;
    const shortage = Math.max(...this.reports.map((report) => report[SHORTAGE]));
    for (const report of this.reports) report[SHORTAGE] = 0;
    if (shortage > 0) arena.recode(this.lead.widen(shortage), board.memory.fills, claimed);
    const hasGrown = claimed === arena.layout.chunks && arena.grow(claimed);
    this.epoch = this.open({
      number: epoch.number + 1,
      layout: arena.layout,
      widenings: shortage > 0 ? [...epoch.widenings, shortage] : epoch.widenings,
      unindexed: shortage > 0 || hasGrown ? claimed : 0,
    });
  }

  private open(epoch: Epoch): Epoch {
    this.lead.adopt(epoch);
    this.board.open(epoch.number);
    for (const helper of this.helpers) helper.tell(epoch);
    return epoch;
  }
}

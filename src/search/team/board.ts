import type { Backlog } from "../backlog.js";
import { CHUNK_BITS, MOST_SLOTS } from "../state-table.js";

/** The epoch in which threads may work, or 0 while the lead is to rearrange the store. */
const GATE = 0;
/** Helpers that have entered the epoch. */
const INSIDE = 1;
/** Threads that have ever worked. */
const JOINED = 2;
/** Threads that have states waiting, plus one if the box has. The search is over when it is 0. */
const BUSY = 3;
/** States in the box, or `LOCKED`. */
const BOXED = 4;
/** Changes whenever a waiting thread may have something to do. */
const NEWS = 5;
const CHUNKS_CLAIMED = 6;
const CHORES_CLAIMED = 7;
const CHORES_DONE = 8;
const COUNTERS = 9;

const LOCKED = -1;
const BOX_STATES = 4096;

/** A thread's report: these, and then the figures of its job. */
export const FOUND = 0;
export const VISITED = 1;
export const BYTES = 2;
export const SHORTAGE = 3;
export const FIGURES = 4;
/** Numbers a report, which gives each its own cache lines. */
const REPORT = 16;

/** The memory of a board, as it is sent to a thread. */
export interface BoardMemory {
  readonly counters: Int32Array;
  /** States on their way from one thread to another, each with its label. */
  readonly box: Int32Array;
  /** Per chunk, how many states it holds. */
  readonly fills: Int32Array;
  readonly reports: Float64Array;
}

/** All that the threads of a search tell each other. The lead starts with the work, in seat 0. */
export class Board {
  private readonly counters: Int32Array;

  constructor(readonly memory: BoardMemory) {
    this.counters = memory.counters;
  }

  static withSeats(seats: number): Board {
    const buffer = (bytes: number): ArrayBufferLike => new (seats > 1 ? SharedArrayBuffer : ArrayBuffer)(bytes);
    const counters = new Int32Array(buffer(COUNTERS * 4));
    counters[JOINED] = counters[BUSY] = 1;
    return new Board({
      counters,
      box: new Int32Array(buffer(BOX_STATES * 8)),
      fills: new Int32Array(buffer((MOST_SLOTS / 2 ** CHUNK_BITS) * 4)),
      reports: new Float64Array(buffer(seats * REPORT * 8)),
    });
  }

  get isShared(): boolean {
    return this.memory.reports.length > REPORT;
  }

  /** Only its own thread writes a report. The lead can rely on it while the board is clear, or the search over. */
  report(seat: number): Float64Array {
    return this.memory.reports.subarray(seat * REPORT, (seat + 1) * REPORT);
  }

  get isOver(): boolean {
    return Atomics.load(this.counters, BUSY) === 0;
  }

  isOpen(epoch: number): boolean {
    return Atomics.load(this.counters, GATE) === epoch;
  }

  /** After `close`, whether every helper has left. None can then enter until `open`. */
  get isClear(): boolean {
    return Atomics.load(this.counters, INSIDE) === 0;
  }

  open(epoch: number): void {
    Atomics.store(this.counters, CHORES_CLAIMED, 0);
    Atomics.store(this.counters, CHORES_DONE, 0);
    Atomics.store(this.counters, GATE, epoch);
  }

  close(): void {
    Atomics.store(this.counters, GATE, 0);
    this.announce();
  }

  /** A helper enters before it looks at the gate, so that the lead cannot miss it. */
  enter(): void {
    Atomics.add(this.counters, INSIDE, 1);
  }

  leave(): void {
    if (Atomics.sub(this.counters, INSIDE, 1) === 1) this.announce();
  }

  join(): void {
    Atomics.add(this.counters, JOINED, 1);
  }

  get chunksClaimed(): number {
    return Atomics.load(this.counters, CHUNKS_CLAIMED);
  }

  /** The next of `count` chunks, or -1. */
  claimChunk(count: number): number {
    return this.claim(CHUNKS_CLAIMED, count);
  }

  get choresDone(): number {
    return Atomics.load(this.counters, CHORES_DONE);
  }

  /** The next of `count` chores, or -1. */
  claimChore(count: number): number {
    return this.claim(CHORES_CLAIMED, count);
  }

  /** @param count As it was claimed. */
  finishChore(count: number): void {
    if (Atomics.add(this.counters, CHORES_DONE, 1) + 1 === count) this.announce();
  }

  /** Puts up to half of a backlog into the box, if some thread has nothing to do. */
  share(backlog: Backlog): void {
    const { counters } = this;
    const count = Math.min(backlog.size >> 1, BOX_STATES);
    if (count === 0 || Atomics.load(counters, BUSY) >= Atomics.load(counters, JOINED)) return;
    if (Atomics.compareExchange(counters, BOXED, 0, LOCKED) !== 0) return;
    const { box } = this.memory;
    for (let at = 0; at < count * 2; at += 2) {
      box[at] = backlog.take();
      box[at + 1] = backlog.label;
    }
    Atomics.add(counters, BUSY, 1);
    Atomics.store(counters, BOXED, count);
    this.announce();
  }

  /** Moves what the box holds into an empty backlog, whose thread then counts as busy in the box's place. */
  fetch(backlog: Backlog): void {
    const { counters } = this;
    const count = Atomics.load(counters, BOXED);
    if (count <= 0 || Atomics.compareExchange(counters, BOXED, count, LOCKED) !== count) return;
    const { box } = this.memory;
    for (let at = 0; at < count * 2; at += 2) backlog.add(box[at], box[at + 1]);
    Atomics.store(counters, BOXED, 0);
  }

  /** A thread's backlog has run empty. */
  rest(): void {
    if (Atomics.sub(this.counters, BUSY, 1) === 1) this.announce();
  }

  /** To be read before looking for work, and given to `wait` if there was none. */
  get news(): number {
    return Atomics.load(this.counters, NEWS);
  }

  wait(news: number, milliseconds?: number): void {
    Atomics.wait(this.counters, NEWS, news, milliseconds);
  }

  private announce(): void {
    Atomics.add(this.counters, NEWS, 1);
    Atomics.notify(this.counters, NEWS);
  }

  private claim(counter: number, count: number): number {
    for (let next; (next = Atomics.load(this.counters, counter)) < count;) {
      if (Atomics.compareExchange(this.counters, counter, next, next + 1) === next) return next;
    }
    return -1;
  }
}

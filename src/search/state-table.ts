import { OutOfBudget } from "../core/budget.js";
import type { Recoding, Successors, TransitionSystem } from "../core/transition-system.js";
import type { Backlog } from "./backlog.js";

/** A chunk holds 2 to this power states, so that no array comes near the limits of typed arrays and none is copied. */
export const CHUNK_BITS = 14;
export const MOST_SLOTS = 2 ** 31;
export const MOST_LOAD = 0.875;
/** A smaller table grows fourfold, which costs a few MiB and saves most of the rebuilding. */
const THRIFTY_SLOTS = 2 ** 22;
const HASHED_TOGETHER = 256;

/** Scratch space for the hashes of a batch. A thread's searches share it, since none is interrupted while it inserts. */
const hashes = new Int32Array(HASHED_TOGETHER + 1);

/**
 * A set of whole states, each with a number. The states lie in chunks, and an open table finds them: a slot holds a
 * state's number plus one in the bits that index the table, and the rest of the state's hash above, so that a probe
 * seldom reads a wrong state. A subclass provides the room.
 *
 * Several threads may insert at once. Each writes a state into a chunk of its own and only then claims an empty slot
 * for it, atomically. A slot never changes again, so equal states meet at the same slot and exactly one is new.
 */
export abstract class StateTable {
  /** States that this thread has added. */
  size = 0;
  /** Whether another thread may be inserting. */
  isShared = false;
  protected slots: Int32Array = hashes;
  protected readonly chunks: Int32Array[] = [];
  /** Per chunk, where its states start. States of one width need none. */
  protected readonly starts: Int32Array[] = [];
  /** The number of the next new state, its chunk, and where in that chunk it goes. */
  protected next = 0;
  protected open: Int32Array = hashes;
  protected used = 0;
  /** The number at which `extend` is called, whatever room the open chunk has. */
  protected limit = 0;

  /** @param width Words a state, or 0 if they differ. */
  constructor(
    protected width: number,
    protected readonly chunkBits: number,
  ) {}

  /** Makes a stored state the system's current one. */
  enter(state: number, system: TransitionSystem, after = -1): void {
    const start = this.startOf(state);
    system.enter(this.chunks[state >> this.chunkBits], start, this.lengthOf(state, start), after);
  }

  /** Stores the new states of the batch, which also join the backlog. Writes the number of every one into `numbers`. */
  insertAll(batch: Successors, numbers: Int32Array, backlog?: Backlog): void {
    const { words, starts, labels, count } = batch;
    this.expect(count);
    for (let first = 0; first < count; first += HASHED_TOGETHER) {
      const together = Math.min(HASHED_TOGETHER, count - first);
      for (let index = 0; index < together; index++) {
        hashes[index] = hash(words, starts[first + index], starts[first + index + 1]);
      }
      this.fetchSlots(together);
      for (let index = first; index < first + together; index++) {
        const known = this.size;
        numbers[index] = this.insert(hashes[index - first], words, starts[index], starts[index + 1]);
        if (backlog !== undefined && this.size > known) backlog.add(numbers[index], labels[index]);
      }
    }
  }

  /** Enters the first `count` states of a chunk into a table that lacks them. */
  index(chunk: number, count: number): void {
    const { slots } = this;
    const mask = (slots.length - 1) | 0;
    const words = this.chunks[chunk];
    const end = (chunk << this.chunkBits) + count;
    for (let first = chunk << this.chunkBits; first < end; first += HASHED_TOGETHER) {
      const together = Math.min(HASHED_TOGETHER, end - first);
      for (let index = 0; index < together; index++) {
        const start = this.startOf(first + index);
        hashes[index] = hash(words, start, start + this.lengthOf(first + index, start));
      }
      this.fetchSlots(together);
      for (let index = 0; index < together; index++) {
        const entry = (hashes[index] & ~mask) | (first + index + 1);
        let slot = hashes[index] & mask;
        while (slots[slot] !== 0 || this.claim(slot, entry) !== 0) slot = (slot + 1) & mask;
      }
    }
  }

  /** Makes sure that the table can take `count` more states. */
  protected abstract expect(count: number): void;

  /** Makes sure that state `next`, of `length` words, fits into `open` at `used`. */
  protected abstract extend(length: number): void;

  private startOf(state: number): number {
    const index = state & ((1 << this.chunkBits) - 1);
    return this.width > 0 ? index * this.width : this.starts[state >> this.chunkBits][index];
  }

  private lengthOf(state: number, start: number): number {
    if (this.width > 0) return this.width;
    return this.starts[state >> this.chunkBits][(state & ((1 << this.chunkBits) - 1)) + 1] - start;
  }

  /** Reads the first slots of `count` hashes. Cache misses overlap here, where no branch depends on them. */
  private fetchSlots(count: number): void {
    const { slots } = this;
    const mask = (slots.length - 1) | 0;
    let read = 0;
    for (let index = 0; index < count; index++) read |= slots[hashes[index] & mask];
    hashes[HASHED_TOGETHER] = read;
  }

  private insert(hashed: number, source: Int32Array, from: number, to: number): number {
    const { slots } = this;
    const mask = (slots.length - 1) | 0;
    const tag = hashed & ~mask;
    for (let slot = hashed & mask; ; slot = (slot + 1) & mask) {
      let entry = slots[slot];
      if (entry === 0) {
        this.draft(source, from, to);
        if ((entry = this.claim(slot, tag | (this.next + 1))) === 0) {
          this.used += to - from;
          this.size++;
          return this.next++;
        }
      }
      if ((entry & ~mask) !== tag) continue;
      // Only an atomic read of the slot promises that another thread's words have arrived.
      if (this.isShared) Atomics.load(slots, slot);
      if (this.equals((entry & mask) - 1, source, from, to)) return (entry & mask) - 1;
    }
  }

  /** Fills a slot that was seen empty. Returns 0, or the entry with which another thread was first. */
  private claim(slot: number, entry: number): number {
    if (this.isShared) return Atomics.compareExchange(this.slots, slot, 0, entry);
    this.slots[slot] = entry;
    return 0;
  }

  private equals(state: number, source: Int32Array, from: number, to: number): boolean {
    const words = this.chunks[state >> this.chunkBits];
    let at = this.startOf(state);
    if (this.lengthOf(state, at) !== to - from) return false;
    for (let index = from; index < to; index++) if (words[at++] !== source[index]) return false;
    return true;
  }

  /** Writes a state in the place of the next one. */
  private draft(source: Int32Array, from: number, to: number): void {
    if (this.next === this.limit || this.used + to - from > this.open.length) this.extend(to - from);
    const { open, next, chunkBits } = this;
    let at = this.used;
    for (let index = from; index < to; index++) open[at++] = source[index];
    if (this.width === 0) this.starts[next >> chunkBits][(next & ((1 << chunkBits) - 1)) + 1] = at;
  }
}

/** The slots of the table that follows one of this many. */
export function moreSlots(slots: number): number {
  if (slots === MOST_SLOTS) throw new OutOfBudget("bound", `A search stores at most ${MOST_SLOTS * MOST_LOAD} states.`);
  return slots * (slots < THRIFTY_SLOTS ? 4 : 2);
}

/** Rewrites the first `count` states of a chunk, each of `oldWidth` words. */
export function recodeChunk(
  { width, translate }: Recoding,
  source: Int32Array,
  oldWidth: number,
  target: Int32Array,
  count: number,
): void {
  for (let state = 0; state < count; state++) translate(source, state * oldWidth, target, state * width);
}

function hash(words: Int32Array, from: number, to: number): number {
  let mixed = 0;
  for (let index = from; index < to; index++) {
    mixed = Math.imul(mixed ^ words[index], 0x9e3779b1);
    mixed ^= mixed >>> 15;
  }
  mixed = Math.imul(mixed, 0x85ebca6b);
  return mixed ^ (mixed >>> 13);
}

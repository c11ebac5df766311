import { OutOfBudget } from "../core/budget.js";
import type { Recoding, Successors, TransitionSystem } from "../core/transition-system.js";
import type { SearchMemory } from "./search-memory.js";

/** A chunk holds this many states, so that no array comes near the limits of typed arrays and none is copied. */
const CHUNK_BITS = 14;
const CHUNK = 1 << CHUNK_BITS;
const IN_CHUNK = CHUNK - 1;
const MOST_SLOTS = 2 ** 31;
const MOST_LOAD = 0.875;
/** A smaller table stays in the cache, so its slots are not fetched ahead. */
const CACHED_SLOTS = 2 ** 18;
/** A smaller table grows fourfold, which costs a few MiB and saves most of the rebuilding. */
const THRIFTY_SLOTS = 2 ** 22;
const HASHED_TOGETHER = 256;

/** Scratch space for the hashes of a batch. Searches share it, since none is interrupted while it inserts. */
const hashes = new Int32Array(HASHED_TOGETHER + 1);

/**
 * A set of whole states, numbered in the order in which they came.
 * The states lie in chunks, and an open table finds them: a slot holds a state's number plus one in the bits that
 * index the table, and the rest of the state's hash above, so that a probe seldom reads a wrong state.
 */
export class StateStore {
  size = 0;
  private readonly chunks: Int32Array[] = [];
  /** Per chunk, where its states start. States of one width need none. */
  private readonly starts: Int32Array[] = [];
  /** Words used in the last chunk. */
  private used = 0;
  private slots: Int32Array;
  /** What is left of an outgrown table. Chunks are cut from it, since the collector would free it late. */
  private spare: Int32Array | undefined;

  /** @param width Words a state, or 0 if they differ. */
  constructor(
    private readonly memory: SearchMemory,
    private width: number,
  ) {
    this.slots = memory.allocate(64);
  }

  /** Makes a stored state the system's current one. */
  enter(state: number, system: TransitionSystem): void {
    const start = this.startOf(state);
    system.enter(this.chunks[state >> CHUNK_BITS], start, this.lengthOf(state, start));
  }

  /** Stores the new states of the batch, and writes the number of every one into `numbers`. */
  insertAll(batch: Successors, numbers: Int32Array): void {
    while (this.size + batch.count > this.slots.length * MOST_LOAD) this.grow();
    const { words, starts, count } = batch;
    for (let first = 0; first < count; first += HASHED_TOGETHER) {
      const together = Math.min(HASHED_TOGETHER, count - first);
      for (let index = 0; index < together; index++) {
        hashes[index] = hash(words, starts[first + index], starts[first + index + 1]);
      }
      this.fetchSlots(together);
      for (let index = first; index < first + together; index++) {
        numbers[index] = this.insert(hashes[index - first], words, starts[index], starts[index + 1]);
      }
    }
  }

  /** Rewrites every state of a store of one width. The states keep their numbers. */
  recode({ width, translate }: Recoding): void {
    const { chunks, memory } = this;
    chunks.forEach((old, chunk) => {
      memory.budget.check();
      if (width > this.width) chunks[chunk] = memory.allocate(Math.floor(old.length / this.width) * width);
      const states = Math.min(CHUNK, this.size - chunk * CHUNK);
      for (let state = 0; state < states; state++) translate(old, state * this.width, chunks[chunk], state * width);
      if (width > this.width) memory.release(old);
      this.used = states * width;
    });
    this.width = width;
    this.index();
  }

  private startOf(state: number): number {
    return this.width > 0 ? (state & IN_CHUNK) * this.width : this.starts[state >> CHUNK_BITS][state & IN_CHUNK];
  }

  private lengthOf(state: number, start: number): number {
    return this.width > 0 ? this.width : this.starts[state >> CHUNK_BITS][(state & IN_CHUNK) + 1] - start;
  }

  /** Reads the first slots of `count` hashes. Cache misses overlap here, where no branch depends on them. */
  private fetchSlots(count: number): void {
    const { slots } = this;
    if (slots.length < CACHED_SLOTS) return;
    const mask = (slots.length - 1) | 0;
    let read = 0;
    for (let index = 0; index < count; index++) read |= slots[hashes[index] & mask];
    hashes[HASHED_TOGETHER] = read;
  }

  private insert(hashed: number, source: Int32Array, from: number, to: number): number {
    const { slots } = this;
    const mask = (slots.length - 1) | 0;
    const tag = hashed & ~mask;
    let slot = hashed & mask;
    for (let entry = slots[slot]; entry !== 0; entry = slots[(slot = (slot + 1) & mask)]) {
      if ((entry & ~mask) === tag && this.equals((entry & mask) - 1, source, from, to)) return (entry & mask) - 1;
    }
    this.append(source, from, to);
    slots[slot] = tag | this.size;
    return this.size - 1;
  }

  private equals(state: number, source: Int32Array, from: number, to: number): boolean {
    const words = this.chunks[state >> CHUNK_BITS];
    let at = this.startOf(state);
    if (this.lengthOf(state, at) !== to - from) return false;
    for (let index = from; index < to; index++) if (words[at++] !== source[index]) return false;
    return true;
  }

  private append(source: Int32Array, from: number, to: number): void {
    const chunk = this.size >> CHUNK_BITS;
    if (chunk === this.chunks.length) this.openChunk();
    let at = this.used;
    this.used += to - from;
    if (this.used > this.chunks[chunk].length) this.enlargeChunk(chunk);
    const words = this.chunks[chunk];
    for (let index = from; index < to; index++) words[at++] = source[index];
    if (this.width === 0) this.noteEnd(chunk, (this.size & IN_CHUNK) + 1);
    this.size++;
  }

  private noteEnd(chunk: number, index: number): void {
    if (index === this.starts[chunk].length) {
      this.starts[chunk] = this.memory.resize(this.starts[chunk], Math.min(index * 8, CHUNK + 1));
    }
    this.starts[chunk][index] = this.used;
  }

  /** The first chunk starts small. Each later one is expected to be as full as the one before. */
  private openChunk(): void {
    const isFirst = this.size === 0;
    if (this.width === 0) this.starts.push(this.memory.allocate(isFirst ? 16 : CHUNK + 1));
    const length = isFirst ? 16 : this.width > 0 ? this.used : this.used + (this.used >> 3);
    if (this.spare !== undefined && this.spare.length >= length) {
      this.chunks.push(this.spare.subarray(0, length));
      this.spare = this.spare.subarray(length);
    } else this.chunks.push(this.memory.allocate(length));
    this.used = 0;
  }

  private enlargeChunk(chunk: number): void {
    const wanted = Math.ceil(this.used * (this.used < CHUNK ? 8 : 1.5));
    const length = this.width > 0 ? Math.min(wanted, CHUNK * this.width) : wanted;
    this.chunks[chunk] = this.memory.resize(this.chunks[chunk], length);
  }

  private grow(): void {
    const old = this.slots;
    if (old.length === MOST_SLOTS) {
      throw new OutOfBudget("bound", `A search stores at most ${MOST_SLOTS * MOST_LOAD} states.`);
    }
    this.slots = this.memory.allocate(old.length * (old.length < THRIFTY_SLOTS ? 4 : 2));
    if (this.spare !== undefined) this.memory.release(this.spare);
    this.spare = old;
    this.index();
  }

  /** Builds the table anew. Clearing even a new one pays: its pages are then mapped once, and in order. */
  private index(): void {
    const { slots, size } = this;
    slots.fill(0);
    const mask = (slots.length - 1) | 0;
    for (let first = 0; first < size; first += HASHED_TOGETHER) {
      if (first > 0 && (first & IN_CHUNK) === 0) this.memory.budget.check();
      const words = this.chunks[first >> CHUNK_BITS];
      const together = Math.min(HASHED_TOGETHER, size - first);
      for (let index = 0; index < together; index++) {
        const start = this.startOf(first + index);
        hashes[index] = hash(words, start, start + this.lengthOf(first + index, start));
      }
      this.fetchSlots(together);
      for (let index = 0; index < together; index++) {
        let slot = hashes[index] & mask;
        while (slots[slot] !== 0) slot = (slot + 1) & mask;
        slots[slot] = (hashes[index] & ~mask) | (first + index + 1);
      }
    }
  }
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

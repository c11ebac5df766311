import type { Recoding } from "../core/transition-system.js";
import type { SearchMemory } from "./search-memory.js";
import { CHUNK_BITS, moreSlots, MOST_LOAD, recodeChunk, StateTable } from "./state-table.js";

const CHUNK = 1 << CHUNK_BITS;
const IN_CHUNK = CHUNK - 1;
const CLEARED_AT_ONCE = 2 ** 22;

/** The states of a search on one thread, numbered in the order in which they came. It starts tiny. */
export class StateStore extends StateTable {
  /** What is left of an outgrown table. Chunks are cut from it, since the collector would free it late. */
  private spare: Int32Array | undefined;

  /** @param width Words a state, or 0 if they differ. */
  constructor(
    private readonly memory: SearchMemory,
    width: number,
  ) {
    super(width, CHUNK_BITS);
    this.slots = memory.allocate(64);
  }

  /** Rewrites every state of a store of one width. The states keep their numbers. */
  recode(recoding: Recoding): void {
    const { chunks, memory } = this;
    const { width } = recoding;
    chunks.forEach((old, chunk) => {
      memory.budget.check();
      if (width > this.width) chunks[chunk] = memory.allocate(Math.floor(old.length / this.width) * width);
      recodeChunk(recoding, old, this.width, chunks[chunk], this.statesIn(chunk));
      if (width > this.width) memory.release(old);
    });
    this.open = chunks.at(-1)!;
    this.used = this.statesIn(chunks.length - 1) * width;
    this.width = width;
    this.indexAll();
  }

  protected expect(count: number): void {
    while (this.size + count > this.slots.length * MOST_LOAD) {
      const old = this.slots;
      this.slots = this.memory.allocate(moreSlots(old.length));
      if (this.spare !== undefined) this.memory.release(this.spare);
      this.spare = old;
      this.indexAll();
    }
  }

  protected extend(length: number): void {
    const { chunks, starts, memory, width } = this;
    const chunk = this.next >> CHUNK_BITS;
    if (chunk === chunks.length) this.addChunk();
    const needed = this.used + length;
    if (needed > chunks[chunk].length) {
      const wanted = Math.ceil(needed * (needed < CHUNK ? 8 : 1.5));
      chunks[chunk] = memory.resize(chunks[chunk], width > 0 ? Math.min(wanted, CHUNK * width) : wanted);
    }
    if (width === 0 && (this.next & IN_CHUNK) + 1 === starts[chunk].length) {
      starts[chunk] = memory.resize(starts[chunk], Math.min(starts[chunk].length * 8, CHUNK + 1));
    }
    this.open = chunks[chunk];
    this.limit = chunk * CHUNK + (width > 0 ? CHUNK : starts[chunk].length - 1);
  }

  private statesIn(chunk: number): number {
    return Math.min(CHUNK, this.size - chunk * CHUNK);
  }

  /** The first chunk starts small. Each later one is expected to be as full as the one before. */
  private addChunk(): void {
    const isFirst = this.size === 0;
    if (this.width === 0) this.starts.push(this.memory.allocate(isFirst ? 16 : CHUNK + 1));
    const length = isFirst ? 16 : this.width > 0 ? this.used : this.used + (this.used >> 3);
    if (this.spare !== undefined && this.spare.length >= length) {
      this.chunks.push(this.spare.subarray(0, length));
      this.spare = this.spare.subarray(length);
    } else this.chunks.push(this.memory.allocate(length));
    this.used = 0;
  }

  /** Builds the table anew. Clearing even a new one pays: its pages are then mapped once, and in order. */
  private indexAll(): void {
    for (let from = 0; from < this.slots.length; from += CLEARED_AT_ONCE) {
      if (from > 0) this.memory.budget.check();
      this.slots.fill(0, from, from + CLEARED_AT_ONCE);
    }
    for (let chunk = 0; chunk < this.chunks.length; chunk++) {
      if (chunk > 0) this.memory.budget.check();
      this.index(chunk, this.statesIn(chunk));
    }
  }
}

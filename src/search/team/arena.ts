import type { Recoding } from "../../core/transition-system.js";
import type { SearchMemory } from "../search-memory.js";
import { moreSlots, MOST_LOAD, recodeChunk } from "../state-table.js";

/** Where the states of a team lie. */
export interface Layout {
  readonly width: number;
  readonly slots: Int32Array;
  /** The chunks are cut from these, in order. */
  readonly pieces: readonly Int32Array[];
  /** The chunks that may be claimed: so many that the table can take them all full. */
  readonly chunks: number;
}

/** A new piece has room for this many chunks, or for this share of those that there are. */
const FEWEST_CHUNKS = 64;
const GROWTH = 1 / 4;
/** Words. */
const LONGEST_PIECE = 2 ** 28;

export function chunksOf(piece: Int32Array, length: number): Int32Array[] {
  return Array.from({ length: piece.length / length }, (_, index) =>
    piece.subarray(index * length, (index + 1) * length),
  );
}

/**
 * The memory of a team's store, which only the lead changes, while no helper is at work.
 * A shared buffer is freed only when every thread has collected it, so none is given up: it is used again for chunks.
 */
export class Arena {
  private slots: Int32Array;
  private pieces: Int32Array[] = [];
  private chunks = 0;
  private readonly spare: Int32Array[] = [];

  constructor(
    private readonly memory: SearchMemory,
    private width: number,
    /** States a chunk. */
    private readonly chunkSize: number,
    private readonly isShared: boolean,
  ) {
    this.slots = memory.allocate(chunkSize * 4, isShared);
  }

  get layout(): Layout {
    const { width, slots, pieces } = this;
    return { width, slots, pieces: [...pieces], chunks: Math.min(this.chunks, this.indexable) };
  }

  /** Makes room for a chunk after the `claimed` ones. Returns whether the table is a new one. */
  grow(claimed: number): boolean {
    const isFull = claimed === this.indexable;
    if (isFull) {
      const old = this.slots;
      this.slots = this.memory.allocate(moreSlots(old.length), this.isShared);
      this.spare.push(old);
    }
    if (claimed === this.chunks) this.addPiece(Math.max(FEWEST_CHUNKS, Math.ceil(this.chunks * GROWTH)));
    return isFull;
  }

  /** Rewrites every state. The states keep their numbers. */
  recode(recoding: Recoding, fills: Int32Array, claimed: number): void {
    const { pieces, width, chunkSize } = this;
    const isWider = recoding.width > width;
    const targets: Int32Array[] = [];
    if (isWider) [this.pieces, this.chunks, this.width] = [[], 0, recoding.width];
    let chunk = 0;
    for (const piece of pieces) {
      const sources = chunksOf(piece, chunkSize * width).slice(0, claimed - chunk);
      for (const source of sources) {
        this.memory.budget.check();
        if (isWider && chunk === this.chunks) {
          for (const target of chunksOf(this.addPiece(sources.length), chunkSize * this.width)) targets.push(target);
        }
        recodeChunk(recoding, source, width, isWider ? targets[chunk] : source, fills[chunk]);
        chunk++;
      }
      if (isWider) this.spare.push(piece);
    }
  }

  private get indexable(): number {
    return Math.floor((this.slots.length * MOST_LOAD) / this.chunkSize);
  }

  /** Adds a spare piece, or a new one for as many of the `wanted` chunks as the budget allows. */
  private addPiece(wanted: number): Int32Array {
    const { memory } = this;
    const length = this.chunkSize * this.width;
    let piece = this.spare.pop();
    while (piece !== undefined && piece.length < length) piece = this.spare.pop();
    if (piece === undefined) {
      // Half of what is left stays for the backlogs.
      const affordable = Math.min(LONGEST_PIECE, memory.left / 4 / 2) / length;
      piece = memory.allocate(Math.max(1, Math.floor(Math.min(wanted, affordable))) * length, this.isShared);
    }
    const chunks = Math.floor(piece.length / length);
    this.pieces.push(piece.subarray(0, chunks * length));
    this.chunks += chunks;
    return this.pieces.at(-1)!;
  }
}

import { StateTable } from "../state-table.js";
import { chunksOf, type Layout } from "./arena.js";
import type { Board } from "./board.js";

/** One thread's view of a team's states. It fills chunks that it has claimed, so its numbers have gaps. */
export class SharedStore extends StateTable {
  /** Chunks that are claimed and still empty. */
  private readonly reserved: number[] = [];
  private claimable = 0;
  private piecesCut = 0;

  constructor(
    private readonly board: Board,
    chunkBits: number,
  ) {
    super(0, chunkBits);
  }

  adopt({ width, slots, pieces, chunks }: Layout): void {
    if (width !== this.width) this.chunks.length = this.piecesCut = 0;
    for (; this.piecesCut < pieces.length; this.piecesCut++) {
      for (const chunk of chunksOf(pieces[this.piecesCut], width << this.chunkBits)) this.chunks.push(chunk);
    }
    this.width = width;
    this.slots = slots;
    this.claimable = chunks;
    if (this.next === this.limit) return;
    this.open = this.chunks[this.next >> this.chunkBits];
    this.used = (this.next & ((1 << this.chunkBits) - 1)) * width;
  }

  /** Claims room for `count` new states, and says whether there was enough. No more may be inserted than that. */
  reserve(count: number): boolean {
    while (this.limit - this.next + (this.reserved.length << this.chunkBits) < count) {
      const chunk = this.board.claimChunk(this.claimable);
      if (chunk < 0) return false;
      this.reserved.push(chunk);
    }
    return true;
  }

  /** Writes on the board how full the open chunk is. */
  publish(): void {
    const chunk = (this.limit - 1) >> this.chunkBits;
    if (chunk >= 0) this.board.memory.fills[chunk] = this.next - (chunk << this.chunkBits);
  }

  protected expect(): void {}

  protected extend(): void {
    this.publish();
    const chunk = this.reserved.shift()!;
    this.open = this.chunks[chunk];
    this.used = 0;
    this.next = chunk << this.chunkBits;
    this.limit = (chunk + 1) << this.chunkBits;
  }
}

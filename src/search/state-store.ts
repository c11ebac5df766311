import { withRoom } from "../core/arrays.js";
import type { Successors, TransitionSystem } from "../core/transition-system.js";

/** A set of whole states, numbered in the order in which they came. */
export class StateStore {
  size = 0;
  private words: Int32Array = new Int32Array(256);
  private starts: Int32Array = new Int32Array(64);
  /** Open addressing; a slot holds a state's number plus one. */
  private slots = new Int32Array(128);

  get bytes(): number {
    return this.words.byteLength + this.starts.byteLength + this.slots.byteLength;
  }

  /** Makes a stored state the system's current one. */
  enter(state: number, system: TransitionSystem): void {
    system.enter(this.words, this.starts[state], this.starts[state + 1] - this.starts[state]);
  }

  /** Stores the new states of the batch, and writes the number of every one into `numbers`. */
  insertAll(batch: Successors, numbers: Int32Array): void {
    while ((this.size + batch.count) * 2 > this.slots.length) this.grow();
    for (let index = 0; index < batch.count; index++) {
      numbers[index] = this.insert(batch.words, batch.starts[index], batch.starts[index + 1]);
    }
  }

  private insert(source: Int32Array, from: number, to: number): number {
    const { slots, starts, words } = this;
    const mask = slots.length - 1;
    let slot = hash(source, from, to) & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const state = slots[slot] - 1;
      const shift = starts[state] - from;
      if (starts[state + 1] - shift !== to) continue;
      let index = from;
      while (index < to && words[index + shift] === source[index]) index++;
      if (index === to) return state;
    }
    const shift = starts[this.size] - from;
    this.words = withRoom(words, to + shift);
    this.starts = withRoom(starts, this.size + 2);
    for (let index = from; index < to; index++) this.words[index + shift] = source[index];
    this.starts[this.size + 1] = to + shift;
    slots[slot] = ++this.size;
    return this.size - 1;
  }

  private grow(): void {
    const slots = new Int32Array(this.slots.length * 4);
    const mask = slots.length - 1;
    for (let state = 0; state < this.size; state++) {
      let slot = hash(this.words, this.starts[state], this.starts[state + 1]) & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = state + 1;
    }
    this.slots = slots;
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

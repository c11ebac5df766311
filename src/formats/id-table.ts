import { detached } from "./detached.js";

/** Differs between runs, so that no file can be made of ids that collide. No result depends on it. */
const SEED = (Math.random() * 2 ** 32) | 0;

/** Up to here a `Map` is faster, since it hashes in native code and fits the processor's cache. */
const MOST_IN_MAP = 4096;
const NO_SLOTS = new Int32Array(0);

/**
 * Numbers ids in the order in which they first come. A `Map` follows a pointer for every key that it compares, and
 * took a third of the time of reading a net with millions of nodes; so the hashes of many ids lie in one array.
 */
export class IdTable {
  /** By number. They are copies, which keep no part of the file's text alive. */
  readonly ids: string[] = [];
  private few: Map<string, number> | undefined = new Map();
  /** Pairs of a hash and its id's number plus one. At most half are in use. */
  private slots = NO_SLOTS;

  /** Without `copiesFew`, ids are copied only once they are many, which spares a small file a tenth of its time. */
  constructor(private readonly copiesFew = true) {}

  /** The id's number, or -1. */
  find(id: string): number {
    return this.few ? (this.few.get(id) ?? -1) : this.slots[this.slotOf(id, hashOf(id)) + 1] - 1;
  }

  /** The id's number, which is the next one if the id is new. */
  add(id: string): number {
    const { few, ids } = this;
    if (!few) return this.addToSlots(id);
    let number = few.get(id);
    if (number !== undefined) return number;
    number = ids.push(this.copiesFew ? detached(id) : id) - 1;
    if (few.set(ids[number], number).size > MOST_IN_MAP) {
      this.few = undefined;
      this.slots = new Int32Array(MOST_IN_MAP * 8);
      for (const known of ids.splice(0)) this.addToSlots(known);
    }
    return number;
  }

  private addToSlots(id: string): number {
    const hash = hashOf(id);
    const { slots } = this;
    const slot = this.slotOf(id, hash);
    if (slots[slot + 1] > 0) return slots[slot + 1] - 1;
    const count = this.ids.push(detached(id));
    slots[slot] = hash;
    slots[slot + 1] = count;
    if (count * 4 > slots.length) this.grow();
    return count - 1;
  }

  private slotOf(id: string, hash: number): number {
    const { slots, ids } = this;
    const mask = slots.length - 2;
    let slot = hash & mask;
    while (slots[slot + 1] > 0 && (slots[slot] !== hash || ids[slots[slot + 1] - 1] !== id)) slot = (slot + 2) & mask;
    return slot;
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(old.length * 2));
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (slots[slot + 1] > 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }
}

/** Ids that differ only in their last digit get neighbouring slots, which spares a numbered net most cache misses. */
function hashOf(id: string): number {
  const last = id.charCodeAt(id.length - 1);
  let hash = SEED ^ (last >> 4);
  for (let at = 0; at < id.length - 1; at++) hash = mixed(hash) ^ id.charCodeAt(at);
  return (mixed(hash) + 2 * (last & 15)) | 0;
}

function mixed(hash: number): number {
  const product = Math.imul(hash, 0x5bd1e995);
  return product ^ (product >>> 15);
}

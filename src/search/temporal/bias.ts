import { Random } from "../../core/random.js";

/**
 * `ranked` keeps to one order of the steps, which starves the others and so soon closes a cycle or ends dead.
 * `newest` follows one thread. `rarest` finds the corners of a model, and `repeating` moves heaps of tokens.
 */
const STYLES = ["ranked", "uniform", "newest", "rarest", "ranked", "repeating", "rarest"] as const;
/** What is known of a label is kept at its low bits, since labels may be any numbers. */
const SLOTS = 1 << 14;

/** Which step a dive takes first. It changes its ways from dive to dive, by a seed, so that results repeat. */
export class Bias {
  readonly random: Random;
  private dives = 0;
  private style: (typeof STYLES)[number] = STYLES[0];
  private salt = 0;
  /** One choice in this many is left to chance. */
  private lapse = 0;
  private clock = 0;
  private last = -1;
  private readonly taken = new Int32Array(SLOTS);
  /** The last choice at which a label was offered, and the first of that row of choices. */
  private readonly offeredAt = new Int32Array(SLOTS);
  private readonly offeredSince = new Int32Array(SLOTS);

  constructor(seed: number) {
    this.random = new Random(seed);
  }

  change(): void {
    this.style = STYLES[this.dives++ % STYLES.length];
    this.salt = this.random.below(2 ** 30);
    this.lapse = 4 << (2 * this.random.below(5));
  }

  /** The index of the favourite among the first `count` labels. */
  choose(labels: Int32Array, count: number): number {
    const start = this.random.below(count);
    let best = start;
    this.clock = (this.clock + 1) | 0;
    if (this.style !== "uniform" && this.random.below(this.lapse) > 0) {
      for (let offset = 0, least = Infinity; offset < count; offset++) {
        const index = start + offset < count ? start + offset : start + offset - count;
        const cost = this.cost(labels[index]);
        if (cost >= least) continue;
        best = index;
        least = cost;
      }
    }
    this.last = labels[best];
    this.taken[this.last & (SLOTS - 1)]++;
    return best;
  }

  private cost(label: number): number {
    const slot = label & (SLOTS - 1);
    switch (this.style) {
      case "rarest":
        return this.taken[slot];
      case "repeating":
        return label === this.last ? 0 : 1;
      case "newest":
        if (this.offeredAt[slot] < this.clock - 2) this.offeredSince[slot] = this.clock;
        this.offeredAt[slot] = this.clock;
        return -this.offeredSince[slot];
      default: {
        const mixed = Math.imul(label ^ this.salt, 0x9e3779b1);
        return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
      }
    }
  }
}

/** Luby's sequence 1 1 2 1 1 2 4 …, which gives each length of attempt the same share of the work. */
export function* lubySequence(): Generator<number, never> {
  for (let round = 1; ; round++) for (let length = 1; round % length === 0; length *= 2) yield length;
}

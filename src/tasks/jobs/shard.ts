import { resolve } from "pathe";
import { InputError } from "../../core/errors.js";

/** One of `count` parts of the inputs, which are dealt out in turn like cards. */
export class Shard {
  private constructor(
    /** From 0. */
    private readonly index: number,
    private readonly count: number,
  ) {}

  /** Reads `i/n`, where i counts from 1. Throws an `InputError` at anything else. */
  static of(text = "1/1"): Shard {
    const [, index, count] = (/^\s*(\d{1,9})\s*\/\s*(\d{1,9})\s*$/.exec(text) ?? []).map(Number);
    if (index === undefined)
      throw new InputError("A shard must have the form i/n, such as 2/4 for the second of four.");
    if (count === 0) throw new InputError("There must be at least one shard.");
    if (index < 1 || index > count)
      throw new InputError(`The shards are numbered from 1/${count} to ${count}/${count}.`);
    return new Shard(index - 1, count);
  }

  /** Whether it gets the input at this place, counted from 0. */
  has(place: number): boolean {
    return place % this.count === this.index;
  }

  /** The same shard, for a list of inputs that is dealt out after `dealt` others. */
  after(dealt: number): Shard {
    return new Shard((this.index + this.count - (dealt % this.count)) % this.count, this.count);
  }

  toString(): string {
    return `${this.index + 1}/${this.count}`;
  }
}

/** The place of each path in an order that is the same on every machine, however a shell has listed them. */
export function placesOf(paths: readonly string[]): number[] {
  const keys = paths.map((path) => resolve(path).normalize());
  const sorted = [...keys.keys()].sort((a, b) => (keys[a] < keys[b] ? -1 : keys[a] > keys[b] ? 1 : 0));
  const places = sorted.slice();
  sorted.forEach((index, place) => (places[index] = place));
  return places;
}

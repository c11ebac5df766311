import type { Dependency } from "./invariants.js";
import type { Marking } from "./net.js";

/** The bits that hold a place's tokens. No field crosses a word. */
export interface Field {
  readonly word: number;
  readonly shift: number;
  readonly bits: number;
  /** The most tokens that it holds, which is also its mask. */
  readonly most: number;
}

/**
 * Where each place lies in a row of words. The first `width` words are the state. The others hold the places that
 * invariants determine; they are not stored, but worked out when a state is entered.
 */
export interface Packing {
  readonly fields: readonly Field[];
  readonly width: number;
  readonly words: number;
}

export function bitsFor(tokens: number): number {
  return tokens < 2 ** 32 ? Math.max(1, 32 - Math.clz32(tokens)) : Infinity;
}

/** Whether the tokens of all fields together are a 32-bit integer, as packed arithmetic needs. */
export function canPack(bits: readonly number[]): boolean {
  return bits.reduce((most, count) => most + 2 ** count - 1, 0) < 2 ** 31;
}

/** Lays the places out in their order, each in the first word that has room. */
export function pack(bits: readonly number[], determined: readonly Dependency[], leastWidth = 1): Packing {
  const isDetermined = new Set(determined.map(({ place }) => place));
  const fields = Array.from<Field>({ length: bits.length });
  const used: number[] = Array.from({ length: leastWidth }, () => 0);
  const lay = (firstWord: number, wanted: boolean): number => {
    let open = firstWord;
    bits.forEach((count, place) => {
      if (isDetermined.has(place) !== wanted) return;
      while (used[open] === 32) open++;
      let word = open;
      while (word < used.length && used[word] + count > 32) word++;
      fields[place] = { word, shift: used[word] ?? 0, bits: count, most: 2 ** count - 1 };
      used[word] = fields[place].shift + count;
    });
    return used.length;
  };
  const width = lay(0, false);
  return { fields, width, words: lay(width, true) };
}

/** What `tokens` more on the field add to its word, modulo 2³². */
export function inWord({ shift }: Field, tokens: number): number {
  return tokens << shift;
}

export function tokensIn(row: Int32Array, { word, shift, most }: Field): number {
  return (row[word] >>> shift) & most;
}

export function packedRow({ fields, words }: Packing, marking: Marking): Int32Array {
  const row = new Int32Array(words);
  fields.forEach((field, place) => (row[field.word] += inWord(field, marking[place])));
  return row;
}

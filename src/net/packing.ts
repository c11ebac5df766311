import type { Dependency } from "./invariants.js";
import type { Marking } from "./net.js";

/** How the places of a net are to be stored. */
export interface PackingPlan {
  /** Per place, the bits of its count. They must hold the initial marking. */
  readonly bits: readonly number[];
  /** Per place, the most tokens that it can ever hold, as far as known. */
  readonly bounds: readonly number[];
  /** The places that are not stored. Each has weight 1 in its invariant. */
  readonly determined: readonly Dependency[];
  /** Sets of places that never hold two tokens together. The stored ones share a field, which says who is marked. */
  readonly exclusive: readonly (readonly number[])[];
}

/** Some bits of one word. */
export interface Bits {
  readonly word: number;
  readonly shift: number;
  readonly bits: number;
}

/** The bits that tell a place's tokens. */
export interface Field extends Bits {
  /** The largest value, which is also the mask. */
  readonly most: number;
  /** In a shared field, the value that means a token on this place. Else 0, and the value is the count. */
  readonly code: number;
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

/** Fewer places gain nothing by sharing a field. */
export const FEWEST_SHARING = 3;

export function bitsFor(tokens: number): number {
  return tokens < 2 ** 32 ? Math.max(1, 32 - Math.clz32(tokens)) : Infinity;
}

/** Whether the tokens of all places together are a 32-bit integer, as packed arithmetic needs. */
export function canPack({ bits }: PackingPlan): boolean {
  return bits.reduce((most, count) => most + 2 ** count - 1, 0) < 2 ** 31;
}

/** Lays the places out in their order, each in the first word that has room. */
export function pack(plan: PackingPlan, leastWidth: number): Packing {
  const determined = new Set(plan.determined.map(({ place }) => place));
  const fields = Array.from<Field | undefined>({ length: plan.bits.length });
  const used = Array.from({ length: leastWidth }, () => 0);
  let open = 0;
  const claim = (bits: number): Field => {
    while (used[open] === 32) open++;
    let word = open;
    while (word < used.length && used[word] + bits > 32) word++;
    const shift = used[word] ?? 0;
    used[word] = shift + bits;
    return { word, shift, bits, most: 2 ** bits - 1, code: 0 };
  };
  for (const set of plan.exclusive) {
    const places = set.filter((place) => !determined.has(place));
    if (places.length < FEWEST_SHARING) continue;
    const shared = claim(bitsFor(places.length));
    places.forEach((place, index) => (fields[place] = { ...shared, code: index + 1 }));
  }
  plan.bits.forEach((bits, place) => determined.has(place) || (fields[place] ??= claim(bits)));
  const width = (open = used.length);
  return { fields: fields.map((field, place) => field ?? claim(plan.bits[place])), width, words: used.length };
}

/** What `tokens` more on the place add to its word, modulo 2³². */
export function inWord({ shift, code }: Field, tokens: number): number {
  return Math.imul(tokens, code || 1) << shift;
}

/** The tokens on the place when its field has this value. */
export function tokensAt({ code }: Field, value: number): number {
  return code === 0 ? value : Number(value === code);
}

export function tokensIn(row: Int32Array, field: Field): number {
  return tokensAt(field, (row[field.word] >>> field.shift) & field.most);
}

export function packedRow({ fields, words }: Packing, marking: Marking): Int32Array {
  const row = new Int32Array(words);
  fields.forEach((field, place) => (row[field.word] += inWord(field, marking[place])));
  return row;
}

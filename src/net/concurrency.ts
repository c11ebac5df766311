import type { Structure } from "./structure.js";

/** The relation takes a bit for each pair of places. */
const MOST_PLACES = 6000;

const known = new WeakMap<Structure, Concurrency>();

/** Worked out once a net; nothing if the net is too large. */
export function concurrencyOf(structure: Structure): Concurrency | undefined {
  if (structure.net.places.length > MOST_PLACES) return undefined;
  if (!known.has(structure)) known.set(structure, new Concurrency(structure));
  return known.get(structure);
}

/**
 * Which two tokens may lie in the net at the same time, after Kovalyov and Esparza: what may lie beside all inputs of a
 * transition may lie beside its outputs. It errs only towards "may", and is exact on live free-choice nets.
 */
export class Concurrency {
  private readonly words: number;
  private readonly rows: Int32Array;
  /** A bit for each place that may be marked. */
  private readonly marked: Int32Array;

  constructor({ net, rules, consumers }: Structure) {
    const words = (this.words = Math.ceil(net.places.length / 32));
    const rows = (this.rows = new Int32Array(net.places.length * words));
    const marked = (this.marked = new Int32Array(words));
    const isStale = new Uint8Array(net.places.length);
    const beside = new Int32Array(words);
    let hasGrown = false;
    /** Puts tokens on the place while those of `beside` lie. */
    const put = (place: number, tokens: number): void => {
      const [word, bit] = [place >> 5, 1 << place];
      if ((marked[word] & bit) === 0) isStale[place] = 1;
      marked[word] |= bit;
      if (tokens > 1) beside[word] |= bit;
      for (let at = 0; at < words; at++) {
        for (let fresh = beside[at] & ~rows[place * words + at]; fresh !== 0; fresh &= fresh - 1) {
          const other = at * 32 + 31 - Math.clz32(fresh & -fresh);
          rows[other * words + word] |= bit;
          isStale[other] = isStale[place] = 1;
        }
        rows[place * words + at] |= beside[at];
      }
      beside[word] |= bit;
      hasGrown ||= isStale[place] === 1;
    };
    const fire = (transition: number): void => {
      const { inputs, outputs } = rules[transition];
      for (let at = 0; at < inputs.length; at++) {
        const { place, tokens } = inputs[at];
        if (!this.mayBeMarked(place) || (tokens > 1 && !this.mayMeet(place, place))) return;
        for (let other = 0; other < at; other++) if (!this.mayMeet(place, inputs[other].place)) return;
      }
      beside.set(marked);
      for (const { place } of inputs) for (let at = 0; at < words; at++) beside[at] &= rows[place * words + at];
      for (const { place, tokens } of outputs) put(place, tokens);
    };
    net.places.forEach(({ tokens }, place) => tokens > 0 && put(place, tokens));
    const inputless = [...rules.keys()].filter((transition) => rules[transition].inputs.length === 0);
    do {
      hasGrown = false;
      inputless.forEach(fire);
      for (let place = 0; place < isStale.length; place++) {
        if (isStale[place] === 0) continue;
        isStale[place] = 0;
        consumers[place].forEach(fire);
      }
    } while (hasGrown);
  }

  mayBeMarked(place: number): boolean {
    return (this.marked[place >> 5] & (1 << place)) !== 0;
  }

  /** Whether a token on the one place may lie together with another on the other, which may be the same place. */
  mayMeet(place: number, other: number): boolean {
    return (this.rows[place * this.words + (other >> 5)] & (1 << other)) !== 0;
  }
}

import type { GrowingEncoding, Recoding, Successors, TransitionSystem } from "../core/transition-system.js";
import { Detours } from "./detours.js";
import type { Marking } from "./net.js";
import { onlyWays } from "./only-ways.js";
import { compileReader, compileRecoding, type Reader } from "./packed-code.js";
import { widened } from "./packing-plan.js";
import { canPack, inWord, pack, packedRow, tokensIn, type Packing, type PackingPlan } from "./packing.js";
import type { Rule } from "./structure.js";

/** The counts have outgrown packed arithmetic. A `MarkingSystem` can hold them. */
export class TooLargeToPack extends Error {}

/** A gain is these numbers: its field's word and shift, the mask of what stays, the tokens, the field's most, the place. */
const GAIN = 6;

/**
 * A net as a transition system of a few words a state, for large searches. Firing adds a constant to each word, and
 * tables give the enabled transitions 32 at a time. A field that would overflow is widened, and the search goes on.
 * Since its encoding changes, it serves one search.
 */
export class PackedSystem implements TransitionSystem, GrowingEncoding {
  readonly groups: number;
  readonly encoding = this;
  width = 0;
  /** The tokens of the current marking, and the transitions enabled in it. */
  total = 0;
  enabledCount = 0;
  /** The most tokens on a place, at the start or after any step that `enabled` has offered. */
  peak: number;
  /** A place and the tokens for which it needs room, as one number. */
  shortage = 0;

  private overflows = 0;
  private packing!: Packing;
  private read!: Reader;
  private row!: Int32Array;
  /** Per transition, what it adds to each word of the state. */
  private deltas!: Int32Array;
  /** The gains of tokens that may overflow a field or raise the peak, and where those of each transition start. */
  private gains!: Int32Array;
  private readonly gainStarts: Int32Array;
  /** Per transition, the places that it resets, if any. */
  private readonly resets: (readonly number[] | undefined)[];
  /** A bit a transition. */
  private readonly enabledSet: Int32Array;
  private readonly detours: Detours;
  private readonly onlyWays: Uint8Array;

  /** @param rules The groups, in any order. */
  constructor(
    private readonly rules: readonly Rule[],
    private readonly initial: Marking,
    private plan: PackingPlan,
  ) {
    this.groups = rules.length;
    this.peak = Math.floor(initial.reduce((most, tokens) => Math.max(most, tokens), 0));
    this.enabledSet = new Int32Array(Math.ceil(this.groups / 32));
    this.gainStarts = new Int32Array(this.groups + 1);
    this.resets = rules.map(({ changes }) => {
      const places = changes.filter(({ resets }) => resets).map(({ place }) => place);
      return places.length > 0 ? places : undefined;
    });
    this.detours = new Detours(rules, initial.length);
    this.onlyWays = onlyWays(rules, initial, plan.exclusive);
    this.repack();
  }

  start(out: Successors): void {
    const offset = out.open(this.width);
    out.words.set(packedRow(this.packing, this.initial).subarray(0, this.width), offset);
    out.close(-1, offset + this.width);
  }

  enter(words: Int32Array, offset: number): void {
    this.total = this.read(words, offset);
  }

  /** The tokens on a place in the current marking. */
  tokens(place: number): number {
    return tokensIn(this.row, this.packing.fields[place]);
  }

  /** With `after`, it can be called once for each `enter`. */
  enabled(into: Int32Array, after = -1): number {
    const { enabledSet, detours } = this;
    const sequels = detours.sequels(after);
    let all = 0;
    let count = 0;
    for (let word = 0; word < enabledSet.length; word++) all += bitCount(enabledSet[word]);
    this.enabledCount = all;
    for (let word = 0; word < enabledSet.length; word++) {
      for (let rest = enabledSet[word] & sequels[word]; rest !== 0; rest &= (rest - 1) & enabledSet[word]) {
        const transition = word * 32 + lowestBit(rest);
        const twins = after < 0 ? undefined : detours.twins[transition];
        if (twins !== undefined && this.dropTwins(twins, sequels)) continue;
        if (!this.fits(transition)) return -1;
        into[count++] = transition;
      }
    }
    return count;
  }

  fire(transitions: Int32Array, count: number, stored: Successors, passing = stored): void {
    const { row, deltas, width, onlyWays } = this;
    for (let index = 0; index < count; index++) {
      const transition = transitions[index];
      const out = onlyWays[transition] === 1 ? passing : stored;
      const offset = out.open(width);
      const { words } = out;
      for (let word = 0, delta = transition * width; word < width; word++) {
        words[offset + word] = row[word] + deltas[delta++];
      }
      const resets = this.resets[transition];
      if (resets !== undefined) this.reset(resets, words, offset);
      out.close(transition, offset + width);
    }
  }

  widen(shortage: number): Recoding {
    const { packing } = this;
    const places = this.initial.length;
    this.plan = widened(this.plan, shortage % places, Math.floor(shortage / places), this.overflows++);
    this.repack();
    return compileRecoding(packing, this.packing);
  }

  /** Takes the twins out of the enabled set, and says whether one of them was a detour. */
  private dropTwins(twins: Int32Array, sequels: Int32Array): boolean {
    const { enabledSet } = this;
    let detours = 0;
    for (let at = 0; at < twins.length; at += 2) {
      const word = twins[at];
      const enabled = enabledSet[word] & twins[at + 1];
      detours |= enabled & ~sequels[word];
      enabledSet[word] ^= enabled;
    }
    return detours !== 0;
  }

  /** Whether the fields hold what the transition puts on them. Notes the peak, or the shortage. */
  private fits(transition: number): boolean {
    const { gains, row } = this;
    for (let at = this.gainStarts[transition], end = this.gainStarts[transition + 1]; at < end; at += GAIN) {
      const tokens = ((row[gains[at]] >>> gains[at + 1]) & gains[at + 2]) + gains[at + 3];
      if (tokens > gains[at + 4]) {
        this.shortage = tokens * this.initial.length + gains[at + 5];
        return false;
      }
      this.peak = Math.max(this.peak, tokens);
    }
    return true;
  }

  private reset(places: readonly number[], words: Int32Array, offset: number): void {
    for (const place of places) {
      const field = this.packing.fields[place];
      words[offset + field.word] -= inWord(field, tokensIn(this.row, field));
    }
  }

  private repack(): void {
    if (!canPack(this.plan)) throw new TooLargeToPack();
    const { rules, initial } = this;
    const { bounds, determined } = this.plan;
    const packing = (this.packing = pack(this.plan, Math.max(1, this.width)));
    const { fields, width } = packing;
    const row = (this.row = new Int32Array(packing.words));
    const gains: number[] = [];
    this.width = width;
    this.read = compileReader({ packing, determined, initial, rules, row, enabled: this.enabledSet });
    this.deltas = new Int32Array(rules.length * width);
    rules.forEach(({ changes }, transition) => {
      for (const { place, tokens, resets } of changes) {
        const { word, shift, most } = fields[place];
        if (word < width) this.deltas[transition * width + word] += inWord(fields[place], tokens);
        if (tokens <= 0 || bounds[place] <= Math.min(most, this.peak)) continue;
        if (tokens >= 2 ** 31) throw new TooLargeToPack();
        gains.push(word, shift, resets ? 0 : most, tokens, most, place);
      }
      this.gainStarts[transition + 1] = gains.length;
    });
    this.gains = Int32Array.from(gains);
  }
}

function bitCount(set: number): number {
  const pairs = (set - ((set >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function lowestBit(set: number): number {
  return 31 - Math.clz32(set & (0 - set));
}

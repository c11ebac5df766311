import type { Recoding, Successors, TransitionSystem } from "../core/transition-system.js";
import type { Marking } from "./net.js";
import { compileReader, compileRecoding, type Reader } from "./packed-code.js";
import { widened } from "./packing-plan.js";
import { canPack, inWord, pack, packedRow, tokensIn, type Field, type Packing, type PackingPlan } from "./packing.js";
import type { Rule } from "./structure.js";
import { Detours } from "./detours.js";

/** The counts have outgrown packed arithmetic. A `MarkingSystem` can hold them. */
export class TooLargeToPack extends Error {}

/** A change that adding a number to a word may get wrong: it resets its place, or may overflow the field. */
interface Hazard {
  readonly place: number;
  readonly field: Field;
  readonly tokens: number;
  readonly resets: boolean;
}

/**
 * A net as a transition system of a few words a state, for large searches. Firing adds a constant to each word, and
 * tables give the enabled transitions 32 at a time. A field that overflows is widened, and the search goes on.
 * Since its encoding changes, it serves one search.
 */
export class PackedSystem implements TransitionSystem {
  readonly groups: number;
  width = 0;
  /** The tokens of the current marking. */
  total = 0;
  /** How many transitions the last call of `enabled` found, those that it left out included. */
  enabledCount = 0;

  private overflows = 0;
  private packing!: Packing;
  private read!: Reader;
  private row!: Int32Array;
  /** Per transition, what it adds to each word of the state. */
  private deltas!: Int32Array;
  private hazards!: (readonly Hazard[])[];
  /** Sets of transitions, a bit each. */
  private readonly enabledSet: Int32Array;
  private readonly candidates: Int32Array;
  private readonly detours: Detours;
  /** Per word, what carries out of a field's top bit if the field holds more than `watched` tokens. */
  private alarms!: Int32Array;
  private topBits!: Int32Array;
  private watched = -1;

  /** @param rules The groups, in any order. */
  constructor(
    private readonly rules: readonly Rule[],
    private readonly initial: Marking,
    private plan: PackingPlan,
  ) {
    this.groups = rules.length;
    this.enabledSet = new Int32Array(Math.ceil(this.groups / 32));
    this.candidates = new Int32Array(this.enabledSet.length);
    this.detours = new Detours(rules, initial.length);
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

  /** The most tokens on a place in the current marking, or `known` if that is more. Fast while `known` stays. */
  mostTokens(known: number): number {
    if (known !== this.watched) this.watch(known);
    const { row, alarms, topBits } = this;
    let carries = 0;
    for (let word = 0; word < alarms.length; word++) {
      const held = row[word];
      const added = alarms[word];
      carries |= ((held & added) | ((held | added) & ~(held + added))) & topBits[word];
    }
    return carries === 0
      ? known
      : this.packing.fields.reduce((most, field) => Math.max(most, tokensIn(row, field)), known);
  }

  enabled(into: Int32Array, after = -1): number {
    const { enabledSet, candidates } = this;
    const sequels = this.detours.sequels(after);
    let all = 0;
    for (let word = 0; word < enabledSet.length; word++) {
      all += bitCount(enabledSet[word]);
      candidates[word] = enabledSet[word] & sequels[word];
    }
    this.enabledCount = all;
    let count = 0;
    for (let word = 0; word < candidates.length; word++) {
      for (let rest = candidates[word]; rest !== 0;) {
        const transition = word * 32 + lowestBit(rest);
        const twins = after < 0 ? undefined : this.detours.twins[transition];
        if (twins === undefined || this.settleTwins(twins) === transition) into[count++] = transition;
        rest &= (rest - 1) & candidates[word];
      }
    }
    return count;
  }

  fire(transitions: Int32Array, count: number, out: Successors): Recoding | void {
    const { row, deltas, width } = this;
    const before = out.count;
    let offset = out.open(count * width);
    const { words } = out;
    for (let index = 0; index < count; index++, offset += width) {
      const transition = transitions[index];
      for (let word = 0, delta = transition * width; word < width; word++) {
        words[offset + word] = row[word] + deltas[delta++];
      }
      const hazards = this.hazards[transition];
      for (let at = 0; at < hazards.length; at++) {
        const { place, field, tokens, resets } = hazards[at];
        const held = tokensIn(row, field);
        const next = resets ? tokens : held + tokens;
        if (resets) words[offset + field.word] -= inWord(field, held);
        if (next <= field.most) continue;
        out.count = before;
        return this.widen(place, next);
      }
      out.close(transition, offset + width);
    }
  }

  /** Takes the twins out of the candidates, and returns the first of them that is enabled. */
  private settleTwins(twins: Int32Array): number {
    let first = 0;
    for (let at = twins.length - 2; at >= 0; at -= 2) {
      const word = twins[at];
      const enabled = this.enabledSet[word] & twins[at + 1];
      if (enabled !== 0) first = word * 32 + lowestBit(enabled);
      this.candidates[word] &= ~enabled;
    }
    return first;
  }

  private widen(place: number, tokens: number): Recoding {
    const { packing } = this;
    this.plan = widened(this.plan, place, tokens, this.overflows++);
    this.repack();
    return compileRecoding(packing, this.packing);
  }

  private repack(): void {
    if (!canPack(this.plan)) throw new TooLargeToPack();
    const { rules } = this;
    const { bounds, determined } = this.plan;
    const packing = (this.packing = pack(this.plan, Math.max(1, this.width)));
    const { fields, width } = packing;
    this.width = width;
    this.row = new Int32Array(packing.words);
    this.read = compileReader({
      packing,
      determined,
      initial: this.initial,
      rules,
      row: this.row,
      enabled: this.enabledSet,
    });
    this.deltas = new Int32Array(rules.length * width);
    this.hazards = rules.map(({ changes }, transition) => {
      const hazards: Hazard[] = [];
      for (const { place, tokens, resets } of changes) {
        const field = fields[place];
        if (field.word < width) this.deltas[transition * width + field.word] += inWord(field, tokens);
        if (resets || (tokens > 0 && bounds[place] > field.most)) hazards.push({ place, field, tokens, resets });
      }
      return hazards;
    });
    this.watch(0);
  }

  private watch(known: number): void {
    const larger = this.packing.fields.filter(({ most, code }) => (code === 0 ? most : 1) > known);
    this.watched = known;
    this.alarms = new Int32Array(larger.length === 0 ? 0 : this.packing.words);
    this.topBits = new Int32Array(this.alarms.length);
    for (const field of larger) {
      this.alarms[field.word] |= (field.most - known) << field.shift;
      this.topBits[field.word] |= 1 << (field.shift + field.bits - 1);
    }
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

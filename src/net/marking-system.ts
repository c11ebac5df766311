import { lists } from "../core/arrays.js";
import type { Successors, TransitionSystem } from "../core/transition-system.js";
import { MAX_TOKENS, type Marking } from "./net.js";
import { isEnabled, tokensAfter, tooManyTokens, type Change, type Structure } from "./structure.js";

/** A place's gap and its count take up to 5 and 8 bytes. */
const MOST_WORDS_A_PLACE = 4;

/**
 * A net as a transition system whose current marking can be read, for searches that look at every state.
 * A state lists its marked places only, about a byte each, so its cost follows the tokens and not the net's size.
 * Per marked place: the distance from the last one, doubled, plus 1 if a count follows; all in 7-bit digits.
 */
export class MarkingSystem implements TransitionSystem {
  readonly groups: number;
  /** The current marking. */
  readonly marking: Marking;
  /** Its marked places in rising order: the first `markedCount` entries. */
  readonly marked: Int32Array;
  markedCount = 0;
  /** Where searches start. */
  initial: Marking;
  /** Flags transitions that count as absent. */
  forbidden: Uint8Array | undefined;

  /** Per place, the transitions to test when it is marked. Each is listed at one of its inputs. */
  private readonly watchers: number[][];
  private readonly inputless: number[] = [];
  private words: Int32Array = new Int32Array(0);
  private byte = 0;

  constructor(
    readonly structure: Structure,
    initial: Marking,
  ) {
    const { rules, consumers } = structure;
    this.groups = rules.length;
    this.initial = initial;
    this.marking = new Float64Array(consumers.length);
    this.marked = new Int32Array(consumers.length);
    this.watchers = lists(consumers.length);
    rules.forEach(({ inputs }, transition) => {
      if (inputs.length === 0) return void this.inputless.push(transition);
      const rarest = inputs.reduce((best, input) =>
        consumers[input.place].length < consumers[best.place].length ? input : best,
      );
      this.watchers[rarest.place].push(transition);
    });
  }

  start(out: Successors): void {
    this.load(this.initial);
    this.encode([], -1, out);
  }

  /** Makes a marking the current one. */
  load(marking: Marking): void {
    this.marking.set(marking);
    this.markedCount = 0;
    for (let place = 0; place < marking.length; place++)
      if (marking[place] > 0) this.marked[this.markedCount++] = place;
  }

  enter(words: Int32Array, offset: number, length: number): void {
    const { marking, marked } = this;
    for (let index = 0; index < this.markedCount; index++) marking[marked[index]] = 0;
    this.words = words;
    this.byte = 0;
    let count = 0;
    for (let place = -1; this.byte < length * 4;) {
      const header = this.read(offset);
      if (header === 0) break;
      place += header >> 1;
      marking[place] = header & 1 ? this.read(offset) : 1;
      marked[count++] = place;
    }
    this.markedCount = count;
  }

  enabled(into: Int32Array): number {
    let count = this.collect(this.inputless, into, 0);
    for (let index = 0; index < this.markedCount; index++) {
      count = this.collect(this.watchers[this.marked[index]], into, count);
    }
    return count;
  }

  fire(transitions: Int32Array, count: number, out: Successors): void {
    for (let index = 0; index < count; index++) {
      this.encode(this.structure.rules[transitions[index]].changes, transitions[index], out);
    }
  }

  private collect(transitions: readonly number[], into: Int32Array, from: number): number {
    let count = from;
    for (let index = 0; index < transitions.length; index++) {
      const transition = transitions[index];
      if (isEnabled(this.structure.rules[transition], this.marking) && !this.forbidden?.[transition]) {
        into[count++] = transition;
      }
    }
    return count;
  }

  /** Adds the current marking with `changes` applied. */
  private encode(changes: readonly Change[], label: number, out: Successors): void {
    const { marking, marked, markedCount } = this;
    const offset = out.open((markedCount + changes.length) * MOST_WORDS_A_PLACE);
    this.words = out.words;
    this.byte = offset * 4;
    let last = -1;
    for (let kept = 0, changed = 0; kept < markedCount || changed < changes.length;) {
      let place: number;
      let tokens: number;
      if (changed < changes.length && (kept === markedCount || changes[changed].place <= marked[kept])) {
        place = changes[changed].place;
        tokens = tokensAfter(changes[changed++], marking);
        if (kept < markedCount && marked[kept] === place) kept++;
        if (tokens === 0) continue;
        if (tokens > MAX_TOKENS) throw tooManyTokens(this.structure.net, place);
      } else {
        place = marked[kept++];
        tokens = marking[place];
      }
      this.write((place - last) * 2 + (tokens > 1 ? 1 : 0));
      if (tokens > 1) this.write(tokens);
      last = place;
    }
    out.close(label, (this.byte + 3) >> 2);
  }

  private write(value: number): void {
    let rest = value;
    for (; rest > 127; rest = Math.floor(rest / 128)) this.writeByte((rest % 128) | 128);
    this.writeByte(rest);
  }

  private writeByte(value: number): void {
    const shift = (this.byte & 3) << 3;
    if (shift === 0) this.words[this.byte++ >> 2] = value;
    else this.words[this.byte++ >> 2] |= value << shift;
  }

  private read(offset: number): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const digit = this.words[offset + (this.byte >> 2)] >>> ((this.byte++ & 3) << 3);
      value += (digit & 127) * scale;
      if ((digit & 128) === 0) return value;
    }
  }
}

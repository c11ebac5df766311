/**
 * Generates the one function that deals with a packed marking: it reads it, tallies it and makes its successors.
 * As one function, with a variable for each word and its arrays fixed, it takes half the time that methods did.
 */
import { Successors } from "../core/transition-system.js";
import type { Detours } from "./detours.js";
import type { Dependency } from "./invariants.js";
import type { Marking } from "./net.js";
import { Code, enabledAmong, sums, unrolled } from "./packed-code.js";
import { inWord, tokensIn, type Packing } from "./packing.js";
import type { Rule } from "./structure.js";

/** The entries of `totals`, over all markings that were expanded. Those that were passed are not among the stored. */
export const EDGES = 0;
export const DEAD = 1;
export const MOST_IN_PLACE = 2;
export const MOST_PER_MARKING = 3;
export const PASSED = 4;
export const TOTALS = 5;

/** One call takes only ways until it has made this many steps. */
export const LONGEST_PASSAGE = 64;

/**
 * Adds the successors of a state to `out`, but for the detours `after` a step, and returns 0. If one of them does not
 * fit, it adds and tallies nothing, and returns the tokens that need room times the number of places, plus the place.
 * With `NOWHERE` for `out` it only fills the `row`, and the entries of `counts`: the tokens and the enabled transitions.
 */
export type Step = (words: Int32Array, offset: number, after: number, out: Successors) => number;

export const NOWHERE = new Successors();

export interface StepPlan {
  /** Rule `n` is bit `n` of a set of transitions, and the label of its steps. */
  readonly rules: readonly Rule[];
  readonly initial: Marking;
  readonly packing: Packing;
  readonly determined: readonly Dependency[];
  readonly bounds: readonly number[];
  readonly detours: Detours;
  /** Flags the transitions whose targets are dealt with in the same call, in place of being added. */
  readonly onlyWays: Uint8Array;
  readonly row: Int32Array;
  readonly counts: Int32Array;
  readonly totals: Float64Array;
}

/** What is special about a transition. */
const HAS_TWINS = 1;
const GAINS = 2;
const RESETS = 4;
const IS_ONLY_WAY = 8;
/** A gain is these numbers: its field's word and shift, the mask of what stays, the tokens, the field's most, the place. */
const GAIN = 6;
/** More words of enabled transitions are counted in a loop, which keeps the code short enough to be optimised. */
const UNROLLED_SETS = 8;

export function compileStep(plan: StepPlan): Step {
  const { rules, packing, detours, row, counts, totals } = plan;
  const code = new Code(packing);
  const sets = Math.ceil(rules.length / 32);
  const enabled = new Int32Array(sets);
  const effects = effectsOf(plan);
  const { sequels, isPrepared, twins } = detours;

  /** Takes the twins of a transition out of the enabled set, and says whether one of them was a detour. */
  const dropTwins = (transition: number, sequelsAt: number): boolean => {
    const set = twins[transition]!;
    let found = 0;
    for (let at = 0; at < set.length; at += 2) {
      const bits = enabled[set[at]] & set[at + 1];
      found |= bits & ~sequels[sequelsAt + set[at]];
      enabled[set[at]] ^= bits;
    }
    return found !== 0;
  };

  const reset = (transition: number, words: Int32Array, offset: number): void => {
    for (const { place, resets } of rules[transition].changes) {
      const field = packing.fields[place];
      if (resets) words[offset + field.word] -= inWord(field, tokensIn(row, field));
    }
  };

  const traits = effects.traits.reduce((all, traits) => all | traits, 0);
  const busy = new Int32Array(sets + 1);
  const stack = new Int32Array(traits & IS_ONLY_WAY ? (LONGEST_PASSAGE + rules.length) * (packing.width + 1) : 0);
  const constants = { row, counts, totals, enabled, busy, stack, sequels, isPrepared, detours, dropTwins, reset };
  return code.compile("words, offset, after, out", stepSource(code, plan, traits), {
    ...constants,
    ...effects,
    NOWHERE,
  });
}

/** @param traits All that any transition has. The code for the others is left out. */
function stepSource(code: Code, { rules, determined, initial }: StepPlan, traits: number): string {
  const { width, words } = code.packing;
  const sets = Math.ceil(rules.length / 32);
  const { total, derived } = sums(code, determined, initial);
  const given = (trait: number, text: string): string => (traits & trait ? text : "");
  const eachWord = (line: (word: number) => string): string => unrolled(width, line);
  const passes = (traits & IS_ONLY_WAY) !== 0;
  const [sink, next] = passes ? ["stack", "top"] : ["target", "at"];
  const close = (label: string): string => `labels[added] = ${label}; starts[++added] = at += ${width};`;

  const countSet = (index: number | "index"): string => `
    if (set !== 0) {
      busy[busyCount] = ${index};
      busyCount += (set & sequels[sequelsAt + ${index}]) !== 0 | 0;
      set = (set - ((set >> 1) & 0x55555555)) | 0;
      set = (set & 0x33333333) + ((set >> 2) & 0x33333333);
      count += Math.imul((set + (set >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
    }`;
  const findSet = (index: number): string =>
    `enabled[${index}] = set = ${enabledAmong(code, rules.slice(index * 32, index * 32 + 32))};`;
  const findSets =
    sets <= UNROLLED_SETS
      ? unrolled(sets, (index) => findSet(index) + countSet(index))
      : `${unrolled(sets, findSet)}
        for (let index = 0; index < ${sets}; index++) { set = enabled[index]; ${countSet("index")} }`;

  const read = `
    ${unrolled(derived.length, (index) => `const w${width + index} = ${derived[index]};`)}
    ${unrolled(words, (word) => `row[${word}] = w${word};`)}
    const tokens = ${total}, sequelsAt = (after + 1) * ${sets};
    if (isPrepared[after + 1] === 0) detours.prepare(after);
    let set = 0, count = 0, busyCount = 0;
    ${findSets}`;

  const checkGains = `
    if (trait & ${GAINS}) {
      for (let gain = gainStarts[transition], end = gainStarts[transition + 1]; gain < end; gain += ${GAIN}) {
        const held = ((row[gains[gain]] >> gains[gain + 1]) & gains[gain + 2]) + gains[gain + 3];
        if (held > gains[gain + 4]) { shortage = held * ${initial.length} + gains[gain + 5]; break firing; }
        if (held > totals[${MOST_IN_PLACE}]) totals[${MOST_IN_PLACE}] = held;
      }
    }`;

  const fire = `
    const bottom = top;
    let shortage = 0;
    firing: for (let index = 0; index < busyCount; index++) {
      const word = busy[index];
      for (let rest = enabled[word] & sequels[sequelsAt + word]; rest !== 0; rest &= (rest - 1) & enabled[word]) {
        const transition = word * 32 + 31 - Math.clz32(rest & (0 - rest)), trait = traits[transition];
        ${given(HAS_TWINS, `if (trait & ${HAS_TWINS} && after >= 0 && dropTwins(transition, sequelsAt)) continue;`)}
        ${given(GAINS, checkGains)}
        ${eachWord((word) => `${sink}[${next} + ${word}] = w${word} + deltas[transition * ${width} + ${word}];`)}
        ${given(RESETS, `if (trait & ${RESETS}) reset(transition, ${sink}, ${next});`)}
        ${passes ? `stack[top + ${width}] = transition; top += ${width + 1}; steps++;` : close("transition")}
      }
    }`;

  const tally = `
    totals[${EDGES}] += count;
    totals[${DEAD}] += (count === 0) | 0;
    if (tokens > totals[${MOST_PER_MARKING}]) totals[${MOST_PER_MARKING}] = tokens;`;

  // Markings leave the stack until one is to be passed. Any other is added, as is one whose successors did not fit.
  const findNext = `
    totals[${PASSED}] += (passed !== 0) & (shortage === 0);
    passed = 1;
    if (shortage !== 0) {
      ${eachWord((word) => `stack[bottom + ${word}] = w${word};`)}
      stack[bottom + ${width}] = after;
      top = bottom + ${width + 1};
    }
    for (; top > 0; shortage = 0) {
      top -= ${width + 1};
      ${eachWord((word) => `w${word} = stack[top + ${word}];`)}
      after = stack[top + ${width}];
      if (traits[after] & ${IS_ONLY_WAY} && steps <= ${LONGEST_PASSAGE} && shortage === 0) continue passing;
      ${eachWord((word) => `target[at + ${word}] = w${word};`)}
      ${close("after")}
    }`;

  return `
    ${eachWord((word) => `let w${word} = words[offset + ${word}];`)}
    const { words: target, starts, labels } = out;
    let added = out.count, at = starts[added], top = 0, steps = 0, passed = 0;
    passing: for (;;) {
      ${read}
      if (out === NOWHERE) { counts[0] = tokens; counts[1] = count; return 0; }
      ${fire}
      if (shortage === 0) { ${tally} } else if (passed === 0) return shortage;
      ${given(IS_ONLY_WAY, findNext)}
      out.count = added;
      return 0;
    }`;
}

interface Effects {
  readonly traits: Uint8Array;
  /** Per transition, what it adds to each word of the state. */
  readonly deltas: Int32Array;
  /** The gains of tokens that may overflow a field or be the most so far, and where those of each transition start. */
  readonly gains: Int32Array;
  readonly gainStarts: Int32Array;
}

function effectsOf({ rules, packing: { fields, width }, bounds, detours, onlyWays, totals }: StepPlan): Effects {
  const traits = new Uint8Array(rules.length);
  const deltas = new Int32Array(rules.length * width);
  const gains: number[] = [];
  const gainStarts = new Int32Array(rules.length + 1);
  rules.forEach(({ changes }, transition) => {
    traits[transition] = (detours.twins[transition] ? HAS_TWINS : 0) | (onlyWays[transition] ? IS_ONLY_WAY : 0);
    for (const { place, tokens, resets } of changes) {
      const { word, shift, most } = fields[place];
      if (word < width) deltas[transition * width + word] += inWord(fields[place], tokens);
      if (resets) traits[transition] |= RESETS;
      if (tokens <= 0 || bounds[place] <= Math.min(most, totals[MOST_IN_PLACE])) continue;
      traits[transition] |= GAINS;
      // No field holds so many, so the exact number does not matter.
      gains.push(word, shift, resets ? 0 : most, Math.min(tokens, 2 ** 31 - 1), most, place);
    }
    gainStarts[transition + 1] = gains.length;
  });
  return { traits, deltas, gains: Int32Array.from(gains), gainStarts };
}

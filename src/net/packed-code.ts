/**
 * Generates the code that reads a packed marking. All that is asked of a marking is looked up, a few places at a
 * time, in tables that are combined by `+` or `&`. The code holds numbers only, and nothing from the user's file.
 */
import { cached, lists, unique } from "../core/arrays.js";
import type { Recoding } from "../core/transition-system.js";
import type { Dependency } from "./invariants.js";
import type { Marking } from "./net.js";
import { inWord, type Field, type Packing } from "./packing.js";
import type { Rule } from "./structure.js";

/** A table is indexed by at most this many bits. */
const WINDOW_BITS = 8;

/** Fills the whole row and the set of enabled transitions from a state, and returns its number of tokens. */
export type Reader = (words: Int32Array, offset: number) => number;

/** A whole number that is linear in the tokens of the stored places, modulo 2³². */
class LinearForm {
  readonly factors = new Map<number, number>();
  constant = 0;

  add(place: number, factor: number): void {
    this.factors.set(place, ((this.factors.get(place) ?? 0) + factor) | 0);
  }
}

/** A transition needs `least` tokens or more on the place, and fewer than `limit`. */
interface Condition {
  readonly transition: number;
  readonly field: Field;
  readonly least: number;
  readonly limit: number;
}

/** A function under construction. Word `n` of the row is its variable `wn`. */
class Code {
  private readonly lines: string[] = [];
  private readonly tables: Int32Array[] = [];
  private tableLength = 0;

  constructor(readonly packing: Packing) {
    for (let word = 0; word < packing.width; word++) this.line(`const w${word} = words[offset + ${word}];`);
  }

  line(text: string): void {
    this.lines.push(text);
  }

  /** An expression that looks up `entries` by some bits of a word. */
  lookUp(word: number, shift: number, entries: Int32Array): string {
    this.tables.push(entries);
    this.tableLength += entries.length;
    return `table[${this.tableLength - entries.length} + ((w${word} >>> ${shift}) & ${entries.length - 1})]`;
  }

  /** An expression for the form. It is linear in single bits too, so its windows need not respect fields. */
  linear({ factors, constant }: LinearForm): string {
    const perWord = new Map<number, Int32Array>();
    for (const [place, factor] of factors) {
      const { word, shift, bits } = this.packing.fields[place];
      const perBit = cached(perWord, word, () => new Int32Array(32));
      for (let bit = 0; bit < bits; bit++) perBit[shift + bit] = factor << bit;
    }
    const terms = [String(constant)];
    for (const [word, perBit] of perWord) {
      for (let shift = 0; shift < 32; shift++) {
        if (perBit[shift] === 0) continue;
        const entries = new Int32Array(1 << Math.min(WINDOW_BITS, 32 - shift));
        for (let value = 1; value < entries.length; value++) {
          entries[value] = entries[value & (value - 1)] + perBit[shift + 31 - Math.clz32(value & -value)];
        }
        terms.push(this.lookUp(word, shift, entries));
        shift += WINDOW_BITS - 1;
      }
    }
    return `(${terms.join(" + ")}) | 0`;
  }

  compile<Compiled>(parameters: string, constants: Record<string, Int32Array> = {}): Compiled {
    const table = new Int32Array(this.tableLength);
    this.tables.reduce((offset, entries) => (table.set(entries, offset), offset + entries.length), 0);
    const source = `"use strict"; return (words, offset${parameters}) => {\n${this.lines.join("\n")}\n};`;
    return new Function("table", ...Object.keys(constants), source)(table, ...Object.values(constants));
  }
}

export interface ReaderPlan {
  readonly packing: Packing;
  readonly determined: readonly Dependency[];
  readonly initial: Marking;
  /** Rule `n` is bit `n` of `enabled`. */
  readonly rules: readonly Rule[];
  readonly row: Int32Array;
  readonly enabled: Int32Array;
}

export function compileReader({ packing, determined, initial, rules, row, enabled }: ReaderPlan): Reader {
  const { fields, width, words } = packing;
  const code = new Code(packing);
  const total = new LinearForm();
  const derived = Array.from({ length: words - width }, () => new LinearForm());
  fields.forEach(({ word }, place) => word < width && total.add(place, 1));
  for (const { place, weights } of determined) {
    const field = fields[place];
    for (const [form, scale] of [[total, 1] as const, [derived[field.word - width], inWord(field, 1)] as const]) {
      for (const [other, weight] of weights) {
        form.constant = (form.constant + Math.imul(Math.imul(weight, scale), initial[other])) | 0;
        if (other !== place) form.add(other, Math.imul(-weight, scale));
      }
    }
  }
  derived.forEach((form, index) => code.line(`const w${width + index} = ${code.linear(form)};`));
  for (let word = 0; word < words; word++) code.line(`row[${word}] = w${word};`);
  for (let index = 0; index < enabled.length; index++) {
    code.line(`enabled[${index}] = ${enabledAmong(code, rules.slice(index * 32, index * 32 + 32))};`);
  }
  code.line(`return ${code.linear(total)};`);
  return code.compile("", { row, enabled });
}

/** Rewrites states for another packing of the same places. */
export function compileRecoding(from: Packing, to: Packing): Recoding {
  const code = new Code(from);
  const forms = Array.from({ length: to.width }, () => new LinearForm());
  to.fields.forEach((field, place) => forms[field.word]?.add(place, inWord(field, 1)));
  forms.forEach((form, word) => code.line(`target[to + ${word}] = ${code.linear(form)};`));
  return { width: to.width, translate: code.compile(", target, to") };
}

/** An expression for the enabled ones among up to 32 rules, a bit each. */
function enabledAmong(code: Code, rules: readonly Rule[]): string {
  const { fields, words } = code.packing;
  const perWord = lists<Condition>(words);
  rules.forEach(({ inputs, limits }, transition) => {
    const need = (place: number, least: number, limit: number): number =>
      perWord[fields[place].word].push({ transition, field: fields[place], least, limit });
    for (const { place, tokens } of inputs) need(place, tokens, Infinity);
    for (const { place, tokens } of limits) need(place, 0, tokens);
  });
  const terms = [String(-1 >>> (32 - rules.length))];
  for (let conditions of perWord) {
    conditions.sort((left, right) => left.field.shift - right.field.shift);
    while (conditions.length > 0) {
      const first = conditions[0].field;
      const end = first.shift + Math.max(WINDOW_BITS, first.bits);
      const inside = conditions.filter(({ field }) => field.shift + field.bits <= end);
      terms.push(first.bits > WINDOW_BITS ? byComparing(first, inside) : byTable(code, inside));
      conditions = conditions.slice(inside.length);
    }
  }
  return terms.join(" & ");
}

function byTable(code: Code, conditions: readonly Condition[]): string {
  const { word, shift } = conditions[0].field;
  const last = conditions.at(-1)!.field;
  const entries = new Int32Array(1 << (last.shift + last.bits - shift)).fill(-1);
  for (const { transition, field, least, limit } of conditions) {
    for (let value = 0; value < entries.length; value++) {
      const tokens = (value >>> (field.shift - shift)) & field.most;
      if (tokens < least || tokens >= limit) entries[value] &= ~(1 << transition);
    }
  }
  return code.lookUp(word, shift, entries);
}

/** For a field too wide for a table: a comparison for each count at which a condition turns. */
function byComparing({ word, shift, most }: Field, conditions: readonly Condition[]): string {
  const allowedAt = (tokens: number): number =>
    conditions.reduce(
      (allowed, { transition, least, limit }) =>
        tokens < least || tokens >= limit ? allowed & ~(1 << transition) : allowed,
      -1,
    );
  const turns = unique(conditions.flatMap(({ least, limit }) => [least, limit]))
    .filter((tokens) => tokens > 0 && tokens <= most)
    .sort((left, right) => right - left);
  const choices = turns.map((tokens) => `((w${word} >>> ${shift}) & ${most}) >= ${tokens} ? ${allowedAt(tokens)} : `);
  return `(${choices.join("")}${allowedAt(0)})`;
}

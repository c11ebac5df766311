/**
 * Generates the code that reads a packed marking. All that is asked of a marking is looked up, a few places at a
 * time, in tables that are combined by `+` or `&`. The code holds numbers only, and nothing from the user's file.
 */
import { cached } from "../core/arrays.js";
import type { Recoding } from "../core/transition-system.js";
import type { Dependency } from "./invariants.js";
import type { Marking } from "./net.js";
import { inWord, tokensAt, type Bits, type Field, type Packing } from "./packing.js";
import type { Rule } from "./structure.js";

/** A table is indexed by at most this many bits. */
export const WINDOW_BITS = 8;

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
  readonly least: number;
  readonly limit: number;
}

/** A part of a sum or of a conjunction that depends on a few bits only. */
interface Term extends Bits {
  at(value: number): number;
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

  /** Expressions that combine the terms by `operator`, with one table for all terms that lie close together. */
  lookUps(terms: Term[], operator: "+" | "&"): string[] {
    terms.sort((left, right) => left.word - right.word || left.shift - right.shift);
    const windows: Term[][] = [];
    for (const term of terms) {
      const first = windows.at(-1)?.[0];
      if (first?.word === term.word && term.shift + term.bits <= first.shift + WINDOW_BITS) windows.at(-1)!.push(term);
      else windows.push([term]);
    }
    return windows.map((window) => {
      const { word, shift: start } = window[0];
      const last = window.at(-1)!;
      const entries = new Int32Array(1 << (last.shift + last.bits - start)).fill(operator === "+" ? 0 : -1);
      for (const term of window) combineInto(entries, term, term.shift - start, operator);
      this.tables.push(entries);
      this.tableLength += entries.length;
      return `table[${this.tableLength - entries.length} + ((w${word} >> ${start}) & ${entries.length - 1})]`;
    });
  }

  /** An expression for the form. A count is linear in its single bits, so a narrow field may span two tables. */
  linear({ factors, constant }: LinearForm): string {
    const terms: Term[] = [];
    const products: string[] = [];
    for (const [place, factor] of factors) {
      if (factor === 0) continue;
      const field = this.packing.fields[place];
      const { word, shift, bits, code } = field;
      if (code !== 0) terms.push({ word, shift, bits, at: (value) => factor * tokensAt(field, value) });
      else if (bits > WINDOW_BITS / 2) products.push(`Math.imul(${valueOf(field)}, ${factor})`);
      else {
        for (let bit = 0; bit < bits; bit++) {
          terms.push({ word, shift: shift + bit, bits: 1, at: (value) => (factor * value) << bit });
        }
      }
    }
    return `(${[constant, ...products, ...this.lookUps(terms, "+")].join(" + ")}) | 0`;
  }

  compile<Compiled>(parameters: string, constants: Record<string, Int32Array> = {}): Compiled {
    const table = new Int32Array(this.tableLength);
    this.tables.reduce((offset, entries) => (table.set(entries, offset), offset + entries.length), 0);
    const source = `"use strict"; return (words, offset${parameters}) => {\n${this.lines.join("\n")}\n};`;
    return new Function("table", ...Object.keys(constants), source)(table, ...Object.values(constants));
  }
}

function combineInto(entries: Int32Array, { bits, at }: Term, shift: number, operator: "+" | "&"): void {
  const parts = new Int32Array(1 << bits).map((_, value) => at(value));
  for (let value = 0; value < entries.length; value++) {
    const part = parts[(value >> shift) & (parts.length - 1)];
    entries[value] = operator === "+" ? entries[value] + part : entries[value] & part;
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
  const perField = new Map<Field, Condition[]>();
  rules.forEach(({ inputs, limits }, transition) => {
    const on = (place: number): Condition[] => cached(perField, code.packing.fields[place], () => []);
    for (const { place, tokens } of inputs) on(place).push({ transition, least: tokens, limit: Infinity });
    for (const { place, tokens } of limits) on(place).push({ transition, least: 0, limit: tokens });
  });
  const parts = [String((-1 >>> (32 - rules.length)) | 0)];
  const terms: Term[] = [];
  for (const [field, conditions] of perField) {
    const { word, shift, bits } = field;
    if (bits > WINDOW_BITS) parts.push(...byComparing(field, conditions));
    else terms.push({ word, shift, bits, at: (value) => allowedAt(conditions, tokensAt(field, value)) });
  }
  return [...parts, ...code.lookUps(terms, "&")].join(" & ");
}

/** All bits but those of the transitions that this many tokens disable. */
function allowedAt(conditions: readonly Condition[], tokens: number): number {
  let allowed = -1;
  for (const { transition, least, limit } of conditions) {
    if (tokens < least || tokens >= limit) allowed &= ~(1 << transition);
  }
  return allowed;
}

/** For a field too wide for a table: a factor for each condition, made from the sign of a difference. */
function byComparing(field: Field, conditions: readonly Condition[]): string[] {
  const disabledIfNegative = new Map<string, number>();
  const add = (difference: string, transition: number): void => {
    disabledIfNegative.set(difference, (disabledIfNegative.get(difference) ?? 0) | (1 << transition));
  };
  for (const { transition, least, limit } of conditions) {
    if (least > 0) add(least > field.most ? "-1" : `${valueOf(field)} - ${least}`, transition);
    if (limit <= field.most) add(`${limit - 1} - ${valueOf(field)}`, transition);
  }
  return [...disabledIfNegative].map(([difference, set]) => `~(((${difference}) >> 31) & ${set})`);
}

function valueOf({ word, shift, most }: Field): string {
  return `((w${word} >> ${shift}) & ${most})`;
}

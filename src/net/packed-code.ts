/**
 * Generates the expressions that read a packed marking. All that is asked of a marking is looked up, a few places at a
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
  readonly field: Field;
  readonly transition: number;
  readonly least: number;
  readonly limit: number;
}

/** A part of a sum or of a conjunction that depends on a few bits only. */
interface Term extends Bits {
  /** Per value of the bits. */
  readonly values: Int32Array;
}

/** The tables of a function under construction. Word `n` of the row is its variable `wn`. */
export class Code {
  private readonly tables: Int32Array[] = [];
  private tableLength = 0;

  constructor(readonly packing: Packing) {}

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
    const terms = new Map<number, Term>();
    const termAt = (word: number, shift: number, bits: number): Int32Array =>
      cached(terms, word * 32 + shift, () => ({ word, shift, bits, values: new Int32Array(1 << bits) })).values;
    const products: string[] = [];
    for (const [place, factor] of factors) {
      if (factor === 0) continue;
      const field = this.packing.fields[place];
      const { word, shift, bits, code } = field;
      if (code !== 0) termAt(word, shift, bits)[code] = factor;
      else if (bits > WINDOW_BITS / 2) products.push(`Math.imul(${valueOf(field)}, ${factor})`);
      else for (let bit = 0; bit < bits; bit++) termAt(word, shift + bit, 1)[1] = factor << bit;
    }
    return `(${[constant, ...products, ...this.lookUps([...terms.values()], "+")].join(" + ")}) | 0`;
  }

  /**
   * Makes the function. V8 builds the address and length of a constant array into the code if the array has a buffer
   * of its own and, for use in a loop, a local name.
   */
  compile<Compiled>(parameters: string, body: string, given: object = {}): Compiled {
    const table = new Int32Array(this.tableLength);
    this.tables.reduce((offset, entries) => (table.set(entries, offset), offset + entries.length), 0);
    const constants = Object.entries({ table, ...given });
    for (const [, value] of constants) if (ArrayBuffer.isView(value)) void value.buffer;
    const locals = constants.map(([name]) => `${name} = $${name}`);
    const source = `"use strict"; return (${parameters}) => { const ${locals.join(", ")}; ${body} };`;
    return new Function(...constants.map(([name]) => `$${name}`), source)(...constants.map(([, value]) => value));
  }
}

/** A line of code for each index below `count`. */
export function unrolled(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("\n");
}

function combineInto(entries: Int32Array, { values }: Term, shift: number, operator: "+" | "&"): void {
  for (let value = 0; value < entries.length; value++) {
    const part = values[(value >> shift) & (values.length - 1)];
    entries[value] = operator === "+" ? (entries[value] + part) | 0 : entries[value] & part;
  }
}

/** Expressions for the tokens of a marking, and for the words of its row that are not stored. */
export function sums(
  code: Code,
  determined: readonly Dependency[],
  initial: Marking,
): { total: string; derived: string[] } {
  const { fields, width, words } = code.packing;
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
  return { total: code.linear(total), derived: derived.map((form) => code.linear(form)) };
}

/** Rewrites states for another packing of the same places. */
export function compileRecoding(from: Packing, to: Packing): Recoding {
  const code = new Code(from);
  const forms = Array.from({ length: to.width }, () => new LinearForm());
  to.fields.forEach((field, place) => forms[field.word]?.add(place, inWord(field, 1)));
  const body = `
    ${unrolled(from.width, (word) => `const w${word} = words[offset + ${word}];`)}
    ${unrolled(to.width, (word) => `target[to + ${word}] = ${code.linear(forms[word])};`)}`;
  return { width: to.width, translate: code.compile("words, offset, target, to", body) };
}

/** An expression for the enabled ones among up to 32 rules, a bit each. It may assign to `set`. */
export function enabledAmong(code: Code, rules: readonly Rule[]): string {
  const perField = new Map<number, Condition[]>();
  rules.forEach(({ inputs, limits }, transition) => {
    const add = (place: number, least: number, limit: number): void => {
      const field = code.packing.fields[place];
      cached(perField, field.word * 32 + field.shift, () => []).push({ field, transition, least, limit });
    };
    for (const { place, tokens } of inputs) add(place, tokens, Infinity);
    for (const { place, tokens } of limits) add(place, 0, tokens);
  });
  const all = (-1 >>> (32 - rules.length)) | 0;
  const parts = [String(all)];
  const terms: Term[] = [];
  /** A shared field that all the rules need a token on. If it enables none of them, the rest is not looked up. */
  let gate: Term | undefined;
  for (const conditions of perField.values()) {
    const { field } = conditions[0];
    if (field.bits > WINDOW_BITS) parts.push(...byComparing(field, conditions));
    else terms.push({ ...field, values: allowedByValue(field, conditions) });
    if (field.code !== 0 && gate === undefined && (terms.at(-1)!.values[0] & all) === 0) gate = terms.pop();
  }
  const rest = [...parts, ...code.lookUps(terms, "&")].join(" & ");
  return gate === undefined ? rest : `(set = ${all} & ${code.lookUps([gate], "&")}) === 0 ? 0 : set & ${rest}`;
}

/** Per value of the bits, all transitions but those that it disables. */
function allowedByValue({ bits }: Bits, conditions: readonly Condition[]): Int32Array {
  const allowed = new Int32Array(1 << bits).fill(-1);
  for (const { field, transition, least, limit } of conditions) {
    for (let value = 0; value < allowed.length; value++) {
      const tokens = tokensAt(field, value);
      if (tokens < least || tokens >= limit) allowed[value] &= ~(1 << transition);
    }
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

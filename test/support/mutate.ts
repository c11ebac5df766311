import type { Random } from "../../src/core/random.js";

const ODD_NUMBERS = ["0", "-1", "-0", "1.5", "1e9", "1e999", "NaN", "007", "0x10", "32768", "2147483647", "2147483648"];
ODD_NUMBERS.push("4294967296", "9007199254740993", "9".repeat(400), "");
const ODD_NAMES = [
  "__proto__",
  "constructor",
  "toString",
  "length",
  "undefined",
  "null",
  "true",
  "",
  " ",
  "a:b",
  "é😀",
];
const ODD_SIGNS = [..."<>&\"'`\\/(){}[],;:.=-*#|!$%\t\r\n\0\u001b\ufeff\u2028", "\ud800", "&amp;", "&x;", "<!--", "/*"];

const TOKEN = /[\p{L}\d_]+|\S/gu;
const NAME = /[\p{L}_][\p{L}\d_]*/gu;
const NUMBER = /\d+/g;
const QUOTED = /(?<=[=:,[]\s?")[^"\n]*(?=")/g;
const LINE = /^.*\n/gm;
const ATTRIBUTE = /\s[\w:.-]+="[^"]*"/g;

type Span = readonly [start: number, end: number];
type Finder = (text: string) => Span[];

/** Changes texts at random, with pieces of the `samples` and of the `words`. */
export class Mutator {
  constructor(
    private readonly random: Random,
    private readonly samples: readonly string[],
    private readonly words: readonly string[] = [],
  ) {}

  /** A sample with one to four changes. Most have one, so that they get past the syntax. */
  next(): string {
    let text = this.pick(this.samples);
    for (let left = this.pick([1, 1, 1, 2, 2, 4]); left > 0; left--) text = this.pick(this.changes)(text);
    return text;
  }

  /** A copy with a few bytes overwritten, or cut short. */
  damage(bytes: Uint8Array): Uint8Array {
    if (this.random.below(4) === 0) return bytes.slice(0, this.random.below(bytes.length));
    const copy = Uint8Array.from(bytes);
    for (let left = this.pick([1, 1, 3]); left > 0; left--)
      copy[this.random.below(copy.length)] = this.random.below(256);
    return copy;
  }

  private readonly changes: readonly ((text: string) => string)[] = [
    (text) => text.slice(0, this.random.below(text.length)),
    (text) => this.splice(text),
    (text) => this.replace(text, matches(TOKEN), (old) => this.pick([old, ""]) + this.pick(ODD_SIGNS)),
    (text) => this.replace(text, matches(TOKEN), () => this.pick([...this.words, ...ODD_NAMES])),
    (text) => this.replace(text, matches(NUMBER), () => this.pick(ODD_NUMBERS)),
    (text) => this.replace(text, matches(QUOTED), () => this.pick([...this.words, ...ODD_NAMES, ...ODD_NUMBERS])),
    (text) => this.replace(text, matches(NAME), (old) => this.pick([old.toUpperCase(), old.toLowerCase()])),
    (text) => this.rename(text),
    (text) => this.nest(text),
    (text) => this.rearrange(text, matches(TOKEN)),
    (text) => this.rearrange(text, matches(NAME)),
    (text) => this.rearrange(text, matches(QUOTED)),
    (text) => this.rearrange(text, matches(LINE)),
    (text) => this.rearrange(text, text.includes("</") ? matches(ATTRIBUTE) : matches(LINE)),
    (text) => this.rearrange(text, groups),
    (text) => this.rearrange(text, groups),
  ];

  private pick<T>(items: readonly T[]): T {
    return items[this.random.below(items.length)];
  }

  private piece(text: string, find: Finder): string {
    return text.slice(...(this.pick(find(text)) ?? [0, 0]));
  }

  private replace(text: string, find: Finder, change: (old: string) => string): string {
    const [start, end] = this.pick(find(text)) ?? [0, 0];
    return text.slice(0, start) + change(text.slice(start, end)) + text.slice(end);
  }

  /** Drops or repeats a piece, or puts another of its kind in its place or beside it. */
  private rearrange(text: string, find: Finder): string {
    const other = this.piece(this.pick([text, this.pick(this.samples)]), find);
    return this.replace(text, find, (old) =>
      this.pick([() => "", () => other, () => old + other, () => old + old, () => old.repeat(this.times(old))])(),
    );
  }

  private splice(text: string): string {
    const other = this.pick(this.samples);
    return text.slice(0, this.random.below(text.length)) + other.slice(this.random.below(other.length));
  }

  /** Gives an odd name to every use of a name, so that references still resolve. */
  private rename(text: string): string {
    const [old, odd] = [this.piece(text, matches(NAME)), this.pick(ODD_NAMES)];
    return text.replace(NAME, (name) => (name === old ? odd : name));
  }

  /** Puts an element or a pair of brackets within itself, many times. */
  private nest(text: string): string {
    return this.replace(text, groups, (old) => {
      const isElement = old.startsWith("<");
      const open = isElement ? old.slice(0, old.indexOf(">") + 1) : old.slice(0, 1);
      const close = isElement ? old.slice(old.lastIndexOf("<")) : old.slice(-1);
      const depth = this.times(open + close);
      return open.repeat(depth) + old + close.repeat(depth);
    });
  }

  /** How often to repeat the piece: at times enough to overflow a stack, but within 200 kB. */
  private times(piece: string): number {
    return Math.min(this.pick([2, 3, 30, 300, 20_000]), Math.ceil(200_000 / (piece.length + 1)));
  }
}

function matches(pattern: RegExp): Finder {
  return (text) => Array.from(text.matchAll(pattern), (match) => [match.index, match.index + match[0].length]);
}

/** The elements of an XML text, or the pairs of brackets of any other. */
function groups(text: string): Span[] {
  const signs = text.includes("</") ? /<[^<>!?][^<>]*>/g : /[()[\]{}]/g;
  const spans: Span[] = [];
  const starts: number[] = [];
  for (const { 0: sign, index } of text.matchAll(signs)) {
    if (sign.endsWith("/>")) spans.push([index, index + sign.length]);
    else if (/^(<\/|[)\]}])/.test(sign)) spans.push([starts.pop() ?? index, index + sign.length]);
    else starts.push(index);
  }
  return spans;
}

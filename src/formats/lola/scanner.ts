import { InputError } from "../../core/errors.js";
import type { Location } from "../../core/origin.js";

/** What LoLA takes for one name or number, in nets and formulas alike. */
export const WORD = /[^,;:(){}\s]+/y;

const [LINE_FEED, BLANK, SLASH, OPEN_BRACE] = [10, 32, 47, 123];
const SPACE = /\s*/y;
/** LoLA 2 ends a comment at the last brace of its line, and LoLA 1 lets it span lines. */
const BRACE_COMMENT = /\{[^}]*\}(?:[^{\n]*\})?/y;

/** A position in LoLA text that always rests on the next token, past space and comments. */
export class Scanner {
  offset = 0;
  private line = 1;
  private lineStart = 0;
  private lineEnd = -1;

  readonly text: string;

  constructor(
    text: string,
    private readonly file?: string,
  ) {
    this.text = text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text;
    this.advance(0);
  }

  get atEnd(): boolean {
    return this.offset >= this.text.length;
  }

  /** What the sticky pattern matches here, or "". */
  peek(pattern: RegExp): string {
    pattern.lastIndex = this.offset;
    return pattern.test(this.text) ? this.text.slice(this.offset, pattern.lastIndex) : "";
  }

  /** Moves past what the sticky pattern matches here, and returns it. */
  take(pattern: RegExp): string {
    const token = this.peek(pattern);
    if (token) this.advance(token.length);
    return token;
  }

  isAt(sign: string): boolean {
    return this.text[this.offset] === sign;
  }

  /** Moves past the sign if it stands here, and says whether it did. */
  skip(sign: string): boolean {
    const found = this.isAt(sign);
    if (found) this.advance(1);
    return found;
  }

  advance(length: number): void {
    const { text } = this;
    this.offset += length;
    for (;;) {
      let next = text.charCodeAt(this.offset);
      while (next === BLANK || next === LINE_FEED) next = text.charCodeAt(++this.offset);
      if (next > BLANK && next < OPEN_BRACE && next !== SLASH) return;
      this.offset += this.peek(SPACE).length;
      let end: number;
      if (text[this.offset] === "{") end = this.offset + this.peek(BRACE_COMMENT).length;
      else if (text.startsWith("/*", this.offset)) end = text.indexOf("*/", this.offset + 2) + 2;
      else return;
      if (end < this.offset + 2) throw this.error("This comment is never closed.");
      this.offset = end;
    }
  }

  /** Quick as long as the offsets that it is asked for do not decrease. */
  locate(offset = this.offset): Location {
    if (offset < this.lineStart) [this.line, this.lineStart, this.lineEnd] = [1, 0, -1];
    for (;;) {
      if (this.lineEnd < this.lineStart) {
        const end = this.text.indexOf("\n", this.lineStart);
        this.lineEnd = end < 0 ? Infinity : end;
      }
      if (offset <= this.lineEnd) return { line: this.line, column: offset - this.lineStart + 1 };
      this.line++;
      this.lineStart = this.lineEnd + 1;
    }
  }

  error(message: string, offset = this.offset, element?: string): InputError {
    const { file } = this;
    return new InputError(message, { ...this.locate(offset), ...(element && { element }), ...(file && { file }) });
  }

  expected(what: string, element?: string): InputError {
    const found = this.atEnd ? "the text ends" : `found "${(this.peek(WORD) || this.text[this.offset]).slice(0, 60)}"`;
    return this.error(`Expected ${what}, but ${found}.`, this.offset, element);
  }
}

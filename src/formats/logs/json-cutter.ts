import { InputError } from "../../core/errors.js";
import { checkLength, checkValues, DEEPEST_NESTING, tooDeep } from "./limits.js";
import type { Section } from "./sections.js";

const [LINE_END, QUOTE, COMMA, COLON, BACKSLASH] = [10, 34, 44, 58, 92];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
const SPACE = 32;
/** What numbers, true, false and null are written with. */
const LITERAL = /[-+.\dEtrufalsen]/;
/** Longer strings are not keys that anyone asks for. */
const LONGEST_KEY = 100;
/** OTLP spends up to four levels of JSON on one level of a value. */
const DEEPEST = DEEPEST_NESTING * 4;

export interface JsonVisitor {
  /** Whether to cut out an object that is the value of this key, or an item of the list that is. */
  wants(key: string): boolean;
  /** The text of a wanted object, not yet checked to be JSON. */
  take(key: string, text: string, line: number): void;
  /** An object under this key, which was not wanted, has ended. */
  leave(key: string): void;
  /** Text that cannot be read because of `error`. A long stretch comes in parts, with the same error. */
  lose(text: string, error: InputError): void;
}

/**
 * Cuts objects out of JSON documents too large to parse whole, and tells their lines. It follows only strings and
 * brackets and leaves the rest to `JSON.parse`.
 */
export class JsonCutter implements Section {
  private readonly brackets: number[] = [];
  /** For each open bracket outside a wanted object, the key that it stands under. */
  private readonly keys: string[] = [];
  private lastString = "";
  private inOuterList = false;
  private inString = false;
  private escaped = false;
  private wanted?: { readonly key: string; readonly line: number; readonly depth: number; text: string };
  private error?: InputError;
  /** The line of the last mark that was read outside strings. */
  private markLine: number;
  /** Set when the rest of the line is no JSON, but a document may begin on the next. */
  private skippingLine = false;

  constructor(
    private readonly visitor: JsonVisitor,
    private line: number,
  ) {
    this.markLine = line;
  }

  write(text: string): void {
    if (this.error) return this.visitor.lose(text, this.error);
    let from = 0;
    for (let at = 0; at < text.length; at++) {
      if (this.inString) {
        at = this.passString(text, at);
        if (at === text.length) break;
        if (text.charCodeAt(at) === QUOTE) continue;
        if (!this.wanted) return this.fail("a string is not closed", text.slice(at));
      }
      const code = text.charCodeAt(at);
      if (code === LINE_END) {
        this.line++;
        this.skippingLine = false;
      }
      if (code <= SPACE || this.skippingLine) continue;
      this.markLine = this.line;
      if (code === QUOTE && this.brackets.length > 0) {
        this.inString = true;
        this.lastString = "";
      } else if (code === OPEN_OBJECT || code === OPEN_LIST) {
        if (this.open(code)) from = at;
      } else if (this.brackets.length === 0) {
        if (code !== COMMA && code !== CLOSE_LIST) this.skipLine(text.slice(at, at + 20));
      } else if (code === CLOSE_OBJECT || code === CLOSE_LIST) {
        // A closing bracket's code is two more than that of its opener.
        if (this.brackets.pop() !== code - 2) return this.fail(`"${text[at]}" closes nothing`, text.slice(from));
        this.close(code, text, from, at + 1);
        if (!this.wanted) from = at + 1;
      } else if (!this.wanted && code !== COMMA && code !== COLON && !LITERAL.test(text[at])) {
        return this.fail(`"${text[at]}" is not expected here`, text.slice(at));
      }
    }
    if (this.wanted) checkLength("The object", (this.wanted.text += text.slice(from)), this.wanted.line);
  }

  end(): void {
    if (!this.error && this.brackets.length > 0) this.fail("the document is cut off", "");
  }

  /** The index of the quote or the line end at which the string ends; the text's length if it goes on. */
  private passString(text: string, from: number): number {
    let at = this.escaped ? from + 1 : from;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE || code === LINE_END) break;
      if (code === BACKSLASH) at++;
    }
    this.escaped = at > text.length;
    this.inString = at >= text.length;
    if (!this.wanted && this.lastString.length < LONGEST_KEY) this.lastString += text.slice(from, at);
    return Math.min(at, text.length);
  }

  /** Says whether a wanted object begins. A list around whole documents is passed over. */
  private open(bracket: number): boolean {
    const { brackets, keys, line } = this;
    const depth = brackets.length;
    if (depth === 0 && bracket === OPEN_LIST && !this.inOuterList) {
      this.inOuterList = true;
      return false;
    }
    if (brackets.push(bracket) > DEEPEST) throw tooDeep(line);
    if (this.wanted) return false;
    const key = depth === 0 ? "" : brackets[depth - 1] === OPEN_LIST ? keys[depth - 1] : this.lastString;
    if (bracket === OPEN_OBJECT && this.visitor.wants(key)) this.wanted = { key, line, depth, text: "" };
    else keys.push(key);
    return this.wanted !== undefined;
  }

  private close(bracket: number, text: string, from: number, to: number): void {
    const { wanted } = this;
    if (!wanted) {
      const key = this.keys.pop()!;
      if (bracket === CLOSE_OBJECT) this.visitor.leave(key);
    } else if (wanted.depth === this.brackets.length) {
      this.wanted = undefined;
      const whole = wanted.text + text.slice(from, to);
      checkValues("The object", whole, wanted.line);
      this.visitor.take(wanted.key, whole, wanted.line);
    }
  }

  private skipLine(start: string): void {
    this.skippingLine = true;
    const message = `This is not valid JSON: a document cannot begin with ${JSON.stringify(start.split("\n")[0])}.`;
    this.visitor.lose("", new InputError(message, { line: this.line }));
  }

  private fail(reason: string, rest: string): void {
    this.error = new InputError(`This is not valid JSON: ${reason}.`, { line: this.markLine });
    this.visitor.lose((this.wanted?.text ?? "") + rest, this.error);
  }
}

import { SaxesParser, type SaxesTagPlain } from "saxes";
import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { grouped } from "../../core/wording.js";
import { detached } from "../detached.js";
import { countLineEnds, piecesOf, withPlainLineEnds } from "../pieces.js";
import type { XmlElement } from "./element.js";
import { VERBATIM } from "./root.js";

export const MAX_XML_DEPTH = 500;
/** Elements held at one time. Those that `take` has taken do not count. */
export const MAX_XML_ELEMENTS = 5_000_000;
/** Characters in a start tag, and between two tags. Comments do not count. */
export const MAX_TAG_LENGTH = 4_000_000;
export const MAX_TEXT_LENGTH = 32_000_000;
const LONGEST_OPENER = "<![CDATA[".length;

export interface XmlHooks {
  /** Sees each element at its start tag, before it has children or text. */
  readonly open?: (element: XmlElement) => void;
  /** Sees all character data, also the white space that `text` leaves out, with the element that it stands in. */
  readonly text?: (element: XmlElement, text: string) => void;
  /** Sees each element when it is complete. Returning true leaves it out of its parent, so a file can be streamed. */
  readonly take?: (element: XmlElement) => boolean;
}

interface OpenElement extends XmlElement {
  readonly parent: OpenElement | undefined;
  children: XmlElement[];
  text: string;
  readonly heldBefore: number;
}

const NO_CHILDREN: XmlElement[] = [];

/**
 * Builds elements from text that arrives in pieces. It expands no entities but XML's own five and fetches nothing.
 * Comments never reach saxes: tools write `--` in them, which XML forbids, and skipping them is much faster.
 */
export class XmlReader {
  private readonly parser = new SaxesParser();
  private current: OpenElement | undefined;
  private root: XmlElement | undefined;
  private closed: XmlElement | undefined;
  private depth = 0;
  private tagLine = 1;
  private tagColumn = 1;
  private started = false;
  /** What ends the comment, instruction or CDATA section that the text has reached. */
  private closer: string | undefined;
  /** The end of the last piece, which may be half an opener or closer. */
  private rest = "";
  /** About how many characters the tag or text in hand has so far, and may have. */
  private stretch = 0;
  private longest = MAX_TEXT_LENGTH;
  /** How many elements are in memory. */
  held = 0;

  /** `firstLine` is the line of the file on which the text begins, if it is only a part of one. */
  constructor(
    private readonly hooks: XmlHooks = {},
    firstLine = 1,
  ) {
    const { parser } = this;
    parser.line = firstLine;
    const addText = (text: string): void => {
      if (this.current) hooks.text?.(this.current, text);
      if (this.current && (this.current.text !== "" || text.trim() !== "")) this.current.text += text;
    };
    parser.on("opentagstart", (tag) => {
      this.stretch = 0;
      this.longest = MAX_TAG_LENGTH;
      // The parser has read one character past the name. If that was a line end, the column is lost.
      this.tagLine = parser.column === 0 ? parser.line - 1 : parser.line;
      this.tagColumn = Math.max(1, parser.column - tag.name.length - 1);
    });
    parser.on("opentag", (tag) => this.openElement(tag));
    parser.on("closetag", () => this.closeElement());
    parser.on("text", addText);
    parser.on("cdata", addText);
    parser.on("error", ({ message }) => this.refuse(message.replace(/^\d+:\d+: |\.$/g, "")));
  }

  write(piece: string): void {
    const text = this.rest + piece;
    const opener = /<(?:!--|\?|!\[CDATA\[)/g;
    let from = 0;
    for (;;) {
      if (this.closer === undefined) {
        opener.lastIndex = from;
        const match = opener.exec(text);
        if (!match) break;
        this.pass(text.slice(from, opener.lastIndex));
        from = opener.lastIndex;
        this.closer = VERBATIM.get(match[0]);
      } else {
        const end = text.indexOf(this.closer, from);
        if (end < 0) break;
        this.pass(text.slice(from, end));
        this.parser.write(this.closer);
        from = end + this.closer.length;
        this.closer = undefined;
      }
    }
    const kept = Math.max(from, this.undecidedFrom(text));
    this.pass(text.slice(from, kept));
    this.rest = text.slice(kept);
  }

  /** Where the end of the text may be the start of an opener, a closer or a line end. */
  private undecidedFrom(text: string): number {
    const tail = text.slice(1 - LONGEST_OPENER);
    return text.length - /(?:\r|\r?[-\]?]{1,2}|<(?:![-[A-Z]*)?)?$/.exec(tail)![0].length;
  }

  /** Ends the document and returns its root. */
  close(): XmlElement {
    this.pass(this.rest);
    if (this.current) {
      const { name, line } = this.current;
      throw this.errorHere(`The file is cut off: it ends inside the <${name}> that opens in line ${line}.`);
    }
    this.parser.close();
    return this.root!;
  }

  /** Hands text to the parser, or only counts its lines if it is a comment's or stands before the declaration. */
  private pass(text: string): void {
    const { parser } = this;
    const skipped = this.closer === "-->" ? text : this.started ? "" : /^\s*/.exec(text)![0];
    if (skipped !== "") this.skip(skipped);
    if (skipped.length === text.length) return;
    this.started = true;
    this.stretch += text.length;
    // The parser reads a string of its own faster than a part of a larger one.
    parser.write(detached(text.slice(skipped.length)));
    if (this.stretch > this.longest) {
      const what = this.longest === MAX_TAG_LENGTH ? "This tag" : "A text after this tag";
      const message = `${what} is longer than the limit of ${grouped(this.longest)} characters.`;
      throw this.errorHere(message, this.current, { line: this.tagLine, column: this.tagColumn });
    }
  }

  private skip(text: string): void {
    const { parser } = this;
    const lines = withPlainLineEnds(text);
    const lastEnd = lines.lastIndexOf("\n");
    parser.line += countLineEnds(lines);
    parser.column = lastEnd < 0 ? parser.column + lines.length : lines.length - lastEnd - 1;
  }

  private openElement({ name, attributes }: SaxesTagPlain): void {
    if (++this.depth > MAX_XML_DEPTH) throw this.errorHere(`Elements are nested more than ${MAX_XML_DEPTH} deep.`);
    if (this.held >= MAX_XML_ELEMENTS) throw this.errorHere(`There are over ${grouped(MAX_XML_ELEMENTS)} elements.`);
    this.stretch = 0;
    this.longest = MAX_TEXT_LENGTH;
    const colon = name.indexOf(":");
    this.current = {
      name: colon < 0 ? name : name.slice(colon + 1),
      prefix: colon < 0 ? "" : name.slice(0, colon),
      attributes,
      parent: this.current,
      children: NO_CHILDREN,
      text: "",
      line: this.tagLine,
      column: this.tagColumn,
      heldBefore: this.held++,
    };
    this.hooks.open?.(this.current);
  }

  private closeElement(): void {
    const element = this.current!;
    const { parent } = element;
    this.stretch = 0;
    this.closed = element;
    this.current = parent;
    this.depth--;
    if (!parent) this.root = element;
    if (this.hooks.take?.(element)) this.held = element.heldBefore;
    else if (parent?.children === NO_CHILDREN) parent.children = [element];
    else parent?.children.push(element);
  }

  private refuse(reason: string): never {
    if (reason === "undefined entity") {
      throw this.errorHere("The XML uses an entity other than &lt; &gt; &amp; &quot; and &apos;. None is expanded.");
    }
    if (reason === "unexpected close tag" && this.closed) {
      const { name, line } = this.closed;
      throw this.errorHere(`The XML is not well-formed: the <${name}> of line ${line} is not closed.`, this.closed);
    }
    throw this.errorHere(`The XML is not well-formed: ${reason}.`);
  }

  private errorHere(
    message: string,
    element: XmlElement | undefined = this.current,
    { line, column }: { line: number; column: number } = this.parser,
  ): InputError {
    return new InputError(message, {
      line,
      column: Math.max(1, column),
      ...(element && { element: element.attributes.id ?? element.name }),
    });
  }
}

/** The root of a whole document, which may come in pieces, read within the budget. */
export async function readXml(text: string | Iterable<string>, budget: Budget, hooks?: XmlHooks): Promise<XmlElement> {
  const reader = new XmlReader(hooks);
  let pieces = 0;
  for (const piece of typeof text === "string" ? piecesOf(text) : text) {
    if (pieces++ > 0 && budget.check()) await budget.breathe();
    reader.write(piece);
  }
  return reader.close();
}

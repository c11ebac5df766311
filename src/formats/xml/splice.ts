import type { XmlElement } from "./element.js";
import { XmlReader } from "./reader.js";

/** Offsets in the text. An empty-element tag has no content, so its `close` is its `end`. */
interface Span {
  readonly start: number;
  /** Past the start tag. */
  readonly content: number;
  /** At the end tag. */
  close: number;
  end: number;
}

const MARKUP =
  /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>|<\?[^]*?\?>|<![^>[]*(?:\[[^]*?\]\s*)?>|<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>/g;

/** Changes parts of an XML text, and leaves every other character as it is. Changes must not overlap. */
export class XmlSplicer {
  /** In the file's order. */
  readonly elements: XmlElement[] = [];
  private readonly spans = new Map<XmlElement, Span>();
  private readonly changes: { from: number; to: number; text: string }[] = [];

  constructor(private readonly text: string) {
    const reader = new XmlReader({ open: (element) => this.elements.push(element) });
    reader.write(text);
    reader.close();
    const open: Span[] = [];
    for (const { 0: tag, index: start } of text.matchAll(MARKUP)) {
      const end = start + tag.length;
      if (tag[1] === "/") Object.assign(open.pop()!, { close: start, end });
      else if (tag[1] !== "!" && tag[1] !== "?") {
        const span = { start, content: end, close: end, end };
        this.spans.set(this.elements[this.spans.size], span);
        if (!tag.endsWith("/>")) open.push(span);
      }
    }
  }

  /** Gives the element another name, and sets or removes attributes. The values must be escaped. */
  retag(element: XmlElement, name: string, attributes: Readonly<Record<string, string | undefined>>): void {
    const { start, content, close, end } = this.spans.get(element)!;
    const tag = this.text
      .slice(start, content)
      .replace(/^<[^\s/>]+/, () => `<${qualified(element, name)}`)
      .replace(/(\s+)([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g, (whole, space: string, key: string) => {
        if (!Object.hasOwn(attributes, key)) return whole;
        return attributes[key] === undefined ? "" : `${space}${key}="${attributes[key]}"`;
      });
    this.changes.push({ from: start, to: content, text: tag });
    if (close < end && name !== element.name)
      this.changes.push({ from: close, to: end, text: `</${qualified(element, name)}>` });
  }

  /** Puts markup in the element's place. Without any, its line goes too. */
  replace(element: XmlElement, markup = ""): void {
    const { start, end } = this.spans.get(element)!;
    this.changes.push({ from: markup ? start : start - this.leadOf(element).length, to: end, text: markup });
  }

  /** Adds siblings after the element, each on a line that is indented like its own. */
  follow(element: XmlElement, ...markups: string[]): void {
    const { end } = this.spans.get(element)!;
    this.changes.push({ from: end, to: end, text: markups.map((markup) => this.leadOf(element) + markup).join("") });
  }

  toString(): string {
    let result = "";
    let at = 0;
    for (const { from, to, text } of this.changes.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
      result += this.text.slice(at, from) + text;
      at = to;
    }
    return result + this.text.slice(at);
  }

  private leadOf(element: XmlElement): string {
    const { start } = this.spans.get(element)!;
    return /(?:\r?\n)?[ \t]*$/.exec(this.text.slice(Math.max(0, start - 200), start))![0];
  }
}

/** A name with the element's prefix. */
export function qualified({ prefix }: XmlElement, name: string): string {
  return prefix === "" ? name : `${prefix}:${name}`;
}

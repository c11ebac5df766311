import { grouped } from "../../core/wording.js";
import { escapeXml } from "../../formats/xml/escape.js";

/** A bundled script or style sheet. A page holds each one once, and only if one of its parts needs it. */
export interface Asset {
  readonly kind: "script" | "style";
  readonly code: string;
  /** The file beside the pages of a folder that holds it for all of them. */
  readonly file?: string;
}

/** Markup that is safe to put in a page, with the assets that it needs. */
export class Html {
  /** Only for markup that holds no unescaped text of a user. */
  constructor(
    readonly text: string,
    readonly assets: ReadonlySet<Asset> = new Set(),
  ) {}

  needing(...assets: readonly Asset[]): Html {
    return new Html(this.text, new Set([...this.assets, ...assets]));
  }
}

/** Strings and numbers are escaped, lists are joined, and `false` and `undefined` leave nothing. */
export type Content = Html | string | number | false | undefined | readonly Content[];

/** A template for HTML and SVG whose values stay text, in content and in attributes within double quotes. */
export function markup(parts: TemplateStringsArray, ...values: readonly Content[]): Html {
  const assets = new Set<Asset>();
  const textOf = (content: Content): string => {
    if (content === false || content === undefined) return "";
    if (typeof content === "number") return String(content);
    if (typeof content === "string") return escapeXml(content);
    if (!(content instanceof Html)) return content.map(textOf).join("");
    for (const asset of content.assets) assets.add(asset);
    return content.text;
  };
  return new Html(
    parts.reduce((text, part, index) => text + textOf(values[index - 1]) + part),
    assets,
  );
}

/** ` name="value"` for each value that is defined. The names must be ours. */
export function attributes(values: Readonly<Record<string, string | number | undefined>>): Html {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return markup`${given.map(([name, value]) => markup` ${name}="${value}"`)}`;
}

/** Data for a client script, which reads it from the parent element with `dataOf`. */
export function embedded(data: unknown): Html {
  return new Html(`<script type="application/json">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>`);
}

/** List items for the first `most`, and one that counts the rest; nothing for an empty list. */
export function abridged<Item>(
  items: readonly Item[],
  most: number,
  show: (item: Item, index: number) => Content,
): Content {
  if (items.length === 0) return undefined;
  const rest = items.length > most && markup`<li>… and ${grouped(items.length - most)} more, which --json lists.</li>`;
  return [items.slice(0, most).map((item, index) => markup`<li>${show(item, index)}</li>`), rest];
}

/** A sentence with its quoted names set off, so that right-to-left names do not reorder the rest. */
export function prose(sentence: string): Html {
  // A quote with text on both sides is part of a name.
  const parts = sentence.split(/(?<![^\s([])"((?:[^"]|"(?![\s.,;:!?)\]']|$))*)"/);
  return markup`${parts.map((part, index) => (index % 2 === 0 ? part : markup`"<bdi class="name">${part}</bdi>"`))}`;
}

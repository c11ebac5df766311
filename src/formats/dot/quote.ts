import { xmlCharacters } from "../xml/escape.js";

/** Graphviz cannot read a string of more than 16 KB, and no picture is helped by one. */
const LONGEST_TEXT = 1000;

/** A DOT string that shows exactly this text in a label. Graphviz would expand backslashes and entities. */
export function dotString(text: string): string {
  if (text.length <= LONGEST_TEXT && /^[\w .-]*$/.test(text)) return `"${text}"`;
  const shown = xmlCharacters(text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
  return `"${shown
    .replace(/[\\"]/g, "\\$&")
    .replaceAll("&", "&amp;")
    .replace(/\r\n?|\n/g, "\\n")}"`;
}

export type DotAttributes = Readonly<Record<string, string | number | undefined>>;

/** ` [key="value", …]`, without the undefined ones. */
export function dotAttributes(attributes: DotAttributes): string {
  let pairs = "";
  for (const key in attributes) {
    const value = attributes[key];
    if (value !== undefined) pairs += `${pairs && ", "}${key}=${typeof value === "number" ? value : dotString(value)}`;
  }
  return pairs && ` [${pairs}]`;
}

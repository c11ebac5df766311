/** Markup whose content is not XML, by how it opens and closes. */
export const VERBATIM = new Map([
  ["<!--", "-->"],
  ["<?", "?>"],
  ["<![CDATA[", "]]>"],
]);

/** The name of the root element without its prefix, or undefined if the text does not begin like XML. */
export function rootName(text: string): string | undefined {
  if (!/^\s*</.test(text)) return undefined;
  const markup = /<!--|<\?|<(?:[\w.-]{1,99}:)?([\p{L}_][^\s/<>]{0,99})/gu;
  for (let match = markup.exec(text); match; match = markup.exec(text)) {
    if (match[1]) return match[1];
    const end = text.indexOf(VERBATIM.get(match[0])!, markup.lastIndex);
    if (end < 0) break;
    markup.lastIndex = end;
  }
  return undefined;
}

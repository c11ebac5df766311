/** Text that stays text in XML content and attributes. What XML cannot hold at all becomes U+FFFD. */
export function escapeXml(text: string): string {
  return xmlCharacters(text).replace(
    /[<>&"\t\n\r]/g,
    (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`,
  );
}

export function xmlCharacters(text: string): string {
  return text.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
}

const ENTITIES: Record<string, string | undefined> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;" };

/** Text that stays text in XML content and attributes. What XML cannot hold at all becomes U+FFFD. */
export function escapeXml(text: string): string {
  if (!/[^ !#-%'-;=?-~]/.test(text)) return text;
  return xmlCharacters(text).replace(
    /[<>&"\t\n\r]/g,
    (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`,
  );
}

export function xmlCharacters(text: string): string {
  return text.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
}

/** The text as a name without a colon, such as an attribute of the type ID needs, in every edition of XML 1.0. */
export function xmlName(text: string): string {
  if (/^[A-Za-z_][\w.-]*$/.test(text)) return text;
  return text.replace(/[^\w.À-ÖØ-öø-ıΑ-ΡΣ-ώЁА-яёぁ-ゔァ-ヺ一-龥가-힣-]/g, "_").replace(/^(?=[\d.-]|$)/, "_");
}

const ENTITIES: Record<string, string | undefined> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;" };

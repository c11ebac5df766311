import { OPAQUE, type Copy, type Selection } from "../../process/bpel/tree.js";
import type { XmlElement } from "../xml/element.js";
import { escapeXml } from "../xml/escape.js";
import type { BpelDocuments } from "./documents.js";
import { checkPart, expressionIn, readXPath } from "./expressions.js";
import { nameAttribute, refusal } from "./names.js";
import type { Reading } from "./reading.js";

/** Apache ODE's `header` attribute names a SOAP header, which is kept as a part with this prefix. */
export const HEADER = "header ";

export function readCopy(reading: Reading, copy: XmlElement): Copy {
  const [from, to] = ["from", "to"].map((name) => {
    const element = reading.child(copy, name);
    if (!element && !reading.mayOmit) throw refusal(copy, `This <copy> has no <${name}>.`);
    return element ? readSelection(reading, element) : ({ kind: "opaque" } as const);
  });
  const isHeader = from.kind === "variable" && from.part?.startsWith(HEADER);
  const ignoreMissing = isHeader || reading.flag(copy, "ignoreMissingFromData");
  return {
    from,
    to,
    keepName: reading.flag(copy, "keepSrcElementName"),
    ignoreMissing,
    line: copy.line,
    column: copy.column,
  };
}

export function readSelection(reading: Reading, element: XmlElement): Selection {
  const { attributes, text } = element;
  if (reading.flag(element, "opaque") || Object.values(attributes).includes(OPAQUE)) return { kind: "opaque" };
  const variable = reading.named("variable", element, "variable");
  if (variable) {
    if (attributes.part) checkPart(reading, variable, attributes.part, element);
    const part = attributes.header === undefined ? attributes.part || undefined : HEADER + attributes.header;
    const query = expressionIn(reading, element, "query");
    return {
      kind: "variable",
      variable,
      part,
      query: query?.text ? query : undefined,
      property: nameAttribute(element, "property"),
    };
  }
  const partnerLink = reading.named("partnerLink", element, "partnerLink");
  if (partnerLink)
    return {
      kind: "partnerLink",
      variable: partnerLink,
      role: reading.oneOf(element, "endpointReference", ["partnerRole", "myRole"]),
    };
  const expression = expressionIn(reading, element, "expression");
  if (expression) return { kind: "expression", xpath: expression };
  // Beside an expression, an element is an extension.
  const hasElement = text.trim() === "" && element.children.some(({ name }) => name !== "documentation");
  const isBare = element.name === "from" && (reading.documents.dialect === "1.1" || hasElement);
  const literal = reading.child(element, "literal") ?? (isBare ? element : undefined);
  if (!literal) return { kind: "expression", xpath: readXPath(reading, text, element) };
  const [content] = literal.children;
  const { texts } = reading.documents;
  return content
    ? { kind: "literal", isXml: true, content: xmlOf(content, texts, true) }
    : { kind: "literal", isXml: false, content: texts.get(literal)?.[0] ?? literal.text };
}

/** The element as text that can stand alone, with the namespaces in its scope. */
function xmlOf(element: XmlElement, texts: BpelDocuments["texts"], isRoot = false): string {
  const attributes = new Map(Object.entries(element.attributes));
  for (let outer = isRoot ? element.parent : undefined; outer; outer = outer.parent) {
    for (const [name, value] of Object.entries(outer.attributes)) {
      if (/^xmlns(:|$)/.test(name) && !attributes.has(name)) attributes.set(name, value);
    }
  }
  const tag = element.prefix ? `${element.prefix}:${element.name}` : element.name;
  const written = [...attributes].map(([name, value]) => ` ${name}="${escapeXml(value!)}"`).join("");
  const isIndented = element.children.length > 0 && element.text === "";
  const textBefore = (index: number): string => (isIndented ? "" : escapeXml(texts.get(element)?.[index] ?? ""));
  const content = element.children.map((inner, index) => textBefore(index) + xmlOf(inner, texts));
  return `<${tag}${written}>${content.join("")}${textBefore(content.length)}</${tag}>`;
}

import { OPAQUE, type Copy, type Selection } from "../../process/bpel/tree.js";
import type { XmlElement } from "../xml/element.js";
import { escapeXml } from "../xml/escape.js";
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
    return { kind: "partnerLink", variable: partnerLink, role: attributes.endpointReference ?? "partnerRole" };
  const expression = expressionIn(reading, element, "expression");
  if (expression) return { kind: "expression", xpath: expression };
  const isBare =
    element.name === "from" &&
    (reading.documents.dialect === "1.1" || element.children.some(({ name }) => name !== "documentation"));
  const literal = reading.child(element, "literal") ?? (isBare ? element : undefined);
  if (!literal) return { kind: "expression", xpath: readXPath(reading, text, element) };
  const [content] = literal.children;
  return content
    ? { kind: "literal", isXml: true, content: xmlOf(content, true) }
    : { kind: "literal", isXml: false, content: literal.text };
}

/** The element as text that can stand alone, with the namespaces in its scope. */
function xmlOf(element: XmlElement, isRoot = false): string {
  const attributes = new Map(Object.entries(element.attributes));
  for (let outer = isRoot ? element.parent : undefined; outer; outer = outer.parent) {
    for (const [name, value] of Object.entries(outer.attributes)) {
      if (/^xmlns(:|$)/.test(name) && !attributes.has(name)) attributes.set(name, value);
    }
  }
  const tag = element.prefix ? `${element.prefix}:${element.name}` : element.name;
  const written = [...attributes].map(([name, value]) => ` ${name}="${escapeXml(value!)}"`).join("");
  return `<${tag}${written}>${escapeXml(element.text)}${element.children.map((inner) => xmlOf(inner)).join("")}</${tag}>`;
}

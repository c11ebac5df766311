import type { Definitions } from "../../formats/bpel/definitions.js";
import { localName, nameAttribute, namespaceIn, qname, XSD, type QName } from "../../formats/bpel/names.js";
import { child, type XmlElement } from "../../formats/xml/element.js";
import type { Typing } from "./values.js";

/** A type: the name of a built-in one, the element that defines it, or undefined if anything goes. */
export type SchemaType = string | XmlElement | undefined;

export const NUMERIC = /^(decimal|float|double|\w*[iI]nteger|(unsigned)?(long|int|short|byte))$/i;

/** Derivations and groups are followed this deep, which ends any loop among them. */
export const DEEPEST = 50;

/** Looks things up in the schemas of a process. */
export class Schemas {
  constructor(readonly definitions: Definitions) {}

  typeOf({ element, type }: Typing): SchemaType {
    return element === undefined ? this.named(type) : this.declared(this.definitions.elements.get(element)?.source);
  }

  named(name: QName | undefined): SchemaType {
    if (name === undefined || name === qname(XSD, "anyType")) return undefined;
    return namespaceIn(name) === XSD ? localName(name) : this.definitions.types.get(name)?.source;
  }

  /** The type of an `<element>` or `<attribute>`. */
  declared(declaration: XmlElement | undefined): SchemaType {
    if (!declaration) return undefined;
    const table = declaration.name === "element" ? this.definitions.elements : this.definitions.attributes;
    const reference = nameAttribute(declaration, "ref");
    let source = reference === undefined ? declaration : table.get(reference)?.source;
    // An element without a type has that of the head of its substitution group.
    for (let depth = 0; source && depth < DEEPEST; depth++) {
      const own = child(source, "complexType") ?? child(source, "simpleType");
      if (own || source.attributes.type) return own ?? this.named(nameAttribute(source, "type"));
      source = table.get(nameAttribute(source, "substitutionGroup") ?? "")?.source;
    }
    return undefined;
  }

  /** The name that an `<element>` or `<attribute>` declares or refers to. */
  nameOf(declaration: XmlElement): QName {
    let schema = declaration;
    while (schema.name !== "schema" && schema.parent) schema = schema.parent;
    const form = declaration.attributes.form ?? schema.attributes[`${declaration.name}FormDefault`];
    const namespace = form === "qualified" ? (schema.attributes.targetNamespace ?? "") : "";
    return nameAttribute(declaration, "ref") ?? qname(namespace, declaration.attributes.name ?? "");
  }

  /** The `<restriction>` or `<extension>` by which a type is derived, and its base. */
  derivation(type: XmlElement): { step?: XmlElement; base?: SchemaType } {
    const content = child(type, "simpleContent") ?? child(type, "complexContent") ?? type;
    const step = child(content, "restriction") ?? child(content, "extension");
    return { step, base: step && (this.named(nameAttribute(step, "base")) ?? child(step, "simpleType")) };
  }

  /** The built-in type behind a type whose content is text; undefined for any other. */
  builtIn(type: SchemaType): string | undefined {
    let at = type;
    for (let depth = 0; typeof at === "object" && depth < DEEPEST; depth++) {
      if (child(at, "list") ?? child(at, "union")) return "string";
      at = this.derivation(at).base;
    }
    return typeof at === "string" ? at : undefined;
  }

  /** The elements that hold a complex type's content model and attributes, those of its bases first. */
  contents(type: SchemaType): XmlElement[] {
    const holders: XmlElement[] = [];
    for (let at = type; typeof at === "object" && holders.length < DEEPEST;) {
      const { step, base } = this.derivation(at);
      holders.unshift(step ?? at);
      at = step?.name === "extension" ? base : undefined;
    }
    return holders;
  }

  /** The declarations of a type's child elements or attributes, in order. */
  members(type: SchemaType, kind: "element" | "attribute"): XmlElement[] {
    const found = new Set<XmlElement>();
    const seen = new Set<XmlElement>();
    const visit = (holder: XmlElement | undefined): void => {
      if (!holder || seen.has(holder)) return;
      seen.add(holder);
      for (const inner of holder.children) {
        if (inner.name === kind) found.add(inner);
        else if (/^(sequence|choice|all)$/.test(inner.name)) visit(inner);
        else if (/^(group|attributeGroup)$/.test(inner.name)) visit(this.group(inner));
      }
    };
    this.contents(type).forEach(visit);
    return [...found];
  }

  group(reference: XmlElement): XmlElement | undefined {
    const table = reference.name === "group" ? this.definitions.groups : this.definitions.attributeGroups;
    return table.get(nameAttribute(reference, "ref") ?? "")?.source;
  }

  /** Whether an element may stand where `head` is asked for. */
  substitutes(name: QName, head: QName): boolean {
    let at: QName | undefined = name;
    for (let depth = 0; at !== undefined && at !== head && depth < DEEPEST; depth++) {
      const source: XmlElement | undefined = this.definitions.elements.get(at)?.source;
      at = source && nameAttribute(source, "substitutionGroup");
    }
    return at === head;
  }

  /** Text as the number or Boolean that its type makes it, if it is one. */
  scalar(text: string, type: SchemaType): string | number | boolean {
    const builtIn = this.builtIn(type) ?? "";
    const trimmed = text.trim();
    if (builtIn === "boolean" && /^(true|false|0|1)$/.test(trimmed)) return trimmed === "true" || trimmed === "1";
    const isNumber = NUMERIC.test(builtIn) && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(trimmed);
    return isNumber && Math.abs(Number(trimmed)) <= Number.MAX_SAFE_INTEGER ? Number(trimmed) : text;
  }
}

import { Document, parseXmlDocument, serializeToWellFormedString, type Attr, type Element, type Node } from "slimdom";
import { cached } from "../../core/arrays.js";
import { OutOfBudget } from "../../core/budget.js";
import { grouped } from "../../core/wording.js";
import { localName, namespaceIn, qname, type QName } from "../../formats/bpel/names.js";
import { MAX_XML_DEPTH } from "../../formats/xml/reader.js";
import type { DataType, Declaration } from "../../process/bpel/tree.js";
import { raised } from "./fault.js";

/** A value: the element of each part that has one. What is not a message has the one part "". */
export type Parts = Map<string, Element>;

export type Typing = Pick<DataType, "element" | "type">;

export const [ELEMENT, ATTRIBUTE, DOCUMENT] = [1, 2, 9];
export const XML = "http://www.w3.org/XML/1998/namespace";
export const XMLNS = "http://www.w3.org/2000/xmlns/";
export const XSI = "http://www.w3.org/2001/XMLSchema-instance";

/** Characters of one value, and of the parsed values that are remembered. */
const LONGEST_VALUE = 10_000_000;
const MOST_CACHED = 2_000_000;
const parsed = new Map<string, Element>();
let cachedLength = 0;

/** Equal values have equal texts. */
export function encode(parts: Parts): string {
  const names = [...parts.keys()].sort();
  const text = JSON.stringify(names.map((name) => [name, xmlOf(parts.get(name)!)]));
  if (text.length <= LONGEST_VALUE) return text;
  throw new OutOfBudget("bound", `A value has grown to over ${grouped(LONGEST_VALUE)} characters.`);
}

/** A parser would take a carriage return for a line end. */
function xmlOf(element: Element): string {
  const xml = serializeToWellFormedString(element).replaceAll("\r", "&#13;");
  if (isTooDeep(xml)) throw new OutOfBudget("bound", `A value is nested more than ${MAX_XML_DEPTH} deep.`);
  return xml;
}

/** The DOM copies and writes elements by recursion. */
export function isTooDeep(xml: string): boolean {
  if (xml.length < 3 * MAX_XML_DEPTH) return false;
  let depth = 0;
  for (const [tag] of xml.matchAll(/<[^!?]|\/>/g))
    if ((depth += tag.includes("/") ? -1 : 1) > MAX_XML_DEPTH) return true;
  return false;
}

/** The elements are shared, and must not be changed. */
export function decode(text: string | undefined): Parts {
  if (cachedLength > MOST_CACHED) {
    parsed.clear();
    cachedLength = 0;
  }
  const parse = (xml: string): Element => {
    cachedLength += xml.length;
    return elementOf(xml);
  };
  const entries = JSON.parse(text ?? "[]") as [string, string][];
  return new Map(entries.map(([name, xml]) => [name, cached(parsed, xml, () => parse(xml))]));
}

export function elementOf(xml: string): Element {
  return parseXmlDocument(xml).documentElement!;
}

/** A copy that is the root of its own document. */
export function standalone(element: Element): Element {
  const document = new Document();
  return document.appendChild(document.importNode(element, true));
}

export function newElement(name: QName): Element {
  const document = new Document();
  return document.appendChild(document.createElementNS(namespaceIn(name) || null, localName(name)));
}

export function nameOf(node: Element | Attr): QName {
  return qname(node.namespaceURI ?? "", node.localName);
}

/** What the DOM has against a name or a text, if that is the error. It has no class of its own for these. */
export function domComplaint(error: unknown): string | undefined {
  const message = error instanceof Error ? error.message : "";
  const [, complaint, parsed] = /^(?:Invalid\w+|Namespace)Error: (.*)|^(.*)\nAt line \d+/.exec(message) ?? [];
  return (complaint ?? parsed)?.replace(/\.?$/, ".");
}

/** Without the declarations of namespaces. */
export function ownAttributes(element: Element): Attr[] {
  return element.attributes.filter(({ namespaceURI }) => namespaceURI !== XMLNS);
}

/** Whether an attribute of XML Schema's type `boolean` says so. */
export function isTrue(value: string | null | undefined): boolean {
  return /^\s*(true|1)\s*$/.test(value ?? "");
}

export function isNil(element: Element): boolean {
  return isTrue(element.getAttributeNS(XSI, "nil"));
}

export function textOf(node: Node): string {
  return (node.nodeType === DOCUMENT ? (node as Document).documentElement! : node).textContent ?? "";
}

export function typingOf(type: DataType, part: string): Typing {
  return part === "" ? type : (type.parts?.find(({ name }) => name === part) ?? {});
}

/** An empty value for a part. One that has a type and no element is held in an element of its own name. */
export function emptyPart(type: DataType, part: string): Element {
  return newElement(typingOf(type, part).element ?? qname("", /^[\p{L}_][\p{L}\d_.-]*$/u.test(part) ? part : "value"));
}

/** The variables as one step sees them. Its changes count only if it completes, which makes an `assign` atomic. */
export class Store {
  private readonly opened = new Map<Declaration, Parts>();
  private readonly changed = new Set<Declaration>();
  private readonly owned = new Set<Element>();

  constructor(private readonly valueOf: (declaration: Declaration) => string | undefined) {}

  parts(declaration: Declaration): Parts {
    return cached(this.opened, declaration, () => decode(this.valueOf(declaration)));
  }

  /** All parts, if all have a value. */
  whole(declaration: Declaration): Parts {
    const parts = this.parts(declaration);
    const isComplete = declaration.type.parts?.every(({ name }) => parts.has(name)) ?? parts.size > 0;
    if (!isComplete) throw raised("uninitializedVariable");
    return parts;
  }

  read(declaration: Declaration, part: string): Element {
    const element = this.parts(declaration).get(part);
    if (!element) throw raised("uninitializedVariable");
    return element;
  }

  /** The element of a part, to be changed in place. */
  open(declaration: Declaration, part: string): Element {
    const known = this.parts(declaration).get(part);
    if (known && this.owned.has(known)) return known;
    const element = known ? standalone(known) : emptyPart(declaration.type, part);
    this.owned.add(element);
    this.setPart(declaration, part, element);
    return element;
  }

  setPart(declaration: Declaration, part: string, element: Element): void {
    this.changed.add(declaration);
    this.parts(declaration).set(part, element);
  }

  set(declaration: Declaration, parts: Parts): void {
    this.changed.add(declaration);
    this.opened.set(declaration, new Map(parts));
    this.owned.clear();
  }

  changes(): [Declaration, string][] {
    return [...this.changed].map((declaration) => {
      const parts = [...this.parts(declaration)].map(
        ([name, element]) => [name, element.ownerDocument!.documentElement!] as const,
      );
      return [declaration, encode(new Map(parts))];
    });
  }
}

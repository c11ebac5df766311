import type { Element } from "slimdom";
import { cached } from "../../core/arrays.js";
import { didYouMean } from "../../core/errors.js";
import { isRecord } from "../../core/records.js";
import type { Value } from "../../core/trace.js";
import { listed, quoted } from "../../core/wording.js";
import { HEADER } from "../../formats/bpel/copies.js";
import { localName, namespaceIn, qname } from "../../formats/bpel/names.js";
import { xmlCharacters } from "../../formats/xml/escape.js";
import { MAX_XML_DEPTH } from "../../formats/xml/reader.js";
import type { DataType } from "../../process/bpel/tree.js";
import { replaceContent } from "./copying.js";
import type { Schemas, SchemaType } from "./schema.js";
import {
  elementOf,
  emptyPart,
  isTooDeep,
  nameOf,
  ownAttributes,
  standalone,
  textOf,
  typingOf,
  type Parts,
} from "./values.js";

/** A scenario's value does not fit its message. */
export class Misfit extends Error {}

/** A message as JSON: the value of its only part, or an object of its parts. */
export function jsonOf(schemas: Schemas, parts: Parts, type: DataType): Value {
  const own = [...parts].filter(([name]) => !name.startsWith(HEADER));
  const values = own.map(
    ([name, element]) => [name, elementJson(schemas, element, schemas.typeOf(typingOf(type, name)))] as const,
  );
  return values.length === 1 && (type.parts?.length ?? 1) === 1 ? values[0][1] : Object.fromEntries(values);
}

function elementJson(schemas: Schemas, element: Element, type: SchemaType): Value {
  const attributes = ownAttributes(element);
  const text = element.childElementCount === 0 ? schemas.scalar(textOf(element), type) : undefined;
  if (text !== undefined && attributes.length === 0) return text;
  const members = new Map(schemas.members(type, "element").map((member) => [schemas.nameOf(member), member]));
  const fields = new Map<string, Value[]>(attributes.map(({ localName: name, value }) => [`@${name}`, [value]]));
  for (const inner of element.children) {
    cached(fields, inner.localName, () => []).push(
      elementJson(schemas, inner, schemas.declared(members.get(nameOf(inner)))),
    );
  }
  if (text !== undefined && text !== "") fields.set("#text", [text]);
  return Object.fromEntries([...fields].map(([name, values]) => [name, values.length === 1 ? values[0] : values]));
}

/** The message that a scenario gives as JSON or as XML text. Parts that it leaves out are empty. Throws `Misfit`. */
export function messageOf(schemas: Schemas, value: Value | undefined, type: DataType): Parts {
  const names = type.parts?.map(({ name }) => name);
  const parts: Parts = new Map(names?.map((name) => [name, emptyPart(type, name)]));
  const put = (name: string, content: Value | Element): void => {
    const part = emptyPart(type, name);
    if (isElement(content)) replaceContent(part, content);
    else fill(schemas, part, content, schemas.typeOf(typingOf(type, name)));
    parts.set(name, part);
  };
  const only = (given?: string): string => {
    if (names === undefined || names.length === 1) return names?.[0] ?? "";
    if (names.length === 0) throw new Misfit("is given, but the message has no parts.");
    const [unknown] = isRecord<Value>(value) ? Object.keys(value).filter((key) => !names.includes(key)) : [given];
    const complaint = unknown === undefined ? "must be an object" : `has "${unknown}"`;
    throw new Misfit(
      `${complaint}; the parts of the message are ${listed(names.map(quoted))}.${didYouMean(unknown ?? "", names)}`,
    );
  };
  if (value === undefined) return names ? parts : parts.set("", emptyPart(type, ""));
  if (
    isRecord<Value>(value) &&
    (names ? Object.keys(value).every((key) => names.includes(key)) : type.message !== undefined)
  ) {
    for (const [name, content] of Object.entries(value)) put(name, content);
    return parts;
  }
  const root = xmlIn(value);
  const envelope = root?.localName === "Envelope" ? root.children : [];
  const body = envelope.find((each) => each.localName === "Body") ?? (root?.localName === "message" ? root : undefined);
  if (!body) put(only(), root ?? value);
  for (const header of envelope.find((each) => each.localName === "Header")?.children ?? []) {
    parts.set(HEADER + header.localName, standalone(header));
  }
  for (const given of body?.children ?? []) {
    const part = type.parts?.find(({ element }) => element === nameOf(given));
    const name =
      part?.name ?? (names === undefined || names.includes(given.localName) ? given.localName : only(given.localName));
    const inner = given.firstElementChild;
    put(name, !part && inner && nameOf(inner) === typingOf(type, name).element ? inner : given);
  }
  return parts;
}

function isElement(content: Value | Element): content is Element {
  return typeof (content as Element | null)?.cloneNode === "function";
}

function xmlIn(value: Value): Element | undefined {
  if (typeof value !== "string" || !/^\s*<[^]*>\s*$/.test(value)) return undefined;
  if (value.includes("<!DOCTYPE")) throw new Misfit("has a DOCTYPE, which a message must not.");
  if (isTooDeep(value)) throw new Misfit(`is nested more than ${MAX_XML_DEPTH} deep.`);
  try {
    return elementOf(value.trim());
  } catch (error) {
    throw new Misfit(`is not well-formed XML: ${(error as Error).message.split("\n")[0]}.`);
  }
}

function fill(schemas: Schemas, element: Element, value: Value, type: SchemaType): void {
  const xml = xmlIn(value);
  if (xml) return replaceContent(element, xml);
  if (Array.isArray(value)) throw new Misfit(`has a list where <${element.localName}> needs one value.`);
  if (!isRecord<Value>(value)) return void (element.textContent = xmlCharacters(String(value ?? "")));
  const members = schemas.members(type, "element");
  const names = members.map((member) => localName(schemas.nameOf(member)));
  for (const key of Object.keys(value).sort((a, b) => names.indexOf(a) - names.indexOf(b))) {
    const member = members[names.indexOf(key)];
    if (key !== "#text" && !/^@?[\p{L}_][\p{L}\d_.-]*$/u.test(key))
      throw new Misfit(`has "${key}", which is no XML name.`);
    if (key === "#text") element.append(xmlCharacters(String(value[key])));
    else if (key.startsWith("@")) element.setAttribute(key.slice(1), xmlCharacters(String(value[key])));
    else if (!member && members.length > 0)
      throw new Misfit(`has "${key}", which <${element.localName}> does not.${didYouMean(key, names)}`);
    else {
      const name = member ? schemas.nameOf(member) : qname("", key);
      for (const item of [value[key]].flat() as Value[]) {
        const inner = element.appendChild(
          element.ownerDocument!.createElementNS(namespaceIn(name) || null, localName(name)),
        );
        fill(schemas, inner, item, schemas.declared(member));
      }
    }
  }
}

/** Whether a value has all that a pattern has. Scalars are compared as text. */
export function matches(pattern: Value, value: Value | undefined): boolean {
  if (typeof pattern !== "object" || pattern === null)
    return typeof value !== "object" && String(pattern ?? "") === String(value).trim();
  if (Array.isArray(pattern)) {
    const items = [value].flat() as Value[];
    return pattern.length === items.length && pattern.every((item, index) => matches(item, items[index]));
  }
  return (
    isRecord<Value>(value) &&
    Object.entries(pattern).every(([key, item]) => Object.hasOwn(value, key) && matches(item, value[key]))
  );
}

import { InputError } from "../../core/errors.js";
import { namespaceOf, type XmlElement } from "../xml/element.js";

/** A qualified name as `{namespace}local`, so that equal names are equal strings. */
export type QName = string;

export const XSD = "http://www.w3.org/2001/XMLSchema";
export const WSDL = "http://schemas.xmlsoap.org/wsdl/";
export const BPEL_2 = "http://docs.oasis-open.org/wsbpel/2.0/process/executable";

export function qname(namespace: string, local: string): QName {
  return `{${namespace}}${local}`;
}

export function localName(name: QName): string {
  return name.slice(name.lastIndexOf("}") + 1);
}

export function namespaceIn(name: QName): string {
  return name.slice(1, name.lastIndexOf("}"));
}

/** What `prefix:local` means at this element; undefined if the prefix is not declared. */
export function resolveName(element: XmlElement, written: string): QName | undefined {
  const name = written.trim();
  const colon = name.indexOf(":");
  if (colon < 0) return qname(namespaceOf(element, "") ?? "", name);
  const namespace = namespaceOf(element, name.slice(0, colon));
  return namespace === undefined ? undefined : qname(namespace, name.slice(colon + 1));
}

/** The name that an attribute holds. An undeclared prefix stands for itself, so that such a name matches no definition. */
export function nameAttribute(element: XmlElement, attribute: string): QName | undefined {
  const written = element.attributes[attribute]?.trim();
  if (!written) return undefined;
  return resolveName(element, written) ?? qname(...(written.split(":") as [string, string]));
}

/** An error at this element, which it names by its `name` or else its tag. */
export function refusal(element: XmlElement, message: string, file?: string): InputError {
  const { line, column } = element;
  return new InputError(message, {
    line,
    column,
    element: element.attributes.name ?? element.name,
    ...(file !== undefined && { file }),
  });
}

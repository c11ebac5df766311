import { InputError } from "../../core/errors.js";
import { qname, type QName } from "../../process/bpel/qname.js";
import { namespaceOf, type XmlElement } from "../xml/element.js";

export * from "../../process/bpel/qname.js";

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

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

import { InputError } from "../../core/errors.js";

export interface XmlElement {
  /** Without its prefix. */
  readonly name: string;
  /** "" if it has none. */
  readonly prefix: string;
  /** By their names as written, prefix included. */
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly parent: XmlElement | undefined;
  readonly children: readonly XmlElement[];
  /** The character data directly inside, untrimmed. White space that only separates tags is left out. */
  readonly text: string;
  /** Where its start tag begins. */
  readonly line: number;
  readonly column: number;
}

export function child(element: XmlElement | undefined, name: string): XmlElement | undefined {
  if (!element) return undefined;
  // An iterator costs more than the search until the function is optimised, and a small file is read before that.
  const parts = element.children;
  for (let index = 0; index < parts.length; index++) if (parts[index].name === name) return parts[index];
  return undefined;
}

export function children(element: XmlElement | undefined, name: string): XmlElement[] {
  return element?.children.filter((candidate) => candidate.name === name) ?? [];
}

/** The namespace that a prefix, by default the element's own, stands for at this element. */
export function namespaceOf(element: XmlElement, prefix = element.prefix): string | undefined {
  const declaration = prefix === "" ? "xmlns" : `xmlns:${prefix}`;
  for (let scope: XmlElement | undefined = element; scope; scope = scope.parent) {
    if (scope.attributes[declaration] !== undefined) return scope.attributes[declaration];
  }
  return undefined;
}

/** An error at this element, which it names by the nearest id. */
export function errorAt(element: XmlElement, message: string): InputError {
  let owner: XmlElement | undefined = element;
  while (owner && !owner.attributes.id) owner = owner.parent;
  const { line, column } = element;
  return new InputError(message, { line, column, element: owner?.attributes.id ?? element.name });
}

export function requiredAttribute(element: XmlElement, name: string): string {
  const value = element.attributes[name];
  if (!value) throw errorAt(element, `This <${element.name}> has no "${name}" attribute.`);
  return value;
}

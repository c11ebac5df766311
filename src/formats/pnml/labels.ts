import type { Origin, Point } from "../../core/origin.js";
import { child, errorAt, type XmlElement } from "../xml/element.js";

/** What a label says, be it in `<text>`, `<value>`, an attribute or bare; undefined if it is empty. */
export function labelText(label: XmlElement | undefined): string | undefined {
  if (!label) return undefined;
  return (
    child(label, "text")?.text.trim() ||
    child(label, "value")?.text.trim() ||
    (label.attributes.value ?? label.attributes.tokens ?? label.attributes.text)?.trim() ||
    label.text.trim() ||
    undefined
  );
}

/** A label of a node, which some tools write as an attribute. */
export function labelOf(element: XmlElement, name: string): string | undefined {
  const label = element.children.length === 0 ? undefined : child(element, name);
  return (label && labelText(label)) ?? (element.attributes[name]?.trim() || undefined);
}

export function pointOf(x: string | undefined, y: string | undefined): Point | undefined {
  if (x === undefined || y === undefined) return undefined;
  const point = { x: Number(x), y: Number(y) };
  return Number.isFinite(point.x + point.y) ? point : undefined;
}

export type Editable<T> = { -readonly [Key in keyof T]: T[Key] };

export function originOf(element: XmlElement, id: string): Editable<Origin> {
  const { line, column, attributes } = element;
  const name = labelOf(element, "name");
  const drawn = child(child(element, "graphics"), "position")?.attributes;
  const position = drawn ? pointOf(drawn.x, drawn.y) : pointOf(attributes.positionX, attributes.positionY);
  // A field that is added later takes five times the room of one in a literal.
  if (name === undefined) return position ? { id, line, column, position } : { id, line, column };
  return position ? { id, line, column, name, position } : { id, line, column, name };
}

/** Refuses a feature that changes what a net does and that no net here can stand for. */
export function unsupported(element: XmlElement, feature: string): Error {
  return errorAt(element, `This net has ${feature}, which whynet does not support.`);
}

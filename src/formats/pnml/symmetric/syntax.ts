import { didYouMean, type InputError } from "../../../core/errors.js";
import { counted, grouped } from "../../../core/wording.js";
import { child, errorAt, requiredAttribute, type XmlElement } from "../../xml/element.js";
import { labelText, unsupported } from "../labels.js";

/** The sort or term in a label, or undefined if the label is absent or says nothing. */
export function structureOf(owner: XmlElement | undefined, name: string): XmlElement | undefined {
  const label = child(owner, name);
  const structure = child(label, "structure");
  if (structure?.children.length) return operandsOf(structure, 1)[0];
  // The type of net "pt-hlpng" has its one sort without a <structure>.
  if (name === "type" && child(label, "dot")) return child(label, "dot");
  const text = labelText(label);
  if (text === undefined || (name === "condition" && text.toLowerCase() === "true")) return undefined;
  throw unsupported(label!, `a coloured <${name}> that is only text, without a <structure>`);
}

/** What an element holds, out of its `<subterm>` wrappers. There must be from `least` to `most`. */
export function operandsOf(element: XmlElement, least: number, most = least): XmlElement[] {
  const operands = element.children.flatMap((part) => (part.name === "subterm" ? part.children : part));
  if (operands.length >= least && operands.length <= most) return operands;
  const wanted = `${most > least ? "at least " : ""}${counted(least, "operand")}`;
  throw errorAt(element, `<${element.name}> takes ${wanted}, but has ${operands.length}.`);
}

export function integerIn(element: XmlElement, attribute: string): number {
  const text = requiredAttribute(element, attribute).trim();
  // The ends of ranges stay small enough for their differences to be exact.
  const most = element.name === "numberconstant" ? Number.MAX_SAFE_INTEGER : 10 ** 15 - 1;
  if (/^[+-]?\d+$/.test(text) && Math.abs(Number(text)) <= most) return Number(text);
  const fault = `is "${text.slice(0, 40)}", which is not a whole number up to ${grouped(most)}`;
  throw errorAt(element, `The ${attribute} of this <${element.name}> ${fault}.`);
}

export function unknownElement(element: XmlElement, kind: "sort" | "operator", known: Iterable<string>): InputError {
  const { name } = element;
  return errorAt(
    element,
    `This net has the ${kind} <${name}>, which whynet does not support.${didYouMean(name, known)}`,
  );
}

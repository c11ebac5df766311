import { didYouMean, type InputError } from "../../../core/errors.js";
import { counted } from "../../../core/wording.js";
import { child, errorAt, requiredAttribute, type XmlElement } from "../../xml/element.js";
import { labelText, unsupported } from "../labels.js";

/** The sort or term in a label, or undefined if the label is absent or says nothing. */
export function structureOf(owner: XmlElement | undefined, name: string): XmlElement | undefined {
  const label = child(owner, name);
  const structure = child(label, "structure");
  if (structure?.children.length) return operandsOf(structure, 1)[0];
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
  if (/^[+-]?\d{1,15}$/.test(text)) return Number(text);
  const fault = `is "${text.slice(0, 40)}", which is not a whole number of up to 15 digits`;
  throw errorAt(element, `The ${attribute} of this <${element.name}> ${fault}.`);
}

export function unknownElement(element: XmlElement, kind: "sort" | "operator", known: Iterable<string>): InputError {
  const { name } = element;
  return errorAt(
    element,
    `This net has the ${kind} <${name}>, which whynet does not support.${didYouMean(name, known)}`,
  );
}

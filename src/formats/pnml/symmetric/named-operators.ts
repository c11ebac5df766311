import { grouped } from "../../../core/wording.js";
import { child, children, errorAt, requiredAttribute, type XmlElement } from "../../xml/element.js";
import { MAX_XML_DEPTH } from "../../xml/reader.js";
import type { Declarations } from "./declarations.js";
import { operandsOf } from "./syntax.js";

/** An operator may use another twice, so a short text can stand for a huge term. */
const MAX_ADDED_PARTS = 100_000;

/** What a parameter stands for: a term, with the arguments that hold where it was written. */
type Arguments = ReadonlyMap<string, { readonly term: XmlElement; readonly outer: Arguments }>;

const NO_ARGUMENTS: Arguments = new Map();

/** The term with each use of a `<namedoperator>` replaced by its definition. */
export function writtenOut(term: XmlElement, declarations: Declarations): XmlElement {
  let added = 0;
  const expand = (element: XmlElement, given: Arguments, depth: number): XmlElement => {
    if (depth > MAX_XML_DEPTH) throw errorAt(term, "An operator in this term is nested too deeply, or uses itself.");
    if (given !== NO_ARGUMENTS && ++added > MAX_ADDED_PARTS) {
      throw errorAt(term, `With its operators written out, this term has over ${grouped(MAX_ADDED_PARTS)} parts.`);
    }
    const argument = element.name === "variable" && given.get(requiredAttribute(element, "refvariable"));
    if (argument) {
      // The argument counts too, though it may have been written outside every operator.
      return expand(argument.term, argument.outer === NO_ARGUMENTS ? new Map() : argument.outer, depth + 1);
    }
    const operator = element.name === "useroperator" ? declarations.namedOperator(element) : undefined;
    if (operator) {
      const parameters = children(child(operator, "parameter"), "variabledecl");
      const terms = operandsOf(element, parameters.length);
      const inner = parameters.map(
        (one, at) => [requiredAttribute(one, "id"), { term: terms[at], outer: given }] as const,
      );
      const definition = child(operator, "def");
      if (!definition) throw errorAt(operator, "This <namedoperator> has no <def>.");
      return expand(operandsOf(definition, 1)[0], new Map(inner), depth + 1);
    }
    const parts = element.children.map((part) => expand(part, given, depth + 1));
    return parts.every((part, at) => part === element.children[at]) ? element : { ...element, children: parts };
  };
  return declarations.hasNamedOperators ? expand(term, NO_ARGUMENTS, 0) : term;
}

import { partsOf, type XPathSyntax } from "../../process/bpel/xpath.js";
import type { XmlElement } from "../xml/element.js";
import { refusal } from "./names.js";
import { parse } from "./xpath.generated.js";

const MAX_BRACKETS = 100;
const MAX_DEPTH = 1000;

/** The static rules and the reader both ask for each expression. */
const known = new WeakMap<XmlElement, { readonly text: string; readonly syntax: XPathSyntax | undefined }>();

/** The syntax tree of an expression at this element; undefined if it is not XPath 1.0. */
export function parseXPath(text: string, at: XmlElement): XPathSyntax | undefined {
  if (known.get(at)?.text !== text) known.set(at, { text, syntax: parsed(text, at) });
  return known.get(at)!.syntax;
}

function parsed(text: string, at: XmlElement): XPathSyntax | undefined {
  const tooDeep = (): never => {
    throw refusal(at, `The expression has over ${MAX_BRACKETS} levels of brackets, or ${MAX_DEPTH} of operators.`);
  };
  let brackets = 0;
  for (const [token] of text.matchAll(/"[^"]*"|'[^']*'|[()[\]]/g)) {
    if (token.length === 1 && (brackets += "([".includes(token) ? 1 : -1) > MAX_BRACKETS) tooDeep();
  }
  let syntax: XPathSyntax;
  try {
    syntax = parse(text) as XPathSyntax;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    if (error instanceof RangeError) tooDeep();
    throw error;
  }
  for (let level = [syntax], depth = 0; level.length > 0; level = level.flatMap(partsOf))
    if (++depth > MAX_DEPTH) tooDeep();
  return syntax;
}

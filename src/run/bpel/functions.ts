import type { Element, Node, ProcessingInstruction } from "slimdom";
import { asNumber, asString, type Focus, type XPathValue } from "../../process/bpel/xpath.js";
import { AXES } from "./axes.js";
import { raised } from "./fault.js";
import { textOf, XML } from "./values.js";

type Value = XPathValue<Node>;
type Named = Partial<Pick<Element, "nodeName" | "localName" | "namespaceURI"> & Pick<ProcessingInstruction, "target">>;

interface CoreFunction {
  readonly least: number;
  readonly most: number;
  apply(args: readonly Value[], focus: () => Focus<Node>): Value;
}

const NODES = { text: textOf };

export const stringOf = (value: Value): string => asString(value, NODES);
const numberOf = (value: Value): number => asNumber(value, NODES);

function nodesOf(value: Value): readonly Node[] {
  if (typeof value !== "object") throw raised("subLanguageExecutionFault");
  return value;
}

function taking(count: number, apply: CoreFunction["apply"]): CoreFunction {
  return { least: count, most: count, apply };
}

/** Without an argument, it takes the context node. */
function onContext(apply: (value: Value) => Value): CoreFunction {
  return { least: 0, most: 1, apply: ([value], focus) => apply(value ?? [focus().node]) };
}

function onTexts(count: number, apply: (...texts: string[]) => Value): CoreFunction {
  return taking(count, (args) => apply(...args.map(stringOf)));
}

function naming(nameOf: (node: Named) => string | null | undefined): CoreFunction {
  return onContext((value) => nameOf((nodesOf(value)[0] ?? {}) as Named) ?? "");
}

/** Positions count characters from 1, not UTF-16's units. */
function substring([text, start, length]: readonly Value[]): string {
  const first = Math.round(numberOf(start));
  const end = length === undefined ? Infinity : first + Math.round(numberOf(length));
  return first < end && end > 1 ? [...stringOf(text)].slice(Math.max(0, first - 1), end - 1).join("") : "";
}

function translate(text: string, old: string, fresh: string): string {
  const replacements = [...fresh];
  const table = new Map([...old].map((character, index) => [character, replacements[index] ?? ""] as const).reverse());
  return text.replace(/[^]/gu, (character) => table.get(character) ?? character);
}

function isInLanguage(node: Node, wanted: string): boolean {
  const stated = AXES.get("ancestor-or-self")!(node).map((each) =>
    (each as Partial<Element>).getAttributeNS?.(XML, "lang"),
  );
  const language = stated.find((each) => typeof each === "string");
  return language !== undefined && `${language}-`.toLowerCase().startsWith(`${wanted}-`.toLowerCase());
}

/**
 * XPath 1.0's functions, but for those that `evaluate` has. Later versions convert their arguments by other rules,
 * and take a hundred times as long through the library.
 */
const FUNCTIONS = new Map<string, CoreFunction>(
  Object.entries({
    last: taking(0, (_, focus) => focus().size),
    position: taking(0, (_, focus) => focus().position),
    count: taking(1, ([nodes]) => nodesOf(nodes).length),
    sum: taking(1, ([nodes]) => nodesOf(nodes).reduce((sum, node) => sum + numberOf([node]), 0)),
    // Only a DTD declares ids, and values have none.
    id: taking(1, () => []),
    name: naming((node) => (node.localName ? node.nodeName : node.target)),
    "local-name": naming((node) => node.localName ?? node.target),
    "namespace-uri": naming((node) => node.namespaceURI),
    lang: taking(1, ([wanted], focus) => isInLanguage(focus().node, stringOf(wanted))),
    string: onContext(stringOf),
    number: onContext(numberOf),
    "string-length": onContext((value) => stringOf(value).replace(/[\u{10000}-\u{10FFFF}]/gu, "_").length),
    "normalize-space": onContext((value) => (stringOf(value).match(/[^ \t\r\n]+/g) ?? []).join(" ")),
    "starts-with": onTexts(2, (text, part) => text.startsWith(part)),
    contains: onTexts(2, (text, part) => text.includes(part)),
    "substring-before": onTexts(2, (text, part) => text.slice(0, Math.max(0, text.indexOf(part)))),
    "substring-after": onTexts(2, (text, part) =>
      text.includes(part) ? text.slice(text.indexOf(part) + part.length) : "",
    ),
    substring: { least: 2, most: 3, apply: substring },
    translate: onTexts(3, translate),
    floor: taking(1, ([value]) => Math.floor(numberOf(value))),
    ceiling: taking(1, ([value]) => Math.ceil(numberOf(value))),
    round: taking(1, ([value]) => Math.round(numberOf(value))),
  }),
);

/** The result of a call, or undefined if XPath 1.0 has no such function for so many arguments. */
export function callCore(name: string, args: readonly Value[], focus: Focus<Node> | undefined): Value | undefined {
  const known = FUNCTIONS.get(name);
  if (!known || args.length < known.least || args.length > known.most) return undefined;
  return known.apply(args, () => {
    if (!focus) throw raised("subLanguageExecutionFault");
    return focus;
  });
}

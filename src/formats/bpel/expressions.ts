import { didYouMean } from "../../core/errors.js";
import { OPAQUE, type Condition, type Declaration, type Link, type XPath } from "../../process/bpel/tree.js";
import { constantOf, partsOf, type XPathSyntax } from "../../process/bpel/xpath.js";
import { binary, type Expression } from "../../process/expression.js";
import { namespaceOf, type XmlElement } from "../xml/element.js";
import { xpathVersion } from "./languages.js";
import { refusal } from "./names.js";
import type { Reading } from "./reading.js";
import { parseXPath } from "./xpath-syntax.js";

/** A join condition that is not built of `and`, `or` and `not` is tabulated, for so many links. */
const MOST_TABULATED_LINKS = 10;
const STRING_OR_VARIABLE =
  /getVariable(?:Data|Property)\s*\(\s*["']([^"']*)|"[^"]*"|'[^']*'|\$([^\s$.,;:=!<>+*/|()[\]{}'"]+)/g;

/** An expression that is a child element in WS-BPEL 2.0 and an attribute in BPEL4WS 1.1. */
export function expressionIn(reading: Reading, owner: XmlElement, name: string): XPath | undefined {
  const element = reading.child(owner, name);
  const text = element?.text ?? owner.attributes[name];
  return text === undefined ? undefined : readXPath(reading, text, element ?? owner);
}

export function requiredExpression(reading: Reading, owner: XmlElement, name: string): XPath {
  const xpath = expressionIn(reading, owner, name);
  if (!xpath && !reading.mayOmit) throw refusal(owner, `This <${owner.name}> has no <${name}>.`);
  return xpath ?? { ...plainXPath("", owner), opaque: true };
}

export function asCondition(xpath: XPath): Condition {
  const { text, line, column } = xpath;
  const args = [...xpath.variables.keys()].map((name) => ({ kind: "variable", name }) as const);
  return { kind: "foreign", text, args, line, column, xpath };
}

/** An expression that uses no variables, such as the query of a property alias. */
export function plainXPath(written: string, at: XmlElement): XPath {
  const text = written.trim();
  const { line, column } = at;
  const declared = (prefix: string): string | undefined => namespaceOf(at, prefix);
  return {
    text,
    line,
    column,
    syntax: parseXPath(text, at),
    opaque: false,
    modern: false,
    variables: new Map(),
    namespaceOf: declared,
  };
}

export function readXPath(reading: Reading, written: string, at: XmlElement): XPath {
  const plain = plainXPath(written, at);
  const { text } = plain;
  if (reading.flag(at, "opaque") || text === OPAQUE) return { ...plain, syntax: undefined, opaque: true };
  const modern = isModern(reading, at);
  const variables = new Map<string, Declaration>();
  if (plain.syntax === undefined) {
    for (const [, quoted, referenced] of text.matchAll(STRING_OR_VARIABLE)) {
      const variable = reading.names.find("variable", quoted ?? referenced ?? "");
      if (variable) variables.set(variable.name, variable);
    }
    if (!modern) reading.notes.add(`The expression in line ${at.line} is not XPath 1.0.`);
    return { ...plain, modern, variables };
  }
  const parts = [plain.syntax];
  for (const part of parts) {
    // A variable with a prefix is an engine's own.
    if (part.kind === "variable" && part.name.includes(":")) continue;
    const name =
      part.kind === "variable" ? part.name.split(".")[0] : quotedArgument(part, /:getVariable(Data|Property)$/);
    if (name !== undefined) variables.set(name, reading.lookUp("variable", name, at));
    if (part.kind === "variable" && part.name !== name)
      checkPart(reading, variables.get(name!)!, part.name.slice(name!.length + 1), at);
    for (const inner of partsOf(part)) parts.push(inner);
  }
  return { ...plain, modern, variables };
}

export function checkPart(
  reading: Reading,
  { name, type: { parts } }: Declaration,
  part: string,
  at: XmlElement,
): void {
  const known = parts?.map((each) => each.name);
  if (known && !known.includes(part))
    reading.mismatch(at, `The message in "${name}" has no part "${part}".${didYouMean(part, known)}`);
}

/** The join condition over these links, by default "one of them is true". */
export function readJoin(reading: Reading, owner: XmlElement, targets: readonly Link[]): Expression {
  const names = targets.map(({ name }) => name);
  const element = reading.child(owner, "joinCondition");
  const text = element?.text ?? owner.attributes.joinCondition;
  if (text === undefined) return anyOf(names);
  const at = element ?? owner;
  if (reading.flag(at, "opaque")) return asCondition(readXPath(reading, text, at));
  const linkOf = (part: XPathSyntax): string | undefined => {
    const name = part.kind === "variable" ? part.name : quotedArgument(part, /:getLinkStatus$/);
    if (name === undefined || names.includes(name)) return name;
    throw refusal(
      at,
      `The join condition names "${name}", which is no link into this activity.${didYouMean(name, names)}`,
    );
  };
  const tabulate = (part: XPathSyntax, status: readonly boolean[]): Expression => {
    const value = constantOf(part, (inner) => status[names.indexOf(linkOf(inner)!)]);
    if (value !== undefined) return { kind: "literal", value: Boolean(value) };
    if (status.length === names.length || names.length > MOST_TABULATED_LINKS) {
      throw refusal(at, `This join condition is not supported; write it with "and", "or" and "not()".`);
    }
    const link = { kind: "variable", name: names[status.length] } as const;
    const [yes, no] = [tabulate(part, [...status, true]), tabulate(part, [...status, false])];
    return binary("or", binary("and", link, yes), binary("and", { kind: "unary", operator: "not", operand: link }, no));
  };
  const convert = (part: XPathSyntax): Expression => {
    const name = linkOf(part);
    if (name !== undefined) return { kind: "variable", name };
    if (part.kind === "operator" && (part.operator === "and" || part.operator === "or")) {
      return binary(part.operator, convert(part.args[0]), convert(part.args[1]));
    }
    if (part.kind !== "call" || part.name !== "not" || part.args.length !== 1) return tabulate(part, []);
    return { kind: "unary", operator: "not", operand: convert(part.args[0]) };
  };
  const syntax = parseXPath(text, at);
  if (!syntax) throw refusal(at, "The join condition is not XPath 1.0.");
  return convert(syntax);
}

function anyOf(names: readonly string[]): Expression {
  if (names.length === 1) return { kind: "variable", name: names[0] };
  return binary("or", anyOf(names.slice(0, names.length >> 1)), anyOf(names.slice(names.length >> 1)));
}

/** The first argument of a call of such a function, if it is a literal. */
function quotedArgument(part: XPathSyntax, name: RegExp): string | undefined {
  if (part.kind !== "call" || !name.test(`:${part.name}`) || part.args[0]?.kind !== "literal") return undefined;
  return String(part.args[0].value);
}

function isModern({ documents }: Reading, at: XmlElement): boolean {
  const attribute = at.name === "query" ? "queryLanguage" : "expressionLanguage";
  const language = at.attributes[attribute] ?? documents.process.attributes[attribute];
  const version = xpathVersion(language);
  if (version) return version === "modern";
  throw refusal(at, `The expression language "${language}" is not supported; XPath 1.0 and 2.0 are.`);
}

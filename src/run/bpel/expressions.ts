import type { Element, Node } from "slimdom";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import { errorIn } from "../../core/errors.js";
import type { Location } from "../../core/origin.js";
import type { PropertyAlias } from "../../formats/bpel/definitions.js";
import type { BpelDocuments } from "../../formats/bpel/documents.js";
import { plainXPath } from "../../formats/bpel/expressions.js";
import { localName, namespaceIn, qname, type QName } from "../../formats/bpel/names.js";
import { parseXPath } from "../../formats/bpel/xpath-syntax.js";
import { pathOf } from "../../formats/locations.js";
import type { DataType, Declaration, XPath } from "../../process/bpel/tree.js";
import { asBoolean, asNumber, asString, evaluate } from "../../process/bpel/xpath.js";
import type { Focus, LocationStep, XPathHost, XPathSyntax, XPathValue } from "../../process/bpel/xpath.js";
import { AXES, DocumentOrder, kindTest, REVERSE_AXES } from "./axes.js";
import { raised } from "./fault.js";
import { callCore } from "./functions.js";
import { evaluateModern } from "./library.js";
import type { Schemas } from "./schema.js";
import { ATTRIBUTE, ELEMENT, textOf, typingOf, XML, type Store } from "./values.js";

export type Result = XPathValue<Node>;

const TYPED_IN_XPATH_2 = /^(date|time|dateTime|duration|\w*[iI]nteger|(unsigned)?([lL]ong|[iI]nt|[sS]hort|[bB]yte))$/;
const CLOCK_OR_STRING = /"[^"]*"|'[^']*'|(?:fn:)?current-(dateTime|date|time)\(\s*\)/g;
const BPEL_FUNCTION = /\b(getVariableData|getVariableProperty|doXslTransform)\s*\(/;

const aliasQueries = new WeakMap<PropertyAlias, XPath>();

/** What the expressions of one step are evaluated against. */
export interface Setting {
  readonly documents: BpelDocuments;
  readonly schemas: Schemas;
  readonly store: Store;
  readonly budget: Budget;
  /** Milliseconds since 1970. */
  readonly now: number;
}

/** The one node that a query must select. */
export function onlyNode(result: Result): Node {
  if (typeof result !== "object" || result.length !== 1) throw raised("selectionFailure");
  return result[0];
}

/** Where a property lies in a value whose parts `partOf` gives. */
export function propertyOf(
  setting: Setting,
  property: QName,
  type: DataType,
  partOf: (part: string) => Element,
  at: Location,
): Result {
  const alias = setting.documents.definitions.aliases.find(
    ({ name, messageType, element, type: aliased }) =>
      name === property &&
      (type.message ? messageType === type.message : !messageType && element === type.element && aliased === type.type),
  );
  const typeName = localName(type.message ?? type.element ?? type.type ?? "this message");
  if (!alias) throw errorIn(at, `No property alias says where "${localName(property)}" lies in "${typeName}".`);
  const element = partOf(alias.part ?? "");
  if (!alias.query) return [element];
  if (!aliasQueries.has(alias)) aliasQueries.set(alias, plainXPath(alias.query.text, alias.query.source));
  return new Evaluation(setting, aliasQueries.get(alias)!).result(element);
}

/** One evaluation of an expression. */
export class Evaluation implements XPathHost<Node> {
  readonly text = textOf;
  private order: DocumentOrder | undefined;

  /** @param writes The variables that are to be changed through the nodes of the result. */
  constructor(
    private readonly setting: Setting,
    private readonly xpath: XPath,
    private readonly writes: readonly Declaration[] = [],
  ) {}

  result(context?: Node): Result {
    const { syntax, modern, opaque, text } = this.xpath;
    if (opaque) throw errorIn(this.xpath, "This expression is opaque, so the process cannot be run past it.");
    if (text === "") throw raised("subLanguageExecutionFault");
    const usesBpel = BPEL_FUNCTION.test(text);
    const isPlainPath = syntax?.kind === "variable" || (syntax?.kind === "path" && !/[[(]/.test(text));
    if (syntax && (!modern || usesBpel || isPlainPath))
      return evaluate(syntax, this, context && { node: context, position: 1, size: 1 });
    if (usesBpel && modern)
      throw errorIn(this.xpath, "BPEL's functions are supported only in the syntax of XPath 1.0.");
    const variables = new Map<string, unknown>();
    const casts = new Set<string>();
    for (const [, name] of text.matchAll(/"[^"]*"|'[^']*'|\$([\p{L}\d_.-]+)/gu)) {
      const value = name && this.xpath.variables.has(name.split(".")[0]) ? this.variable(name, false) : undefined;
      if (value === undefined) continue;
      variables.set(name, typeof value === "object" ? value[0] : value);
      const builtIn = modern && typeof value !== "object" ? this.builtInOf(name) : undefined;
      if (builtIn && TYPED_IN_XPATH_2.test(builtIn)) casts.add(`let $${name} := xs:${builtIn}($${name}) return `);
    }
    const now = `xs:dateTime("${new Date(this.setting.now).toISOString()}")`;
    const timed = text.replace(CLOCK_OR_STRING, (found, type?: string) => (type ? `xs:${type}(${now})` : found));
    return this.library(`${[...casts].join("")}(${timed}\n)`, context, Object.fromEntries(variables));
  }

  string(): string {
    return asString(this.result(), this);
  }

  number(): number {
    return asNumber(this.result(), this);
  }

  other(syntax: XPathSyntax, focus: Focus<Node> | undefined): Result {
    switch (syntax.kind) {
      case "variable":
        return this.variable(syntax.name, false);
      case "call":
        return this.call(
          syntax.name,
          syntax.args.map((arg) => evaluate(arg, this, focus)),
          focus,
        );
      case "filter":
        return this.filtered(this.nodes(syntax.from, focus), syntax.predicates);
      case "path":
        return this.path(syntax, focus);
      case "operator":
        return this.inOrder(syntax.args.flatMap((arg) => this.nodes(arg, focus)));
      default:
        return syntax.value;
    }
  }

  private nodes(syntax: XPathSyntax, focus: Focus<Node> | undefined): readonly Node[] {
    const result = syntax.kind === "variable" ? this.variable(syntax.name, true) : evaluate(syntax, this, focus);
    if (typeof result !== "object") throw raised("subLanguageExecutionFault");
    return result;
  }

  private path(
    { from, steps }: Extract<XPathSyntax, { kind: "path" }>,
    focus: Focus<Node> | undefined,
  ): readonly Node[] {
    // Before WS-BPEL 2.0, engines differed on whether a path begins at a part's element or above it.
    const isLoose = this.setting.documents.dialect !== "2.0";
    let start: readonly Node[];
    let rest = steps;
    if (typeof from === "string") {
      if (!focus) throw raised("subLanguageExecutionFault");
      start = [from === "root" ? (focus.node.ownerDocument ?? focus.node) : focus.node];
    } else if (from.kind === "variable" && this.xpath.variables.get(from.name)?.type.message) {
      start = this.variable(`${from.name}.${steps[0].test}`, true) as Node[];
      rest = steps.slice(1);
    } else start = this.nodes(from, focus);
    const found = this.walk(start, rest);
    if (found.length > 0 || !isLoose || start.length !== 1) return found;
    return this.walk([from === "root" ? focus!.node : (start[0].parentNode ?? start[0])], rest);
  }

  private walk(start: readonly Node[], steps: readonly LocationStep[]): readonly Node[] {
    return steps.reduce((nodes, { axis, test, predicates }) => {
      const along = AXES.get(axis);
      if (axis === "namespace") throw errorIn(this.xpath, "The namespace axis is not supported.");
      if (!along) throw raised("subLanguageExecutionFault");
      const passes = kindTest(test) ?? this.nameTest(test, axis === "attribute" ? ATTRIBUTE : ELEMENT);
      const found = new Set<Node>();
      for (const node of nodes) {
        this.setting.budget.check();
        for (const each of this.filtered(along(node).filter(passes), predicates)) found.add(each);
      }
      return nodes.length > 1 || REVERSE_AXES.test(axis) ? this.inOrder(found) : [...found];
    }, start);
  }

  private nameTest(test: string, nodeType: number): (node: Node) => boolean {
    const name = test === "*" ? undefined : this.nameIn(test);
    const [namespace, local] = name === undefined ? [undefined, "*"] : [namespaceIn(name), localName(name)];
    return (node) =>
      node.nodeType === nodeType &&
      (local === "*" || (node as Element).localName === local) &&
      (namespace === undefined || ((node as Element).namespaceURI ?? "") === namespace);
  }

  private inOrder(nodes: Iterable<Node>): readonly Node[] {
    return (this.order ??= new DocumentOrder()).sorted(nodes);
  }

  private filtered(nodes: readonly Node[], predicates: readonly XPathSyntax[]): readonly Node[] {
    return predicates.reduce(
      (left, predicate) =>
        left.filter((node, index) => {
          this.setting.budget.check();
          const value = evaluate(predicate, this, { node, position: index + 1, size: left.length });
          return typeof value === "number" ? value === index + 1 : asBoolean(value);
        }),
      nodes,
    );
  }

  /** A variable of a simple type is a string, number or Boolean, unless its node is needed. */
  private variable(name: string, asNode: boolean): Result {
    const [declaration, part] = this.reference(name);
    const element = this.part(declaration, part);
    const builtIn = asNode || this.writes.includes(declaration) ? undefined : this.builtInOf(name);
    return builtIn === undefined ? [element] : this.setting.schemas.scalar(textOf(element), builtIn);
  }

  /** The built-in type behind a variable or part of a simple type. */
  private builtInOf(name: string): string | undefined {
    const { schemas } = this.setting;
    const [declaration, part] = this.reference(name);
    const type = schemas.named(typingOf(declaration.type, part).type);
    return typeof type === "object" && type.name !== "simpleType" ? undefined : schemas.builtIn(type);
  }

  /** What `variable` or `variable.part` names. A message of one part stands for that part. */
  private reference(name: string): [Declaration, string] {
    const [own, ...rest] = name.split(".");
    const declaration = this.declaration(own);
    const { parts } = declaration.type;
    return [declaration, rest.join(".") || (parts?.length === 1 ? parts[0].name : "")];
  }

  private declaration(name: string): Declaration {
    const declaration = this.xpath.variables.get(name);
    if (!declaration)
      throw errorIn(
        this.xpath,
        `The variable "${name}" is not supported: no scope declares it, or its name is computed.`,
      );
    return declaration;
  }

  private part(declaration: Declaration, part: string): Element {
    const { store } = this.setting;
    return this.writes.includes(declaration) ? store.open(declaration, part) : store.read(declaration, part);
  }

  private call(name: string, args: Result[], focus: Focus<Node> | undefined): Result {
    const strings = (): string[] => args.map((arg) => asString(arg, this));
    switch (name.replace(/^.*:(?=getVariable|doXsl)/, "")) {
      case "getVariableData": {
        const [variable, part, query] = strings();
        if (!query) return this.variable(part ? `${variable}.${part}` : variable, Boolean(part));
        const syntax = parseXPath(query, this.setting.documents.process);
        const element = this.part(this.declaration(variable), part);
        return [onlyNode(new Evaluation(this.setting, { ...this.xpath, text: query, syntax }).result(element))];
      }
      case "getVariableProperty": {
        const [variable, property] = strings();
        const declaration = this.declaration(variable);
        const partOf = (part: string): Element => this.part(declaration, part);
        const value = propertyOf(this.setting, this.nameIn(property), declaration.type, partOf, this.xpath);
        if (typeof value !== "object" || this.writes.includes(declaration)) return value;
        const { schemas, documents } = this.setting;
        return schemas.scalar(
          textOf(onlyNode(value)),
          schemas.typeOf(documents.definitions.properties.get(this.nameIn(property)) ?? {}),
        );
      }
      case "doXslTransform": {
        const source = args[1];
        const { file, files } = this.setting.documents;
        if ("problem" in files.read(pathOf(strings()[0] ?? "", file))) throw raised("xsltStylesheetNotFound");
        if (typeof source !== "object" || source.length !== 1 || source[0].nodeType !== ELEMENT)
          throw raised("xsltInvalidSource");
        throw errorIn(this.xpath, "XSLT is not supported, so the process cannot be run past this doXslTransform.");
      }
      default:
        return callCore(name, args, focus) ?? this.callLater(name, args, focus);
    }
  }

  /** Engines offer the functions of later versions in XPath 1.0 too. */
  private callLater(name: string, args: readonly Result[], focus: Focus<Node> | undefined): Result {
    const list = args.map((arg, index) => `$a${index}${typeof arg === "object" ? "?*" : ""}`);
    const variables = Object.fromEntries(args.map((arg, index) => [`a${index}`, arg]));
    return this.library(`${name}(${list.join()})`, focus?.node, variables);
  }

  private library(text: string, context: Node | undefined, variables: Record<string, unknown>): Result {
    const { xpath, setting } = this;
    let items;
    try {
      items = evaluateModern(text, { context, variables, namespaceOf: xpath.namespaceOf }, setting.budget);
    } catch (error) {
      if (error instanceof OutOfBudget || error instanceof RangeError) throw error;
      if (xpath.modern && String(error).includes("XPST0003"))
        throw errorIn(xpath, "This expression is not XPath. What XQuery adds to it is not supported.");
      const unknown = /XPST0017: Function (?:Q\{.*?\})?(\S+)/.exec(String(error));
      throw unknown
        ? errorIn(xpath, `The function "${unknown[1]}" is not supported with these arguments.`)
        : raised("subLanguageExecutionFault");
    }
    if (items.every((item) => typeof item === "object")) return items;
    if (items.length > 1) throw raised("selectionFailure");
    return items[0] as Result;
  }

  private nameIn(written: string): QName {
    const colon = written.indexOf(":");
    const prefix = written.slice(0, colon);
    const namespace = colon < 0 ? "" : prefix === "xml" ? XML : this.xpath.namespaceOf(prefix);
    if (namespace === undefined) throw raised("subLanguageExecutionFault");
    return qname(namespace, written.slice(colon + 1));
  }
}

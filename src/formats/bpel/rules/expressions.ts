import { didYouMean } from "../../../core/errors.js";
import { isCount, MAX_UNSIGNED_INT } from "../../../process/bpel/tree.js";
import { asNumber, constantOf, partsOf, type XPathSyntax } from "../../../process/bpel/xpath.js";
import type { XmlElement } from "../../xml/element.js";
import { xpathVersion } from "../languages.js";
import { BPEL_2, localName, namespaceIn, resolveName } from "../names.js";
import { parseXPath } from "../xpath-syntax.js";
import { around, given, type Inspection, SCOPES } from "./inspection.js";
import { requireAlias, requireImported } from "./references.js";
import type { Resolver } from "./resolver.js";
import { startActivities } from "./starts.js";

const HOLDERS = `condition transitionCondition joinCondition for until repeatEvery startCounterValue finalCounterValue
  branches from to query`.split(/\s+/);
const VARIABLE_ATTRIBUTES = ["variable", "inputVariable", "outputVariable", "fromVariable", "toVariable", "variables"];
const QNAME = /^([\p{L}_][\p{L}\p{N}\p{M}_.-]*:)?[\p{L}_][\p{L}\p{N}\p{M}_.-]*$/u;
/** Functions, of XPath 2.0 or of engines, whose result differs from call to call. */
const CHANGING = /^(current-?(date|time|dateTime)|now|random.*|(generate-?|get)?[gu]uid)$/i;

type Call = Extract<XPathSyntax, { kind: "call" }>;

/** The rules on expressions and queries. Those in a later XPath than 1.0 are not judged. */
export function checkExpressions(inspection: Inspection, resolver: Resolver): void {
  new ExpressionCheck(inspection, resolver).run();
}

/** The expression and all inside it; with `isOutermost`, only what has no context node of its own. */
function allParts(syntax: XPathSyntax, isOutermost = false): XPathSyntax[] {
  const parts = [syntax];
  for (const part of parts) {
    if (isOutermost && "from" in part) {
      if (typeof part.from !== "string") parts.push(part.from);
    } else for (const inner of partsOf(part)) parts.push(inner);
  }
  return parts;
}

function stringOf(syntax: XPathSyntax | undefined): string | undefined {
  return syntax?.kind === "literal" && typeof syntax.value === "string" ? syntax.value : undefined;
}

/** The local name of the function, if the part calls one of BPEL's. */
function bpelFunction(part: XPathSyntax, at: XmlElement): string | undefined {
  const name = part.kind === "call" && part.name.includes(":") ? resolveName(at, part.name) : undefined;
  return name && namespaceIn(name) === BPEL_2 ? localName(name) : undefined;
}

class ExpressionCheck {
  private readonly syntaxes = new Map<XmlElement, XPathSyntax>();
  /** The variables that some `<onEvent>` declares. */
  private readonly eventVariables: ReadonlyMap<string, XmlElement>;
  private readonly startScopes = new Set<XmlElement>();

  constructor(
    private readonly inspection: Inspection,
    private readonly resolver: Resolver,
  ) {
    this.eventVariables = new Map(inspection.all("onEvent").flatMap((event) => resolver.implicitVariables(event)));
    for (const start of startActivities(inspection)) {
      for (let scope = around(start, SCOPES); scope; scope = around(scope, SCOPES)) this.startScopes.add(scope);
    }
  }

  run(): void {
    const { inspection } = this;
    for (const element of inspection.elements) {
      this.languages(element);
      for (const attribute of VARIABLE_ATTRIBUTES) {
        for (const name of given(element, attribute)?.split(/\s+/) ?? []) this.variable(name, element);
      }
    }
    for (const holder of inspection.all(...HOLDERS)) {
      const attribute = holder.name === "query" ? "queryLanguage" : "expressionLanguage";
      const syntax = this.parsed(
        holder.text,
        holder,
        given(holder, attribute) ?? given(inspection.documents.process, attribute),
      );
      if (!syntax) continue;
      this.syntaxes.set(holder, syntax);
      if (holder.name === "joinCondition") this.join(syntax, holder);
      else this.expression(syntax, holder);
    }
    for (const loop of inspection.all("forEach")) this.counters(loop);
    for (const { query, file } of inspection.definitions.aliases)
      if (query) this.aliasQuery(query.text, query.source, file);
  }

  private parsed(text: string, at: XmlElement, language: string | undefined): XPathSyntax | undefined {
    return xpathVersion(language) === "1.0" && text.trim() ? parseXPath(text.trim(), at) : undefined;
  }

  private languages(element: XmlElement, file?: string): void {
    for (const language of [given(element, "expressionLanguage"), given(element, "queryLanguage")]) {
      if (xpathVersion(language)) continue;
      this.inspection.report(4, element, `The language "${language}" is not supported; XPath 1.0 and 2.0 are.`, file);
    }
  }

  private variable(name: string, at: XmlElement): void {
    const event = this.eventVariables.get(name);
    if (!event || this.resolver.declaration("variable", name, at)) return;
    this.inspection.report(
      95,
      at,
      `"${name}" exists only in the scope of the event that declares it in line ${event.line}.`,
    );
  }

  private expression(syntax: XPathSyntax, at: XmlElement): void {
    const { inspection } = this;
    const outermost = at.name === "query" ? [] : allParts(syntax, true);
    if (outermost.some((part) => part.kind === "path" && typeof part.from === "string")) {
      const message = "An expression has no context node, so a path must begin with a variable, as in $order/item.";
      // A lone word is mostly a placeholder, which faults only if it is ever evaluated.
      if (QNAME.test(at.text.trim())) inspection.tolerate(27, at, message);
      else inspection.report(27, at, message);
    }
    if (at.name === "to" && !at.text.trim().startsWith("$"))
      inspection.report(33, at, "The expression in a <to> must begin with a variable.");
    const variable = around(at, ["variable"]);
    for (const part of allParts(syntax)) {
      if (part.kind === "variable") this.variable(part.name.split(".")[0], at);
      if (part.kind !== "call") continue;
      const name = bpelFunction(part, at);
      if (name === "getVariableProperty") this.propertyCall(part, at);
      if (name === "doXslTransform") this.transformCall(part, at);
      if (variable && this.startScopes.has(around(variable, SCOPES)!) && CHANGING.test(part.name.replace(/^.*:/, ""))) {
        inspection.report(
          26,
          at,
          `"${given(variable, "name")}" is set before the instance exists, so it cannot use ${part.name}(), whose result changes.`,
        );
      }
    }
  }

  private propertyCall({ args }: Call, at: XmlElement): void {
    const { inspection, resolver } = this;
    const [variable, written] = args.map(stringOf);
    if (args.length !== 2 || variable === undefined || written === undefined) {
      inspection.report(30, at, "getVariableProperty takes two strings in quotes.");
    }
    const property = written !== undefined && QNAME.test(written) ? resolveName(at, written) : undefined;
    if (!property) {
      if (args.length > 1)
        inspection.report(
          31,
          at,
          "The second argument of getVariableProperty must be a qualified name in quotes, with a declared prefix.",
        );
      return;
    }
    requireImported(inspection, at, "property", property);
    requireAlias(inspection, resolver, at, property, resolver.typing(resolver.declaration("variable", variable, at)));
  }

  private transformCall({ args }: Call, at: XmlElement): void {
    const { inspection } = this;
    if (stringOf(args[0]) === undefined)
      inspection.report(39, at, "doXslTransform takes its style sheet as a string in quotes.");
    if (args.length % 2 === 1)
      inspection.report(
        40,
        at,
        "After the style sheet and the source, doXslTransform takes names and values in pairs.",
      );
    if (args.some((name, index) => index >= 2 && index % 2 === 0 && !QNAME.test(stringOf(name) ?? ""))) {
      inspection.report(41, at, "doXslTransform takes the name of each parameter as a qualified name in quotes.");
    }
  }

  private join(syntax: XPathSyntax, at: XmlElement): void {
    const { inspection } = this;
    const links = new Set(inspection.children(at.parent, "target").map((target) => given(target, "linkName") ?? ""));
    for (const part of allParts(syntax)) {
      const name = bpelFunction(part, at);
      if (name) inspection.report(28, at, `A join condition cannot call ${name}.`);
      if (part.kind === "variable" && !links.has(part.name)) {
        const hint = inspection.wantsHints ? didYouMean(part.name, links) : "";
        inspection.report(
          73,
          at,
          `The join condition names "${part.name}", which is no link into this activity.${hint}`,
        );
      } else if (!isBoolean(part))
        inspection.tolerate(73, at, "A join condition is made of links and Boolean operators only.");
    }
  }

  private counters(loop: XmlElement): void {
    const { inspection } = this;
    const valueIn = (holder: XmlElement | undefined): number | undefined => {
      const value = constantOf(holder && this.syntaxes.get(holder));
      return value === undefined ? undefined : asNumber(value, { text: String });
    };
    const [first, last] = ["startCounterValue", "finalCounterValue"].map((name) => {
      const holder = inspection.child(loop, name);
      const value = valueIn(holder);
      if (value === undefined || isCount(value)) return value;
      inspection.tolerate(74, holder!, `The <${name}> is not a whole number from 0 to ${MAX_UNSIGNED_INT}.`);
      return undefined;
    });
    const branches = inspection.child(inspection.child(loop, "completionCondition"), "branches");
    const wanted = valueIn(branches);
    if (first === undefined || last === undefined || wanted === undefined) return;
    const rounds = Math.max(0, last - first + 1);
    if (wanted > rounds)
      inspection.tolerate(75, branches!, `The <forEach> waits for ${wanted} branches, but has ${rounds}.`);
  }

  private aliasQuery(text: string, at: XmlElement, file: string): void {
    this.languages(at, file);
    const syntax = this.parsed(text, at, given(at, "queryLanguage"));
    if (syntax && allParts(syntax).some((part) => part.kind === "variable" || bpelFunction(part, at))) {
      this.inspection.report(29, at, "The query of a property alias cannot use variables or BPEL's functions.", file);
    }
  }
}

function isBoolean(part: XPathSyntax): boolean {
  if (part.kind === "operator") return ["and", "or", "=", "!="].includes(part.operator);
  return part.kind === "call"
    ? ["not", "true", "false", "boolean"].includes(part.name)
    : part.kind === "variable" || part.kind === "literal";
}

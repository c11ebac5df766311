import type { Element } from "slimdom";
import { unique } from "../../core/arrays.js";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import { localName, nameAttribute, namespaceIn, qname, resolveName } from "../../formats/bpel/names.js";
import { child, children, type XmlElement } from "../../formats/xml/element.js";
import { evaluateModern, evaluateQuick } from "./library.js";
import { DEEPEST, NUMERIC, type Schemas, type SchemaType } from "./schema.js";
import { isNil, isTrue, nameOf, textOf, XSI } from "./values.js";

const UNCHECKED = /^(string|normalizedString|token|anySimpleType|QName|NOTATION|\w+S)$/;
const ESCAPE_CLASS_OR_ANCHOR = /\\.|\[(?:\\.|[^\]\\])*\]|[$^]/g;

/** Validates against XML Schema. Identity constraints and undeclared attributes are not looked at. */
export class Validator {
  constructor(
    readonly schemas: Schemas,
    readonly budget: Budget,
  ) {}

  isValid(element: Element, declared: SchemaType): boolean {
    const { schemas } = this;
    const stated = element.getAttributeNS(XSI, "type")?.split(":");
    const type = stated
      ? schemas.named(qname(element.lookupNamespaceURI(stated.at(-2) ?? null) ?? "", stated.at(-1)!))
      : declared;
    if (type === undefined) return true;
    if (!schemas.members(type, "attribute").every((attribute) => this.hasAttribute(element, attribute))) return false;
    if (isNil(element)) return element.childElementCount === 0 && textOf(element) === "";
    if (schemas.builtIn(type) !== undefined)
      return element.childElementCount === 0 && this.isValidText(textOf(element), type);
    const isMixed = [type as XmlElement, child(type as XmlElement, "complexContent")].some((each) =>
      isTrue(each?.attributes.mixed),
    );
    if (!isMixed && element.childNodes.some((node) => node.nodeType === 3 && textOf(node).trim() !== "")) return false;
    const particles = schemas.contents(type).flatMap((holder) => holder.children);
    return new ContentModel(this, element.children).sequence(particles, [0], 0).includes(element.childElementCount);
  }

  private hasAttribute(element: Element, attribute: XmlElement): boolean {
    const name = this.schemas.nameOf(attribute);
    const value = element.getAttributeNS(namespaceIn(name) || null, localName(name));
    const { use } = attribute.attributes;
    if (value === null) return use !== "required";
    return use !== "prohibited" && this.isValidText(value, this.schemas.declared(attribute));
  }

  private isValidText(text: string, type: SchemaType, depth = 0): boolean {
    const { schemas } = this;
    this.budget.check();
    if (type === undefined || depth > DEEPEST) return true;
    if (typeof type === "string")
      return (
        UNCHECKED.test(type) ||
        holds(() => evaluateQuick(`$text castable as xs:${type}`, { variables: { text: text.trim() } }))
      );
    const [list, union] = [child(type, "list"), child(type, "union")];
    if (list) {
      const item = schemas.named(nameAttribute(list, "itemType")) ?? child(list, "simpleType");
      return wordsOf(text).every((each) => this.isValidText(each, item, depth + 1));
    }
    if (union) {
      const named = wordsOf(union.attributes.memberTypes).map((name) => schemas.named(resolveName(union, name)));
      return [...named, ...children(union, "simpleType")].some((member) => this.isValidText(text, member, depth + 1));
    }
    const { step, base } = schemas.derivation(type);
    return this.isValidText(text, base, depth + 1) && (!step || this.meetsFacets(text, step, base));
  }

  private meetsFacets(written: string, step: XmlElement, base: SchemaType): boolean {
    const builtIn = this.schemas.builtIn(base) ?? "string";
    const isList = typeof base === "object" && child(base, "list") !== undefined;
    const text = normalized(written, child(step, "whiteSpace")?.attributes.value, builtIn);
    const length = isList ? wordsOf(text).length : lengthOf(text, builtIn);
    const [whole, fraction = ""] = text.replace(/^[+-]?0*/, "").split(".");
    const decimals = fraction.split("").findLastIndex((digit) => digit !== "0") + 1;
    const compares = (operator: string) => (value: string) =>
      holds(() =>
        evaluateQuick(`xs:${builtIn}($text) ${operator} xs:${builtIn}($value)`, { variables: { text, value } }),
      );
    const tests: Record<string, (value: string) => boolean> = {
      enumeration: (value) => (NUMERIC.test(builtIn) ? Number(text) === Number(value) : text === value),
      pattern: (value) => this.matches(text, value),
      length: (value) => length === Number(value),
      minLength: (value) => length >= Number(value),
      maxLength: (value) => length <= Number(value),
      totalDigits: (value) => whole.length + decimals <= Number(value),
      fractionDigits: (value) => decimals <= Number(value),
      minInclusive: compares(">="),
      maxInclusive: compares("<="),
      minExclusive: compares(">"),
      maxExclusive: compares("<"),
    };
    return Object.entries(tests).every(([name, test]) => {
      const facets = children(step, name);
      return facets.length === 0 || facets.some(({ attributes }) => test(attributes.value ?? ""));
    });
  }

  /** In a schema's pattern, unlike in XPath's, `^` and `$` are plain characters. */
  private matches(text: string, pattern: string): boolean {
    const escaped = pattern.replace(ESCAPE_CLASS_OR_ANCHOR, (found) => (found.length === 1 ? `[\\${found}]` : found));
    const variables = { text, pattern: `^(${escaped})$` };
    return holds(() => evaluateModern("matches($text, $pattern)", { variables }, this.budget));
  }
}

function wordsOf(text = ""): string[] {
  return text.match(/[^ \t\r\n]+/g) ?? [];
}

/** By the facet `whiteSpace`, or else by that of the built-in type. */
function normalized(text: string, stated: string | undefined, builtIn: string): string {
  const how = stated ?? (builtIn === "string" ? "preserve" : builtIn === "normalizedString" ? "replace" : "collapse");
  return how === "preserve" ? text : how === "replace" ? text.replace(/[\t\r\n]/g, " ") : wordsOf(text).join(" ");
}

/** Binary types count bytes. */
function lengthOf(text: string, builtIn: string): number {
  if (builtIn === "hexBinary") return text.length / 2;
  return builtIn === "base64Binary" ? Math.floor(text.replace(/[ =]/g, "").length * 0.75) : Array.from(text).length;
}

function holds(evaluate: () => unknown[]): boolean {
  try {
    return evaluate()[0] === true;
  } catch (error) {
    if (error instanceof OutOfBudget) throw error;
    return false;
  }
}

/** Matches child elements to particles. Each method takes the positions reached so far, and gives those reached after. */
class ContentModel {
  constructor(
    private readonly validator: Validator,
    private readonly elements: readonly Element[],
  ) {}

  sequence(particles: readonly XmlElement[], from: readonly number[], depth: number): readonly number[] {
    return particles.reduce((at, particle) => this.repeated(particle, at, depth), from);
  }

  private repeated(particle: XmlElement, from: readonly number[], depth: number): readonly number[] {
    if (!/^(element|any|sequence|choice|all|group)$/.test(particle.name) || depth > DEEPEST) return from;
    const { minOccurs = "1", maxOccurs = "1" } = particle.attributes;
    const least = Math.min(Number(minOccurs), this.elements.length + 1);
    const most = maxOccurs === "unbounded" ? Infinity : Number(maxOccurs);
    const reached = new Set(least === 0 ? from : []);
    for (let count = 1, at = from; count <= most && at.length > 0; count++) {
      at = this.once(particle, at, depth + 1).filter((position) => !reached.has(position));
      if (count >= least) for (const position of at) reached.add(position);
    }
    return [...reached];
  }

  private once(particle: XmlElement, from: readonly number[], depth: number): readonly number[] {
    const { elements } = this;
    const { schemas, budget } = this.validator;
    budget.check();
    const options = particle.children.filter(({ name }) => name !== "annotation");
    switch (particle.name) {
      case "sequence":
        return this.sequence(options, from, depth);
      case "group":
        return this.sequence(schemas.group(particle)?.children ?? [], from, depth);
      case "choice":
        return unique(options.flatMap((option) => this.repeated(option, from, depth)));
      case "all":
        return from.flatMap((start) => {
          const left = new Set(options);
          let at = start;
          for (let option; (option = [...left].find((each) => this.fits(each, elements[at]))); at++)
            left.delete(option);
          return [...left].every(({ attributes }) => attributes.minOccurs === "0") ? [at] : [];
        });
      default:
        return from.filter((at) => this.fits(particle, elements[at])).map((at) => at + 1);
    }
  }

  private fits(particle: XmlElement, element: Element | undefined): boolean {
    const { schemas } = this.validator;
    if (!element || particle.name === "any") return element !== undefined;
    const [name, wanted] = [nameOf(element), schemas.nameOf(particle)];
    if (!schemas.substitutes(name, wanted)) return false;
    return this.validator.isValid(
      element,
      name === wanted ? schemas.declared(particle) : schemas.typeOf({ element: name }),
    );
  }
}

import type { Element } from "slimdom";
import { unique } from "../../core/arrays.js";
import { localName, nameAttribute, namespaceIn, resolveName } from "../../formats/bpel/names.js";
import { child, children, type XmlElement } from "../../formats/xml/element.js";
import { evaluateModern } from "./library.js";
import { DEEPEST, NUMERIC, type Schemas, type SchemaType } from "./schema.js";
import { nameOf, textOf } from "./values.js";

const XSI = "http://www.w3.org/2001/XMLSchema-instance";
const UNCHECKED = /^(string|normalizedString|token|anySimpleType|QName|NOTATION|\w+S)$/;

/** Whether an element is valid for a type. Identity constraints and undeclared attributes are not looked at. */
export function isValid(schemas: Schemas, element: Element, declared: SchemaType): boolean {
  const stated = element.getAttributeNS(XSI, "type")?.split(":");
  const type = stated
    ? schemas.named(`{${element.lookupNamespaceURI(stated.at(-2) ?? null) ?? ""}}${stated.at(-1)}`)
    : declared;
  if (type === undefined || element.getAttributeNS(XSI, "nil") === "true") return true;
  const hasAttributes = schemas.members(type, "attribute").every((attribute) => {
    const name = schemas.nameOf(attribute);
    const value = element.getAttributeNS(namespaceIn(name) || null, localName(name));
    return value === null
      ? attribute.attributes.use !== "required"
      : isValidText(schemas, value, schemas.declared(attribute));
  });
  if (!hasAttributes) return false;
  if (schemas.builtIn(type) !== undefined)
    return element.childElementCount === 0 && isValidText(schemas, textOf(element), type);
  const isMixed = [type as XmlElement, child(type as XmlElement, "complexContent")].some(
    (each) => each?.attributes.mixed === "true",
  );
  if (!isMixed && element.childNodes.some((node) => node.nodeType === 3 && textOf(node).trim() !== "")) return false;
  const model = new ContentModel(schemas, element.children);
  const particles = schemas.contents(type).flatMap((holder) => holder.children);
  return model.sequence(particles, [0], 0).includes(element.childElementCount);
}

function isValidText(schemas: Schemas, text: string, type: SchemaType, depth = 0): boolean {
  if (type === undefined || depth > DEEPEST) return true;
  if (typeof type === "string")
    return UNCHECKED.test(type) || holds(`$text castable as xs:${type}`, { text: text.trim() });
  const [list, union] = [child(type, "list"), child(type, "union")];
  if (list) {
    const item = schemas.named(nameAttribute(list, "itemType")) ?? child(list, "simpleType");
    return (text.match(/\S+/g) ?? []).every((each) => isValidText(schemas, each, item, depth + 1));
  }
  if (union) {
    const named = (union.attributes.memberTypes?.match(/\S+/g) ?? []).map((name) =>
      schemas.named(resolveName(union, name)),
    );
    return [...named, ...children(union, "simpleType")].some((member) => isValidText(schemas, text, member, depth + 1));
  }
  const { step, base } = schemas.derivation(type);
  const isList = typeof base === "object" && child(base, "list") !== undefined;
  return (
    isValidText(schemas, text, base, depth + 1) &&
    (!step || meetsFacets(text, step, schemas.builtIn(base) ?? "string", isList))
  );
}

function meetsFacets(written: string, step: XmlElement, builtIn: string, isList: boolean): boolean {
  const text = builtIn === "string" ? written : written.trim();
  const length = isList ? (text.match(/\S+/g)?.length ?? 0) : Array.from(text).length;
  const [whole, fraction = ""] = text.replace(/^[+-]?0*/, "").split(".");
  const decimals = fraction.replace(/0+$/, "").length;
  const compares = (operator: string) => (value: string) =>
    holds(`xs:${builtIn}($text) ${operator} xs:${builtIn}($value)`, { text, value });
  const tests: Record<string, (value: string) => boolean> = {
    enumeration: (value) => (NUMERIC.test(builtIn) ? Number(text) === Number(value) : text === value),
    pattern: (value) => holds("matches($text, $value)", { text, value: `^(${value})$` }),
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

function holds(test: string, variables: Record<string, string>): boolean {
  try {
    return evaluateModern(test, null, variables)[0] === true;
  } catch {
    return false;
  }
}

/** Matches child elements to particles. Each method takes the positions reached so far, and gives those reached after. */
class ContentModel {
  constructor(
    private readonly schemas: Schemas,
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
    const { schemas, elements } = this;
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
    const { schemas } = this;
    if (!element || particle.name === "any") return element !== undefined;
    const [name, wanted] = [nameOf(element), schemas.nameOf(particle)];
    if (!schemas.substitutes(name, wanted)) return false;
    return isValid(schemas, element, name === wanted ? schemas.declared(particle) : schemas.typeOf({ element: name }));
  }
}

import { cached } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { didYouMean } from "../../core/errors.js";
import type { Origin } from "../../core/origin.js";
import { listed, quoted } from "../../core/wording.js";
import { OPAQUE, type BpelProcess, type DataType, type Declaration, type Link } from "../../process/bpel/tree.js";
import { namespaceOf, type XmlElement } from "../xml/element.js";
import type { PortType } from "./definitions.js";
import type { BpelDocuments } from "./documents.js";
import { nameAttribute, refusal, type QName } from "./names.js";

const KIND_NAMES = {
  variable: "variable",
  correlationSet: "correlation set",
  partnerLink: "partner link",
  messageExchange: "message exchange",
};

/** What one scope, handler or flow declares. */
export class Names {
  readonly declarations: Declaration[] = [];
  readonly links = new Map<string, Link>();
  private readonly byName = new Map<string, Declaration>();

  constructor(readonly outer?: Names) {}

  declare(declaration: Declaration): Declaration {
    this.byName.set(`${declaration.kind} ${declaration.name}`, declaration);
    this.declarations.push(declaration);
    return declaration;
  }

  find(kind: Declaration["kind"], name: string): Declaration | undefined {
    return this.byName.get(`${kind} ${name}`) ?? this.outer?.find(kind, name);
  }

  link(name: string): Link | undefined {
    return this.links.get(name) ?? this.outer?.link(name);
  }

  known(kind: Declaration["kind"] | "link"): string[] {
    const own =
      kind === "link"
        ? [...this.links.keys()]
        : this.declarations.flatMap((each) => (each.kind === kind ? [each.name] : []));
    return [...own, ...(this.outer?.known(kind) ?? [])];
  }
}

/** The state of reading one process into its tree. */
export class Reading {
  readonly notes = new Set<string>();
  readonly activities: BpelProcess["activities"][number][] = [];
  readonly processNames = new Names();
  /** The port types of each partner link's two roles, where the WSDL says. */
  readonly roles = new Map<Declaration, { readonly myRole?: PortType; readonly partnerRole?: PortType }>();
  /** The process's own elements, in document order. */
  readonly elements: XmlElement[] = [];
  /** The `useKey` of each element with an operation, and the names of what can be compensated. */
  readonly uses = new Set<string>();
  readonly scopeNames = new Set<string>();
  /** An abstract process need not declare what it uses. */
  readonly mayOmit: boolean;
  names = this.processNames;
  /** How many start activities have been read. */
  starts = 0;
  private readonly nameCounts = new Map<string, number>();
  private readonly recorded = new Set<XmlElement>();
  readonly byId = new Map<string, Origin>();
  private readonly origins = new Map<XmlElement, Origin>();

  constructor(
    readonly documents: BpelDocuments,
    private readonly budget?: Budget,
  ) {
    this.mayOmit = documents.abstract || documents.dialect === "no-namespace";
    for (const pending = [documents.process]; pending.length > 0;) {
      const element = pending.pop()!;
      this.elements.push(element);
      const name = givenName(element);
      if (element.attributes.operation) this.uses.add(useKey(element.name, element.attributes));
      if (name && (element.name === "scope" || element.name === "invoke")) this.scopeNames.add(name);
      if (name && !Object.hasOwn(KIND_NAMES, element.name) && element.parent)
        this.nameCounts.set(name, (this.nameCounts.get(name) ?? 0) + 1);
      if (element.name !== "literal" && element.name !== "from")
        for (const inner of this.children(element).reverse()) pending.push(inner);
    }
  }

  /** The children in BPEL's namespace, all or those of one name. Others are extensions. */
  children(element: XmlElement | undefined, name?: string): XmlElement[] {
    const isMeant = (inner: XmlElement): boolean =>
      name === undefined ? inner.name !== "documentation" : inner.name === name;
    return (
      element?.children.filter((inner) => isMeant(inner) && (namespaceOf(inner) ?? "") === this.documents.namespace) ??
      []
    );
  }

  child(element: XmlElement | undefined, name: string): XmlElement | undefined {
    return this.children(element, name)[0];
  }

  /** The items of a list such as `<variables>`. */
  items(element: XmlElement, name: string): XmlElement[] {
    return this.children(element, `${name}s`).flatMap((list) => this.children(list, name));
  }

  /** An element's id is its name, or else its tag; where that is not unique, with `@` and its line. */
  origin(element: XmlElement): Origin {
    return cached(this.origins, element, () => {
      const { line, column } = element;
      const given = givenName(element);
      const isUnique = given !== undefined && (this.nameCounts.get(given) ?? 0) === (element.parent ? 1 : 0);
      let id = isUnique ? given : `${given ?? element.name}@${line}`;
      if (this.byId.has(id)) id = `${id}:${column}`;
      const detail = element.attributes.operation ?? element.attributes.faultName?.replace(/^.*:/, "");
      const origin = { id, name: given ?? (detail ? `${element.name} ${detail}` : element.name), line, column };
      this.byId.set(id, origin);
      return origin;
    });
  }

  /** Records an activity of the source. Those around it must have been recorded. */
  record(element: XmlElement): Origin {
    this.budget?.check();
    let outer = element.parent;
    while (outer && !this.recorded.has(outer)) outer = outer.parent;
    this.recorded.add(element);
    this.activities.push({ origin: this.origin(element), parent: outer && this.origin(outer) });
    return this.origin(element);
  }

  /** Reads something within new names. */
  inside<Result>(names: Names, read: () => Result): Result {
    const outer = this.names;
    this.names = names;
    const result = read();
    this.names = outer;
    return result;
  }

  declare(kind: Declaration["kind"], name: string, at: XmlElement, more?: Partial<Declaration>): Declaration {
    const origin = { id: name, line: at.line, column: at.column };
    return this.names.declare({ kind, name, origin, type: {}, ...more });
  }

  lookUp(kind: Declaration["kind"], name: string, at: XmlElement): Declaration {
    const found = this.names.find(kind, name);
    if (found) return found;
    // The drafts of WS-BPEL 2.0 name message exchanges without declaring them. The static rules ask for more.
    if (this.mayOmit || kind === "messageExchange")
      return this.inside(this.processNames, () => this.declare(kind, name, at));
    throw refusal(at, `No ${KIND_NAMES[kind]} "${name}" is declared here.${didYouMean(name, this.names.known(kind))}`);
  }

  /** What an attribute names, unless it is missing or opaque. */
  named(kind: Declaration["kind"], element: XmlElement, attribute: string): Declaration | undefined {
    const name = element.attributes[attribute]?.trim();
    return !name || name === OPAQUE ? undefined : this.lookUp(kind, name, element);
  }

  /** The process and its WSDL disagree. That is an error, unless the file was only found beside it and may be of another version. */
  mismatch(at: XmlElement, message: string): void {
    if (this.documents.imports.length > 0) throw refusal(at, message);
    this.notes.add(`Line ${at.line}: ${message}`);
  }

  required(element: XmlElement, attribute: string): string {
    const value = element.attributes[attribute]?.trim();
    if (!value && !this.mayOmit) throw refusal(element, `This <${element.name}> has no "${attribute}" attribute.`);
    return value || OPAQUE;
  }

  /** A yes-or-no attribute. With `inherited`, the nearest element that has it decides. */
  flag(element: XmlElement, attribute: string, inherited = false): boolean {
    let owner = element;
    while (inherited && owner.parent && owner.attributes[attribute] === undefined) owner = owner.parent;
    return this.oneOf(owner, attribute, ["no", "yes"]) === "yes";
  }

  /** An attribute with few values, by default the first. Earlier versions of the language have the `former` ones. */
  oneOf<const Value extends string>(
    element: XmlElement,
    attribute: string,
    values: readonly Value[],
    former: readonly Value[] = [],
  ): Value {
    const value = (element.attributes[attribute]?.trim() ?? OPAQUE) as Value;
    if (value === OPAQUE) return values[0];
    if (values.includes(value) || former.includes(value)) return value;
    const choices = listed(values.toSorted().reverse().map(quoted), "or");
    throw refusal(element, `"${attribute}" must be ${choices}, not "${value}".`);
  }

  messageType(message: QName | undefined): DataType {
    return message === undefined ? {} : { message, parts: this.documents.definitions.messages.get(message)?.parts };
  }

  typeOf(element: XmlElement, message = "messageType", item = "element"): DataType {
    const named = nameAttribute(element, message);
    return named
      ? this.messageType(named)
      : { element: nameAttribute(element, item), type: nameAttribute(element, "type") };
  }
}

export function useKey(tag: string, { partnerLink, operation }: XmlElement["attributes"]): string {
  return `${tag} ${partnerLink} ${operation}`;
}

/** BPEL4Chor names activities by `wsu:id`. */
function givenName({ attributes }: XmlElement): string | undefined {
  const name = attributes.name?.trim() || attributes["wsu:id"];
  return name === OPAQUE ? undefined : name;
}

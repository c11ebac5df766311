import { cached } from "../../../core/arrays.js";
import type { XmlElement } from "../../xml/element.js";
import type { Operation, PortType, PropertyAlias } from "../definitions.js";
import { localName, nameAttribute, qname, XSD, type QName } from "../names.js";
import { given, type Inspection, SCOPES } from "./inspection.js";

const KINDS = ["variable", "partnerLink", "correlationSet", "messageExchange"] as const;
export type Kind = (typeof KINDS)[number];

/** The type of a variable or a part. All three are absent if it is not known. */
export interface Typing {
  readonly messageType?: QName;
  readonly element?: QName;
  readonly type?: QName;
}

/** The activities and events that receive or send a message. */
export const INBOUND = ["receive", "onMessage", "onEvent"];
export const MESSAGING = [...INBOUND, "reply", "invoke"];

export function describeTyping({ messageType, element, type }: Typing): string {
  return `the ${messageType ? "message" : element ? "element" : "type"} "${localName(messageType ?? element ?? type!)}"`;
}

export function isKnown({ messageType, element, type }: Typing): boolean {
  return (messageType ?? element ?? type) !== undefined;
}

/** A name that an attribute gives, unless it is opaque. */
export function givenName(element: XmlElement, attribute: string): QName | undefined {
  return given(element, attribute) && nameAttribute(element, attribute);
}

export function aliasKey(property: QName, { messageType, element, type }: Typing): string {
  return JSON.stringify([property, messageType, element, type]);
}

/** Finds what the names in a process refer to. Whatever cannot be found is undefined, and some rule says so. */
export class Resolver {
  private readonly tables = new Map<XmlElement, Map<string, XmlElement>>();
  private readonly operations = new Map<PortType, Map<string, Operation>>();
  private readonly aliases: ReadonlySet<string>;

  constructor(private readonly inspection: Inspection) {
    const { definitions, importedFiles } = inspection;
    const fits = ({ messageType = "", part }: PropertyAlias): boolean =>
      definitions.messages.get(messageType)?.parts.some(({ name }) => name === part) ?? true;
    const direct = definitions.aliases.filter((alias) => importedFiles.has(alias.file) && fits(alias));
    this.aliases = new Set(direct.map((alias) => aliasKey(alias.name, alias)));
  }

  /** The element that declares the name where `at` stands. */
  declaration(kind: Kind, name: string | undefined, at: XmlElement): XmlElement | undefined {
    if (name === undefined) return undefined;
    for (let owner: XmlElement | undefined = at; owner; owner = owner.parent) {
      // An event looks first into the scope that it holds.
      const holder = owner.name === "onEvent" ? (this.inspection.child(owner, "scope") ?? owner) : owner;
      const found = holder.name === "catch" || SCOPES.includes(holder.name) ? this.table(holder) : undefined;
      if (found?.has(`${kind} ${name}`)) return found.get(`${kind} ${name}`);
    }
    return undefined;
  }

  /** The declaration that an attribute names. */
  named(kind: Kind, at: XmlElement, attribute: string = kind): XmlElement | undefined {
    return this.declaration(kind, given(at, attribute), at);
  }

  /** The variables that an element declares for the scope or handler in it, each with the element that names it. */
  implicitVariables(owner: XmlElement | undefined): [name: string, source: XmlElement][] {
    const named = (source: XmlElement, attribute: string): [string, XmlElement][] => {
      const name = given(source, attribute);
      return name ? [[name, source]] : [];
    };
    if (owner?.name === "catch") return named(owner, "faultVariable");
    if (owner?.name === "forEach") return named(owner, "counterName");
    if (owner?.name !== "onEvent") return [];
    const parts = this.inspection.items(owner, "fromPart");
    return [...named(owner, "variable"), ...parts.flatMap((part) => named(part, "toVariable"))];
  }

  private table(owner: XmlElement): Map<string, XmlElement> {
    return cached(this.tables, owner, () => {
      const table = new Map<string, XmlElement>();
      // A scope directly in a <catch> finds the fault variable one step further out.
      const binder = owner.name === "catch" ? owner : owner.parent?.name === "catch" ? undefined : owner.parent;
      for (const [name, source] of this.implicitVariables(binder)) table.set(`variable ${name}`, source);
      for (const kind of KINDS) {
        for (const item of this.inspection.items(owner, kind)) table.set(`${kind} ${given(item, "name")}`, item);
      }
      return table;
    });
  }

  /** The type of the variable that this element declares. */
  typing(declaration: XmlElement | undefined): Typing {
    if (!declaration) return {};
    if (declaration.name === "forEach") return { type: qname(XSD, "unsignedInt") };
    if (declaration.name === "fromPart") {
      const messageType = this.operation(declaration.parent!.parent!)?.input;
      return this.partTyping({ messageType }, given(declaration, "part"));
    }
    const isFault = declaration.name === "catch";
    const messageType = givenName(declaration, isFault ? "faultMessageType" : "messageType");
    const element = givenName(declaration, isFault ? "faultElement" : "element");
    return messageType ? { messageType } : element ? { element } : { type: givenName(declaration, "type") };
  }

  partTyping({ messageType }: Typing, name: string | undefined): Typing {
    const part = this.inspection.definitions.messages.get(messageType ?? "")?.parts.find((each) => each.name === name);
    return { element: part?.element, type: part?.type };
  }

  /** The element that can stand for a message, which is that of its only part. */
  soleElement(message: QName | undefined): QName | undefined {
    const parts = this.inspection.definitions.messages.get(message ?? "")?.parts;
    return parts?.length === 1 ? parts[0].element : undefined;
  }

  /** The role of its partner link in which a messaging activity finds its operation. */
  roleOf(activity: XmlElement): "myRole" | "partnerRole" {
    return activity.name === "invoke" ? "partnerRole" : "myRole";
  }

  portTypeName(link: XmlElement | undefined, role: string): QName | undefined {
    const type = link && this.inspection.definitions.partnerLinkTypes.get(givenName(link, "partnerLinkType") ?? "");
    return type?.roles.get(given(link, role) ?? "");
  }

  portType(activity: XmlElement): PortType | undefined {
    const name = this.portTypeName(this.named("partnerLink", activity), this.roleOf(activity));
    return this.inspection.definitions.portTypes.get(name ?? "");
  }

  operation(activity: XmlElement): Operation | undefined {
    const portType = this.portType(activity);
    if (!portType) return undefined;
    const byName = cached(this.operations, portType, () => new Map(portType.operations.map((o) => [o.name, o])));
    return byName.get(given(activity, "operation") ?? "");
  }

  /** Whether the property is known to have no alias for the type in the files that the process imports. One that was not read might hold one. */
  lacksAlias(property: QName | undefined, typing: Typing): boolean {
    const { definitions, documents } = this.inspection;
    if (!property || !isKnown(typing) || !definitions.properties.has(property)) return false;
    if (documents.imports.some(({ document }) => !document)) return false;
    const element = this.soleElement(typing.messageType);
    return (
      !this.aliases.has(aliasKey(property, typing)) && !(element && this.aliases.has(aliasKey(property, { element })))
    );
  }
}

import { child, children, namespaceOf, type XmlElement } from "../xml/element.js";
import { nameAttribute, qname, XSD, type QName } from "./names.js";

/** Something that a WSDL or schema file declares. */
export interface Definition {
  readonly name: QName;
  readonly source: XmlElement;
  readonly file: string;
}

export interface Part {
  readonly name: string;
  readonly element?: QName;
  readonly type?: QName;
}

export interface Message extends Definition {
  readonly parts: readonly Part[];
}

export interface Operation {
  readonly name: string;
  readonly source: XmlElement;
  readonly input?: QName;
  readonly output?: QName;
  /** A fault is named in the namespace of its port type. */
  readonly faults: readonly { readonly name: QName; readonly message?: QName }[];
}

export interface PortType extends Definition {
  readonly operations: readonly Operation[];
}

export interface PartnerLinkType extends Definition {
  /** The port type of each role. */
  readonly roles: ReadonlyMap<string, QName | undefined>;
}

export interface Property extends Definition {
  readonly type?: QName;
  readonly element?: QName;
}

/** Its `name` is the property's. */
export interface PropertyAlias extends Definition {
  readonly messageType?: QName;
  readonly part?: string;
  readonly type?: QName;
  readonly element?: QName;
  /** `source` is where its prefixes are declared. */
  readonly query?: { readonly text: string; readonly source: XmlElement };
}

/** A top-level declaration of a schema. */
export interface SchemaItem extends Definition {
  readonly schema: XmlElement;
}

/** What the WSDL and schema files of a process declare. Where a name is declared twice, the first counts. */
export class Definitions {
  readonly messages = new Map<QName, Message>();
  readonly portTypes = new Map<QName, PortType>();
  readonly partnerLinkTypes = new Map<QName, PartnerLinkType>();
  readonly properties = new Map<QName, Property>();
  readonly aliases: PropertyAlias[] = [];
  readonly elements = new Map<QName, SchemaItem>();
  /** Simple and complex types, without those built into XML Schema. */
  readonly types = new Map<QName, SchemaItem>();
  readonly groups = new Map<QName, SchemaItem>();
  readonly attributes = new Map<QName, SchemaItem>();
  readonly attributeGroups = new Map<QName, SchemaItem>();
  /** Each later declaration of a name, with the one that counts. */
  readonly duplicates: { readonly first: Definition; readonly again: Definition }[] = [];
  /** The target namespaces of the WSDL files and of the schemas, those inside WSDL files included. */
  readonly wsdlNamespaces = new Set<string>();
  readonly schemaNamespaces = new Set<string>();

  addWsdl(root: XmlElement, file: string): void {
    const namespace = root.attributes.targetNamespace ?? "";
    this.wsdlNamespaces.add(namespace);
    for (const source of root.children) {
      const definition = { name: qname(namespace, source.attributes.name ?? ""), source, file };
      if (source.name === "message") {
        this.add(this.messages, { ...definition, parts: children(source, "part").map(partOf) });
      } else if (source.name === "portType") {
        const operations = children(source, "operation").map((operation) => operationOf(operation, namespace));
        this.add(this.portTypes, { ...definition, operations });
      } else if (source.name === "partnerLinkType") {
        this.add(this.partnerLinkTypes, { ...definition, roles: new Map(children(source, "role").map(roleOf)) });
      } else if (source.name === "property") this.add(this.properties, { ...definition, ...typing(source) });
      else if (source.name === "propertyAlias") this.aliases.push(aliasOf(source, file));
    }
    for (const schema of schemasOf(root)) this.addSchema(schema, file);
  }

  /** An included schema without a target namespace takes that of its includer. */
  addSchema(schema: XmlElement, file: string, includer = ""): void {
    const namespace = schema.attributes.targetNamespace ?? includer;
    const { elements, types, groups, attributes, attributeGroups } = this;
    const tables = new Map([
      ["element", elements],
      ["simpleType", types],
      ["complexType", types],
      ["group", groups],
      ["attribute", attributes],
      ["attributeGroup", attributeGroups],
    ]);
    this.schemaNamespaces.add(namespace);
    for (const source of schema.children) {
      const table = tables.get(source.name);
      if (table) this.add(table, { name: qname(namespace, source.attributes.name ?? ""), source, file, schema });
    }
  }

  private add<Kind extends Definition>(table: Map<QName, Kind>, again: Kind): void {
    const first = table.get(again.name);
    if (first) this.duplicates.push({ first, again });
    else table.set(again.name, again);
  }
}

/** The schemas inside a WSDL file. */
export function schemasOf(wsdl: XmlElement): XmlElement[] {
  return children(wsdl, "types").flatMap((types) => types.children.filter((schema) => namespaceOf(schema) === XSD));
}

function typing(source: XmlElement): { element?: QName; type?: QName } {
  return { element: nameAttribute(source, "element"), type: nameAttribute(source, "type") };
}

function partOf(source: XmlElement): Part {
  return { name: source.attributes.name ?? "", ...typing(source) };
}

function operationOf(source: XmlElement, namespace: string): Operation {
  const messageOf = (use: XmlElement | undefined): QName | undefined => use && nameAttribute(use, "message");
  return {
    name: source.attributes.name ?? "",
    source,
    input: messageOf(child(source, "input")),
    output: messageOf(child(source, "output")),
    faults: children(source, "fault").map((fault) => ({
      name: qname(namespace, fault.attributes.name ?? ""),
      message: messageOf(fault),
    })),
  };
}

function roleOf(role: XmlElement): [string, QName | undefined] {
  const nested = child(role, "portType");
  return [role.attributes.name ?? "", nested ? nameAttribute(nested, "name") : nameAttribute(role, "portType")];
}

function aliasOf(source: XmlElement, file: string): PropertyAlias {
  const query = child(source, "query");
  const text = (query?.text ?? source.attributes.query)?.trim();
  return {
    name: nameAttribute(source, "propertyName") ?? "",
    source,
    file,
    messageType: nameAttribute(source, "messageType"),
    part: source.attributes.part,
    ...typing(source),
    query: text ? { text, source: query ?? source } : undefined,
  };
}

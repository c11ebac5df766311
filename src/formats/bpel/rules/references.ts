import { didYouMean } from "../../../core/errors.js";
import type { XmlElement } from "../../xml/element.js";
import { localName, namespaceIn, resolveName, XSD, type QName } from "../names.js";
import { given, type Inspection } from "./inspection.js";
import { describeTyping, givenName, MESSAGING, type Resolver, type Typing } from "./resolver.js";

const TABLES = {
  messageType: ["message", "messages"],
  faultMessageType: ["message", "messages"],
  element: ["element", "elements"],
  faultElement: ["element", "elements"],
  type: ["type", "types"],
  portType: ["port type", "portTypes"],
  partnerLinkType: ["partner link type", "partnerLinkTypes"],
  property: ["property", "properties"],
  properties: ["property", "properties"],
} as const;

const BUILT_IN_TYPES = new Set(
  `anyType anySimpleType anyURI base64Binary boolean byte date dateTime decimal double duration ENTITIES ENTITY float
  gDay gMonth gMonthDay gYear gYearMonth hexBinary ID IDREF IDREFS int integer language long Name NCName negativeInteger
  NMTOKEN NMTOKENS nonNegativeInteger nonPositiveInteger normalizedString NOTATION positiveInteger QName short string
  time token unsignedByte unsignedInt unsignedLong unsignedShort`.split(/\s+/),
);

/** XML Schema's own types, and the wrapper of an endpoint reference, need no import. */
function isBuiltIn(table: string, name: QName): boolean {
  if (namespaceIn(name) === "http://docs.oasis-open.org/wsbpel/2.0/serviceref") return true;
  return table === "types" && namespaceIn(name) === XSD && BUILT_IN_TYPES.has(localName(name));
}

/** The names in a list such as a correlation set's `properties`. */
export function namesIn(element: XmlElement | undefined, attribute: string): QName[] {
  return (given(element, attribute)?.split(/\s+/) ?? []).map((name) => resolveName(element!, name) ?? `{?}${name}`);
}

/** SA00010: all that the process names is declared in what it imports. */
export function checkReferences(inspection: Inspection, resolver: Resolver): void {
  for (const element of inspection.elements) {
    for (const attribute in element.attributes) {
      if (!Object.hasOwn(TABLES, attribute)) continue;
      // SA00005 tells of a port type that is right but for its prefix.
      const implied = attribute === "portType" ? resolver.portType(element) : undefined;
      if (implied && localName(implied.name) === localName(givenName(element, attribute) ?? "")) continue;
      for (const name of namesIn(element, attribute))
        requireImported(inspection, element, attribute as keyof typeof TABLES, name);
    }
  }
  for (const link of inspection.all("partnerLink")) checkRoles(inspection, link);
  for (const user of inspection.all(...MESSAGING, "from", "to")) {
    const name = given(user, "partnerLink");
    if (name && !resolver.named("partnerLink", user)) {
      const known = inspection.wantsHints ? inspection.all("partnerLink") : [];
      const hint = didYouMean(
        name,
        known.map((link) => given(link, "name") ?? "").filter((other) => other !== name),
      );
      inspection.report(10, user, `No partner link "${name}" is declared here.${hint}`);
    }
  }
  for (const activity of inspection.all(...MESSAGING)) {
    const [portType, name] = [resolver.portType(activity), given(activity, "operation")];
    if (!portType || !name || resolver.operation(activity)) continue;
    const hint = didYouMean(
      name,
      portType.operations.map((operation) => operation.name),
    );
    inspection.report(10, activity, `The port type "${localName(portType.name)}" has no operation "${name}".${hint}`);
  }
}

export function requireImported(
  inspection: Inspection,
  at: XmlElement,
  attribute: keyof typeof TABLES,
  name: QName,
): void {
  const { definitions, documents } = inspection;
  const [kind, table] = TABLES[attribute];
  const namespace = namespaceIn(name);
  if (documents.imports.length === 0 || definitions[table].has(name)) return;
  if (documents.unread.has(namespace) || isBuiltIn(table, name)) return;
  // A file that was not read may import any other.
  const isLoaded = definitions.wsdlNamespaces.has(namespace) || definitions.schemaNamespaces.has(namespace);
  if (!isLoaded && documents.notes.length > 0) return;
  const local = localName(name);
  const known = inspection.wantsHints ? [...definitions[table].keys()] : [];
  const hint = didYouMean(local, known.filter((other) => namespaceIn(other) === namespace).map(localName));
  const fault =
    namespace === "?"
      ? `The prefix of "${local}" is not declared.`
      : `No import declares the ${kind} "${local}" in "${namespace}".${hint}`;
  inspection.report(10, at, fault);
}

function checkRoles(inspection: Inspection, link: XmlElement): void {
  const type = inspection.definitions.partnerLinkTypes.get(givenName(link, "partnerLinkType") ?? "");
  for (const role of [given(link, "myRole"), given(link, "partnerRole")]) {
    if (!type || !role) continue;
    const portType = type.roles.get(role);
    if (portType) requireImported(inspection, link, "portType", portType);
    else {
      const hint = didYouMean(role, type.roles.keys());
      inspection.report(10, link, `The partner link type "${localName(type.name)}" has no role "${role}".${hint}`);
    }
  }
}

/** SA00021: a property that is used on a variable or message has an alias for its type. Says whether it has. */
export function requireAlias(
  inspection: Inspection,
  resolver: Resolver,
  at: XmlElement,
  property: QName | undefined,
  typing: Typing,
): boolean {
  if (!resolver.lacksAlias(property, typing)) return true;
  inspection.report(
    21,
    at,
    `The property "${localName(property!)}" has no usable alias for ${describeTyping(typing)} in the files that the process imports.`,
  );
  return false;
}

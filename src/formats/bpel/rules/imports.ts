import { basename } from "pathe";
import { children, type XmlElement } from "../../xml/element.js";
import { type Definition, schemasOf } from "../definitions.js";
import { localName, qname, resolveName, WSDL, XSD } from "../names.js";
import { given, type Inspection, present, repeats } from "./inspection.js";
import { aliasKey, describeTyping, givenName, isKnown, type Resolver } from "./resolver.js";

/** The rules on imports and on what the imported files declare. */
export function checkImports(inspection: Inspection, resolver: Resolver): void {
  for (const { source, document } of inspection.documents.imports) {
    if (document) checkImport(inspection, source, document.root);
  }
  checkPortTypes(inspection, resolver);
  checkConflicts(inspection);
  checkProperties(inspection);
}

function checkImport(inspection: Inspection, source: XmlElement, root: XmlElement): void {
  const location = given(source, "location");
  const [stated, actual] = [given(source, "namespace"), given(root, "targetNamespace")];
  if (stated !== actual) {
    const has = `"${location}" has ${actual ? `the target namespace "${actual}"` : "no target namespace"}`;
    inspection.report(stated ? 11 : 12, source, `${has}, but its import gives ${stated ? `"${stated}"` : "none"}.`);
  }
  const importType = root.name === "schema" ? XSD : WSDL;
  if (given(source, "importType") !== importType) {
    inspection.report(13, source, `The importType of "${location}" must be "${importType}".`);
  }
}

function checkPortTypes(inspection: Inspection, resolver: Resolver): void {
  const used = new Set(
    inspection
      .all("partnerLink")
      .flatMap((link) => ["myRole", "partnerRole"].map((role) => resolver.portTypeName(link, role))),
  );
  for (const { name, operations, file } of inspection.definitions.portTypes.values()) {
    for (const { name: operation, source } of used.has(name) || inspection.importedFiles.has(file) ? operations : []) {
      if (source.children.find((part) => part.name === "input" || part.name === "output")?.name !== "output") continue;
      const message = `The operation "${operation}" begins with an output; BPEL has no notification or solicit-response.`;
      inspection.report(1, source, message, file);
    }
    for (const [again] of repeats(operations, (operation) => operation.name)) {
      inspection.report(
        2,
        again.source,
        `The port type "${localName(name)}" has two operations "${again.name}".`,
        file,
      );
    }
  }
}

/** Two declarations of a name conflict, unless they say the same. */
function checkConflicts(inspection: Inspection): void {
  const { definitions, documents } = inspection;
  const named = new Set(
    inspection.elements.flatMap((element) =>
      present(element, ...TYPE_ATTRIBUTES).map((name) => givenName(element, name)),
    ),
  );
  const conflict = ({ name, source, file }: Definition, how: string): void => {
    const message = `The ${source.name} "${localName(name)}" ${how}.`;
    if (inspection.importedFiles.has(file) || named.has(name)) inspection.report(14, source, message, file);
    else inspection.tolerate(14, source, `${message} The first declaration counts.`, file);
  };
  for (const { first, again } of definitions.duplicates) {
    if (shapeOf(first.source) === shapeOf(again.source)) continue;
    conflict(again, `is declared differently in line ${first.source.line} of ${basename(first.file)}`);
  }
  for (const { root, file } of documents.imports.length > 0 ? documents.documents : []) {
    for (const schema of root.name === "schema" ? [root] : schemasOf(root)) {
      for (const source of children(schema, "redefine").flatMap((redefine) => redefine.children)) {
        const name = given(source, "name");
        if (name) conflict({ name: qname(given(schema, "targetNamespace") ?? "", name), source, file }, "is redefined");
      }
    }
  }
}

const TYPE_ATTRIBUTES = ["type", "element", "messageType", "faultElement", "faultMessageType"];

/** A text that is the same for declarations that differ only in prefixes, comments and the order of attributes. */
function shapeOf(element: XmlElement): string {
  const attributes = Object.entries(element.attributes)
    .filter(([name]) => !name.startsWith("xmlns"))
    .map(([name, value = ""]) => `${name}=${(value.includes(":") && resolveName(element, value)) || value}`);
  const parts = element.children.filter(({ name }) => name !== "annotation" && name !== "documentation");
  return `<${element.name} ${attributes.sort().join(" ")}>${parts.map(shapeOf).join("")}</>`;
}

function checkProperties(inspection: Inspection): void {
  const { properties, aliases } = inspection.definitions;
  for (const { name, source, file } of properties.values()) {
    if (present(source, "type", "element").length === 1) continue;
    inspection.report(19, source, `The property "${localName(name)}" needs either "type" or "element".`, file);
  }
  for (const { name, source, file } of aliases) {
    const form = present(source, "messageType", "part", "type", "element").join(" ");
    if (["messageType part", "type", "element"].includes(form)) continue;
    const message = `This alias of "${localName(name)}" needs "messageType" with "part", or "type", or "element", and no more.`;
    inspection.report(20, source, message, file);
  }
  for (const [again, first] of repeats(aliases, (alias) =>
    isKnown(alias) ? aliasKey(alias.name, alias) : undefined,
  )) {
    const message = `The property "${localName(again.name)}" has another alias for ${describeTyping(again)}, in line ${first.source.line} of ${basename(first.file)}.`;
    inspection.report(22, again.source, message, again.file);
  }
}

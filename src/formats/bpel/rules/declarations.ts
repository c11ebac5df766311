import type { XmlElement } from "../../xml/element.js";
import type { Property } from "../definitions.js";
import { localName, qname, XSD } from "../names.js";
import { given, type Inspection, present, SCOPES } from "./inspection.js";
import { namesIn } from "./references.js";
import type { Resolver } from "./resolver.js";

/** The rules on partner links, variables and correlation sets as they are declared. */
export function checkDeclarations(inspection: Inspection, resolver: Resolver): void {
  for (const scope of inspection.all(...SCOPES)) {
    inspection.requireDistinct(18, inspection.items(scope, "partnerLink"));
    inspection.requireDistinct(23, inspection.items(scope, "variable"));
    inspection.requireDistinct(44, inspection.items(scope, "correlationSet"));
  }
  for (const link of inspection.all("partnerLink")) {
    const name = given(link, "name");
    if (present(link, "myRole", "partnerRole").length === 0) {
      inspection.report(16, link, `The partner link "${name}" has neither "myRole" nor "partnerRole".`);
    }
    if (present(link, "initializePartnerRole", "partnerRole").join() === "initializePartnerRole") {
      inspection.report(17, link, `The partner link "${name}" has "initializePartnerRole", but no "partnerRole".`);
    }
  }
  const checkName = (name: string | undefined, at: XmlElement): void => {
    if (name?.includes("."))
      inspection.report(24, at, `The name of the variable "${name}" has a dot, which expressions use for parts.`);
  };
  for (const variable of inspection.all("variable")) {
    checkName(given(variable, "name"), variable);
    if (present(variable, "messageType", "type", "element").length === 1) continue;
    inspection.report(
      25,
      variable,
      `The variable "${given(variable, "name")}" needs exactly one of "messageType", "type" and "element".`,
    );
  }
  for (const owner of inspection.all("catch", "forEach", "onEvent")) {
    const implicit = new Map(resolver.implicitVariables(owner));
    for (const [name, source] of implicit) checkName(name, source);
    for (const variable of owner.name === "catch"
      ? []
      : inspection.items(inspection.child(owner, "scope"), "variable")) {
      const name = given(variable, "name") ?? "";
      if (!implicit.has(name)) continue;
      const message = `The <${owner.name}> in line ${owner.line} already declares "${name}" in this scope.`;
      inspection.report(owner.name === "forEach" ? 76 : 86, variable, message);
    }
  }
  for (const set of inspection.all("correlationSet")) {
    for (const name of namesIn(set, "properties")) {
      const property = inspection.definitions.properties.get(name);
      if (!property || mayBeSimple(inspection, property)) continue;
      inspection.report(45, set, `The property "${localName(name)}" is not of a simple type, so it cannot correlate.`);
    }
  }
}

function mayBeSimple({ definitions }: Inspection, { type }: Property): boolean {
  return (
    type !== undefined && type !== qname(XSD, "anyType") && definitions.types.get(type)?.source.name !== "complexType"
  );
}

import { listed, quoted } from "../../../core/wording.js";
import type { XmlElement } from "../../xml/element.js";
import { localName, nameAttribute, type QName } from "../names.js";
import { given, type Inspection, present } from "./inspection.js";
import { requireAlias } from "./references.js";
import { describeTyping, givenName, isKnown, type Resolver, type Typing } from "./resolver.js";

const ATTRIBUTES = ["variable", "part", "property", "partnerLink", "endpointReference", "expressionLanguage"];
const EXPRESSION = "an expression";
const SHARED_FORMS = [
  [],
  ['"variable"'],
  ['"variable"', '"part"'],
  ['"variable"', "<query>"],
  ['"variable"', '"part"', "<query>"],
  ['"variable"', '"property"'],
  [EXPRESSION],
  ['"expressionLanguage"', EXPRESSION],
];
/** What a `<from>` and a `<to>` may be made of. Attributes that engines add play no part. */
const FORMS: Record<string, readonly string[]> = {
  from: [...SHARED_FORMS, ['"partnerLink"', '"endpointReference"'], ["<literal>"]].map(String),
  to: [...SHARED_FORMS, ['"partnerLink"']].map(String),
};

/** The rules on what is copied from where to where. */
export function checkCopies(inspection: Inspection, resolver: Resolver): void {
  for (const end of inspection.all("from", "to")) checkEnd(inspection, resolver, end);
  for (const literal of inspection.all("literal")) {
    if (literal.children.length + Number(literal.text.trim() !== "") > 1) {
      inspection.report(38, literal, "A <literal> holds one element or text, and not more.");
    }
  }
  for (const copy of inspection.all("copy")) {
    const [from, to] = ["from", "to"].map((name) => selectionOf(inspection, resolver, inspection.child(copy, name)));
    checkTypes(inspection, copy, from, to);
  }
}

function checkEnd(inspection: Inspection, resolver: Resolver, end: XmlElement): void {
  const form = [
    ...present(end, ...ATTRIBUTES).map(quoted),
    ...inspection.children(end).map(({ name }) => `<${name}>`),
    ...(end.text.trim() ? [EXPRESSION] : []),
  ];
  if (!FORMS[end.name].includes(String(form))) {
    inspection.report(
      32,
      end,
      `No form of <${end.name}> consists of ${form.length === 1 ? "only " : ""}${listed(form)}.`,
    );
  }
  const typing = resolver.typing(resolver.named("variable", end));
  if (given(end, "part") && isKnown(typing) && !typing.messageType) {
    inspection.report(
      34,
      end,
      `"${given(end, "variable")}" is of ${describeTyping(typing)}; only a message has parts.`,
    );
  }
  requireAlias(inspection, resolver, end, givenName(end, "property"), typing);

  const link = resolver.named("partnerLink", end);
  const role = end.name === "to" ? "partnerRole" : given(end, "endpointReference");
  if (link && (role === "myRole" || role === "partnerRole") && present(link, role).length === 0) {
    const rule = end.name === "to" ? 37 : role === "myRole" ? 35 : 36;
    inspection.report(rule, end, `The partner link "${given(link, "name")}" has no ${role} to copy ${end.name}.`);
  }
}

/** What an end of a copy selects, as far as its form tells. "other" is anything but a whole message. */
interface Selection extends Typing {
  readonly kind: "message" | "element" | "text" | "other" | "unknown";
}

function selectionOf(inspection: Inspection, resolver: Resolver, end: XmlElement | undefined): Selection {
  if (!end) return { kind: "unknown" };
  const literal = inspection.child(end, "literal");
  if (literal) return { kind: literal.children.length > 0 ? "element" : "text" };
  if (present(end, "property", "partnerLink").length > 0 || inspection.child(end, "query")) return { kind: "other" };
  const isPlain = Object.keys(end.attributes).every((name) => ATTRIBUTES.includes(name) || name.includes(":"));
  const whole = resolver.typing(isPlain ? resolver.named("variable", end) : undefined);
  const typing = given(end, "part") ? resolver.partTyping(whole, given(end, "part")) : whole;
  return {
    ...typing,
    kind: typing.messageType ? "message" : typing.element ? "element" : typing.type ? "other" : "unknown",
  };
}

function checkTypes(inspection: Inspection, copy: XmlElement, from: Selection, to: Selection): void {
  const ends = [from, to];
  if (ends.every(({ kind }) => kind !== "unknown") && from.messageType !== to.messageType) {
    const [source, target] = ends.map((end) => (isKnown(end) ? describeTyping(end) : "what is no message"));
    inspection.tolerate(
      43,
      copy,
      `This copies ${source} to ${target}; a whole message goes only to one of its own type.`,
    );
  }
  if (given(copy, "keepSrcElementName") !== "yes") return;
  if (ends.some(({ kind }) => kind === "message" || kind === "text")) {
    inspection.report(42, copy, "keepSrcElementName applies only to a copy from an element to an element.");
  }
  if (from.element && to.element && !maySubstitute(inspection, from.element, to.element)) {
    inspection.tolerate(
      94,
      copy,
      `"${localName(from.element)}" is not in the substitution group of "${localName(to.element)}", so it cannot keep its name.`,
    );
  }
}

function maySubstitute({ definitions }: Inspection, element: QName, head: QName): boolean {
  const chain = new Set([element]);
  for (const member of chain) {
    const declaration = definitions.elements.get(member);
    if (!declaration) return true;
    const next = nameAttribute(declaration.source, "substitutionGroup");
    if (next) chain.add(next);
  }
  return chain.has(head);
}

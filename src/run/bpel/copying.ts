import type { Attr, Element, Node } from "slimdom";
import { errorIn } from "../../core/errors.js";
import { HEADER } from "../../formats/bpel/copies.js";
import { escapeXml } from "../../formats/xml/escape.js";
import type { Copy, Declaration, Selection } from "../../process/bpel/tree.js";
import { copyAccesses } from "../../process/bpel/uses.js";
import { Evaluation, onlyNode, propertyOf, type Result, type Setting } from "./expressions.js";
import { Raised, raised } from "./fault.js";
import { stringOf } from "./functions.js";
import { Validator } from "./validation.js";
import {
  ATTRIBUTE,
  DOCUMENT,
  ELEMENT,
  elementOf,
  isNil,
  nameOf,
  ownAttributes,
  standalone,
  typingOf,
  XMLNS,
  type Typing,
} from "./values.js";

/** Carries out one `<copy>`, as WS-BPEL 2.0 §8.4 says. */
export function copy(setting: Setting, spec: Copy): void {
  const { store, schemas } = setting;
  const { from, to } = spec;
  if (from.kind === "opaque" || to.kind === "opaque")
    throw errorIn(spec, "This copy is opaque, so the process cannot be run past it.");
  const [source, target] = [wholeMessage(from), wholeMessage(to)];
  if (source || target) {
    if (source?.type.message !== target?.type.message) throw raised("mismatchedAssignmentFailure");
    if (store.parts(source!).size === 0 && source!.type.parts?.length !== 0) throw raised("uninitializedVariable");
    return store.set(target!, new Map([...store.parts(source!)].map(([part, element]) => [part, standalone(element)])));
  }
  let selected: Result;
  try {
    selected = select(setting, from, spec, []);
  } catch (error) {
    const isHeader = from.kind === "variable" && from.part?.startsWith(HEADER);
    if (isHeader && error instanceof Raised && !store.parts(from.variable).has(from.part!)) return;
    throw error;
  }
  if (spec.ignoreMissing && typeof selected === "object" && selected.length === 0) return;
  const node = typeof selected === "object" ? belowDocument(onlyNode(selected)) : undefined;
  const element = node?.nodeType === ELEMENT ? standalone(node as Element) : undefined;
  if (to.kind === "partnerLink")
    return store.setPart(to.variable, "", endpointOf(element, stringOf(selected), setting));
  const text = stringOf(selected);
  const writes = copyAccesses(spec).writes;
  const destination = belowDocument(onlyNode(select(setting, to, spec, writes)));
  const typing = rootTyping(setting, writes, destination);
  const isSimple = typing?.type !== undefined && schemas.builtIn(schemas.named(typing.type)) !== undefined;
  const isWhole = element !== undefined && destination.nodeType === ELEMENT;
  if (spec.keepName) {
    if (!isWhole || (typing?.element && !schemas.substitutes(nameOf(element), typing.element)))
      throw raised("mismatchedAssignmentFailure");
    replaceElement(setting, writes, destination, element);
  } else if (isWhole && !isSimple) replaceContent(destination as Element, element);
  else if (element && isNil(element)) throw raised("selectionFailure");
  else if (destination.nodeType === ATTRIBUTE) (destination as Attr).value = text;
  else destination.textContent = text;
}

function replaceElement({ store }: Setting, variables: readonly Declaration[], old: Node, fresh: Element): void {
  const { ownerDocument, parentNode } = old;
  parentNode!.replaceChild(ownerDocument!.importNode(fresh, true), old);
  for (const variable of variables) {
    for (const [part, root] of store.parts(variable))
      if (root === old) store.setPart(variable, part, ownerDocument!.documentElement!);
  }
}

export function validate({ store, schemas, budget }: Setting, variable: Declaration): void {
  const validator = new Validator(schemas, budget);
  for (const [part, element] of store.whole(variable)) {
    if (!validator.isValid(element, schemas.typeOf(typingOf(variable.type, part)))) throw raised("invalidVariables");
  }
}

/** Gives an element the attributes and children of another. */
export function replaceContent(target: Element, source: Element): void {
  const isDeclaration = ({ namespaceURI }: Attr): boolean => namespaceURI === XMLNS;
  for (const old of ownAttributes(target)) target.removeAttributeNode(old);
  for (const attribute of source.attributes) {
    // A prefix may occur in the content, but the target's own name must keep its meaning.
    if (isDeclaration(attribute) && (attribute.prefix === null || attribute.localName === target.prefix)) continue;
    target.setAttributeNS(attribute.namespaceURI, attribute.name, attribute.value);
  }
  target.textContent = "";
  for (const node of source.childNodes) target.appendChild(target.ownerDocument!.importNode(node, true));
}

function wholeMessage(selection: Selection): Declaration | undefined {
  if (selection.kind === "expression") {
    const { syntax, variables } = selection.xpath;
    const variable = syntax?.kind === "variable" ? variables.get(syntax.name) : undefined;
    return variable?.type.message ? variable : undefined;
  }
  if (selection.kind !== "variable" || selection.part || selection.property || selection.query) return undefined;
  return selection.variable.type.message ? selection.variable : undefined;
}

function select(setting: Setting, selection: Selection, spec: Copy, writes: readonly Declaration[]): Result {
  const { store } = setting;
  switch (selection.kind) {
    case "expression":
      return new Evaluation(setting, selection.xpath, writes).result();
    case "literal":
      return selection.isXml ? [elementOf(selection.content)] : selection.content;
    case "partnerLink": {
      const { variable, role } = selection;
      const assigned = role === "partnerRole" ? store.parts(variable).get("") : undefined;
      return [assigned ?? elementOf(serviceReference(`urn:${role}:${variable.name}`))];
    }
    case "variable": {
      const { variable, part = "", query, property } = selection;
      const partOf = (name: string): Element =>
        writes.length > 0 ? store.open(variable, name) : store.read(variable, name);
      if (property) return propertyOf(setting, property, variable.type, partOf, spec);
      return query ? new Evaluation(setting, query).result(partOf(part)) : [partOf(part)];
    }
    default:
      return [];
  }
}

function belowDocument(node: Node): Node {
  return node.nodeType === DOCUMENT ? node.firstChild! : node;
}

/** What the variable or part is declared as, if the node is the whole of one. */
function rootTyping({ store }: Setting, variables: readonly Declaration[], node: Node): Typing | undefined {
  for (const variable of variables) {
    for (const [part, root] of store.parts(variable)) if (root === node) return typingOf(variable.type, part);
  }
  return undefined;
}

function serviceReference(address: string): string {
  const reference = `<EndpointReference xmlns="http://www.w3.org/2005/08/addressing"><Address>${escapeXml(address)}</Address></EndpointReference>`;
  return `<service-ref xmlns="http://docs.oasis-open.org/wsbpel/2.0/serviceref">${reference}</service-ref>`;
}

/** An address is data, and is never contacted. Only WS-Addressing references and plain addresses are understood. */
function endpointOf(element: Element | undefined, text: string, { documents }: Setting): Element {
  if (!element || element.childElementCount === 0) return elementOf(serviceReference(text.trim()));
  const isAddressed = ["Address", "address"].some((name) => element.getElementsByTagNameNS("*", name).length > 0);
  if (!isAddressed && documents.dialect === "2.0") throw raised("unsupportedReference");
  return element;
}

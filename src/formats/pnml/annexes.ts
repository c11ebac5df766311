import { grouped } from "../../core/wording.js";
import type { Marking } from "../../net/net.js";
import { parseCount } from "../count.js";
import type { DataVariable, NetData } from "../model.js";
import { child, children, errorAt, requiredAttribute, type XmlElement } from "../xml/element.js";
import type { DraftNet, DraftNode } from "./draft.js";
import { representative } from "./join.js";
import { labelOf, labelText } from "./labels.js";

/** A marking has a count for every place, however few the file lists. */
const MAX_FINAL_COUNTS = 10_000_000;

/** The elements of this name in the net, on its pages, or beside it. */
function annexes(net: XmlElement, name: string): XmlElement[] {
  return [net, net.parent, ...children(net, "page")].flatMap((holder) => children(holder, name));
}

/** The places that a `<marking>` gives tokens, with their counts. */
function tokensIn(marking: XmlElement, net: DraftNet, role: string): [DraftNode, number][] {
  return children(marking, "place").flatMap((entry): [DraftNode, number][] => {
    const id = requiredAttribute(entry, "idref");
    const place = net.node(id);
    const count = parseCount(labelText(entry) ?? "1");
    if (typeof count === "string") throw errorAt(entry, `The ${role} marking of "${id}" ${count}`);
    if (count === 0) return [];
    if (place?.kind === "place") return [[representative(place), count]];
    throw errorAt(entry, `The ${role} marking names "${id}", which is no place.${net.suggestion(id)}`);
  });
}

/** Some data nets list their first tokens after the page, as they do the final ones. */
export function markInitially(net: DraftNet): void {
  const marking = child(annexes(net.element, "initialmarkings")[0], "marking");
  for (const [place, count] of marking ? tokensIn(marking, net, "initial") : []) place.tokens = count;
}

/** The declared final markings. Tools write an empty one to say that there is none. */
export function finalMarkings(net: DraftNet, places: number): Marking[] {
  const { element, nodes } = net;
  const declared = annexes(element, "finalmarkings")
    .flatMap((list) => children(list, "marking"))
    .map((marking) => ({ marking, tokens: tokensIn(marking, net, "final") }))
    .filter(({ tokens }) => tokens.length > 0);
  const markings = declared.map(({ marking, tokens }, index) => {
    if (index * places > MAX_FINAL_COUNTS) {
      throw errorAt(marking, `The final markings, times the places, pass the limit of ${grouped(MAX_FINAL_COUNTS)}.`);
    }
    const counts: Marking = new Float64Array(places);
    for (const [place, count] of tokens) counts[place.index] = count;
    return counts;
  });
  if (markings.length > 0) return markings;
  for (const node of nodes) {
    if (node.finalTokens) (markings[0] ??= new Float64Array(places))[representative(node).index] = node.finalTokens;
  }
  return markings;
}

export function netData({ element }: DraftNet, transitions: readonly DraftNode[]): NetData | undefined {
  const variables = annexes(element, "variables")
    .flatMap((list) => children(list, "variable"))
    .map(variableOf);
  if (variables.length === 0 && !transitions.some(({ data }) => data)) return undefined;
  return { variables, transitions: transitions.map(({ data }) => data ?? { reads: [], writes: [] }) };
}

function variableOf(element: XmlElement): DataVariable {
  const name = labelText(child(element, "name")) ?? requiredAttribute(element, "name");
  return {
    name,
    type: labelOf(element, "type"),
    initial: labelOf(element, "initialValue") ?? labelOf(element, "initialvalue"),
    min: labelOf(element, "minValue"),
    max: labelOf(element, "maxValue"),
    origin: { id: name, line: element.line, column: element.column },
  };
}

import type { Point } from "../../core/origin.js";
import { parseCount } from "../count.js";
import type { TransitionData } from "../model.js";
import { child, children, errorAt, requiredAttribute, type XmlElement } from "../xml/element.js";
import type { DraftArc } from "./draft-arcs.js";
import type { Dialect, DraftNet, DraftNode } from "./draft.js";
import { labelOf, labelText, originOf, pointOf, unsupported } from "./labels.js";

const WOPED_CENTRE = { x: 20, y: 20 };
const PIPE_AND_TAPAAL_CENTRE = { x: 15, y: 15 };
const LONGEST_COLOUR_LIST = 100_000;
const HIGH_LEVEL_LABELS = new Set(["hlinitialMarking", "hlinscription", "condition"]);
const PLAIN_LABEL_PARTS = new Set(["text", "value", "graphics", "toolspecific"]);
const ARC_KINDS = new Map<string, DraftArc["kind"]>([
  ["normal", "normal"],
  ["regular", "normal"],
  ["timed", "normal"],
  ["transport", "normal"],
  ["inhibitor", "inhibitor"],
  ["inhibition", "inhibitor"],
  ["inhibit", "inhibitor"],
  ["tapninhibitor", "inhibitor"],
  ["reset", "reset"],
  ["read", "read"],
  ["test", "read"],
  ["biflow", "read"],
]);

/** The count in a label of `element`, or undefined if it gives none. */
function countIn(element: XmlElement, name: string, dialect: Dialect, least = 0): number | undefined {
  // Most elements lack most labels, so this much is small enough to be inlined.
  const isMissing = element.children.length === 0 && element.attributes[name] === undefined;
  return isMissing ? undefined : givenCount(element, name, dialect, least);
}

function givenCount(element: XmlElement, name: string, dialect: Dialect, least: number): number | undefined {
  const label = child(element, name);
  if (
    label?.children.some(
      (part) => !PLAIN_LABEL_PARTS.has(part.name) || (part.name === "value" && part.children.length > 0),
    )
  ) {
    throw unsupported(label, "tokens with values or expressions on arcs (a coloured net)");
  }
  const text = labelOf(element, name);
  if (text === undefined) return undefined;
  const listsColours = text.length <= LONGEST_COLOUR_LIST && /^[^\d+-].*,/.test(text);
  const count = parseCount(listsColours ? ofOneColour(element, text, dialect) : text, least);
  if (typeof count === "number") return count;
  if (/#\(|cap\(/.test(text)) throw unsupported(element, "arc weights that depend on the marking");
  const what = name === "capacity" ? name : least > 0 ? "weight" : "marking";
  const { id, source, target } = element.attributes;
  const owner = id ? `"${id}"` : `the arc from "${source}" to "${target}"`;
  throw errorAt(label ?? element, `The ${what} of ${owner} ${count}`);
}

/** The count in PIPE's `Default,1,Red,0`. */
function ofOneColour(element: XmlElement, text: string, dialect: Dialect): string {
  const parts = text
    .replace(/,$/, "")
    .split(",")
    .map((part) => part.trim());
  if (parts.length % 2 === 1) return text;
  let count = "0";
  for (let index = 0; index < parts.length; index += 2) {
    if (Number(parts[index + 1]) === 0) continue;
    dialect.colour ??= parts[index];
    if (dialect.colour !== parts[index]) {
      throw unsupported(element, `several token colours ("${dialect.colour}" and "${parts[index]}")`);
    }
    count = parts[index + 1];
  }
  return count;
}

/** The element, if it has labels of a coloured net. */
function ifColoured(element: XmlElement, dialect: Dialect): XmlElement | undefined {
  for (const label of element.children) {
    const isSort =
      label.name === "type" && element.name === "place" && (dialect.symmetric || child(label, "structure"));
    if (isSort || HIGH_LEVEL_LABELS.has(label.name)) {
      dialect.symmetric = true;
      return element;
    }
  }
  return undefined;
}

export function readNode(element: XmlElement, kind: DraftNode["kind"], dialect: Dialect): DraftNode {
  const origin = originOf(element, requiredAttribute(element, "id"));
  const coloured = ifColoured(element, dialect);
  const node: DraftNode = { kind, origin, page: element.parent!, index: -1, tokens: 0, coloured };
  for (const part of element.children) {
    if (part.name !== "toolspecific" || part.attributes.tool !== "whynet") continue;
    node.originalId = child(part, "original")?.attributes.id;
    dialect.originalIds = true;
  }
  return node;
}

export function readPlace(element: XmlElement, dialect: Dialect): DraftNode {
  const place = readNode(element, "place", dialect);
  place.tokens = countIn(element, "initialMarking", dialect) ?? 0;
  if (child(element, "initialMarking")?.attributes.tokens !== undefined) dialect.namedWeights = true;
  const { invariant, positionX } = element.attributes;
  if (invariant !== undefined && !invariant.includes("inf")) dialect.timed = true;
  if (positionX !== undefined) dialect.toCentre = PIPE_AND_TAPAAL_CENTRE;
  if (child(element, "type")?.attributes.domain) throw unsupported(element, "typed Python tokens (a coloured net)");
  if (labelText(child(element, "type")) === "store") throw unsupported(element, "a data store of Yasper");
  const finalTokens = countIn(element, "finalMarking", dialect);
  if (finalTokens) place.finalTokens = finalTokens;
  const capacity = countIn(element, "capacity", dialect);
  if (capacity) place.capacity = capacity;
  if (capacity && place.tokens > capacity) {
    throw errorAt(element, `"${place.origin.id}" starts with ${place.tokens} tokens, but its capacity is ${capacity}.`);
  }
  return place;
}

export function readTransition(element: XmlElement, dialect: Dialect): DraftNode {
  const transition = readNode(element, "transition", dialect);
  const { invisible, urgent, player } = element.attributes;
  if (invisible === "true") transition.silent = true;
  if (urgent === "true" || labelOf(element, "timed") === "true" || child(element, "delay")) dialect.timed = true;
  if (player === "1") dialect.game = true;
  const priority = labelOf(element, "priority");
  if (priority !== undefined) dialect.priorities.add(priority);
  const type = labelText(child(element, "type"))?.toLowerCase();
  if (child(element, "splitType") || child(element, "jointype")) throw unsupported(element, "YAWL splits and joins");
  if (type === "xor") transition.exclusive = true;
  const data = dataOf(element);
  if (data) transition.data = data;
  for (const part of element.children) if (part.name === "toolspecific") readToolPart(part, transition, dialect);
  return transition;
}

function dataOf(transition: XmlElement): TransitionData | undefined {
  if (transition.children.length === 0 && transition.attributes.guard === undefined) return undefined;
  const guard = labelOf(transition, "guard") ?? labelText(child(child(transition, "guard"), "expression"));
  const names = (name: string): string[] => children(transition, name).flatMap((label) => labelText(label) ?? []);
  const access = { reads: names("readVariable"), writes: names("writeVariable") };
  if (guard !== undefined && guard.toLowerCase() !== "true") return { guard, ...access };
  return access.reads.length + access.writes.length > 0 ? access : undefined;
}

function readToolPart(part: XmlElement, transition: DraftNode, dialect: Dialect): void {
  const { tool, activity } = part.attributes;
  const { origin } = transition;
  if (activity?.includes("$invisible$")) transition.silent = true;
  if (tool === "ProM") {
    // ProM 4 and 5 append the kind of event to a name after a backslash and an n.
    const name = origin.name?.replace(/\\n(complete|normal|unknown:normal)?$/, "").replaceAll("\\n", " ");
    if (name !== undefined) origin.name = name || origin.id;
    if (child(part, "logevent")) transition.logged = dialect.logEvents = true;
  } else if (tool === "WoPeD") {
    dialect.toCentre = WOPED_CENTRE;
    if (Number(labelOf(part, "time") ?? 0) > 0) dialect.timed = true;
    const operator = child(part, "operator")?.attributes.id;
    if (operator && (origin.name ?? origin.id) === origin.id) origin.name = operator;
  } else if (tool === "StochasticPetriNet") {
    for (const property of children(part, "property")) {
      const { key } = property.attributes;
      const value = labelText(property);
      if (key === "invisible" && value?.toLowerCase() === "true") transition.silent = true;
      if (key === "distributionType" && value !== "IMMEDIATE") dialect.timed = true;
      if (key === "priority" && value !== undefined) dialect.priorities.add(value);
    }
  }
}

/** One arc, or the two halves of TAPAAL's `<transportArc>`. */
export function readArcs(element: XmlElement, dialect: Dialect, { arcs, table }: DraftNet): void {
  const { id, inscription } = element.attributes;
  const interval = inscription !== undefined && /^[[(]/.test(inscription);
  if (interval && !/^\[0, ?inf\)/.test(inscription)) dialect.timed = true;
  const kind = arcKind(element);
  const isNamed =
    dialect.namedWeights && !child(element, "inscription") && /^\d+$/.test(labelOf(element, "name") ?? "");
  const label = isNamed ? "name" : "inscription";
  const weight =
    kind === "reset"
      ? 1
      : (countIn(element, "weight", dialect, 1) ?? (interval ? 1 : (countIn(element, label, dialect, 1) ?? 1)));
  const arc: DraftArc = {
    id,
    line: element.line,
    column: element.column,
    source: table.add(requiredAttribute(element, "source")),
    target: table.add(requiredAttribute(element, "target")),
    kind,
    weight,
    bends: element.children.length > 0 ? bendsOf(element, dialect) : undefined,
    coloured: ifColoured(element, dialect),
    page: element.parent,
  };
  if (element.name !== "transportArc") return arcs.push(arc);
  const middle = table.add(requiredAttribute(element, "transition"));
  arcs.push({ ...arc, target: middle });
  arcs.push({ ...arc, source: middle });
}

function arcKind(arc: XmlElement): DraftArc["kind"] {
  if (arc.name === "inhibitorArc") return "inhibitor";
  const type = labelOf(arc, "arctype") ?? labelOf(arc, "type");
  if (type === undefined) return "normal";
  const kind = ARC_KINDS.get(type.toLowerCase());
  if (!kind) throw unsupported(arc, `an arc of the type "${type}"`);
  return kind;
}

function bendsOf(arc: XmlElement, dialect: Dialect): Point[] | undefined {
  // The path of PIPE and TAPAAL includes both ends.
  const path = children(arc, "arcpath");
  if (path.length > 0) dialect.toCentre = PIPE_AND_TAPAAL_CENTRE;
  const points = path.length > 0 ? path.slice(1, -1) : children(child(arc, "graphics"), "position");
  if (points.length === 0) return undefined;
  return points.flatMap(({ attributes: { x, y, xCoord, yCoord } }) => pointOf(x ?? xCoord, y ?? yCoord) ?? []);
}

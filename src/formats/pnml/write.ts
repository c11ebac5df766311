import type { Point } from "../../core/origin.js";
import { listed } from "../../core/wording.js";
import type { Arc, Net, NetNode } from "../../net/net.js";
import { fittedIds, renamingNotes } from "../ids.js";
import type { DataVariable, Model, TransitionData } from "../model.js";
import { Written } from "../written.js";
import { escapeXml, xmlName } from "../xml/escape.js";

const GRAMMAR = "http://www.pnml.org/version-2009/grammar";
const SILENT = '<toolspecific tool="ProM" version="6.4" activity="$invisible$"/>';

/** The ids under which `writePnml` writes the places, and after them the transitions. */
export function pnmlIds({ places, transitions }: Net): string[] {
  return fittedIds([...places, ...transitions], xmlName);
}

/** Writes standard PNML. What the standard lacks is written as ProM and PIPE write it. */
export function writePnml(model: Model): Written {
  const { net } = model;
  const ids = pnmlIds(net);
  const notes = [...renamingNotes("PNML", [...net.places, ...net.transitions], ids), ...extensionNotes(model)];
  if (net.transitions.some(({ fairness }) => fairness)) notes.push("PNML has no fairness, so it is left out.");
  return new Written(() => linesOf(model, ids), notes);
}

function extensionNotes({ net, data }: Model): string[] {
  const used = Object.entries({
    "final markings": net.finalMarkings.length > 0,
    capacities: net.places.some(({ capacity }) => capacity !== undefined),
    "inhibitor arcs": net.arcs.some(({ kind }) => kind === "inhibitor"),
    "reset arcs": net.arcs.some(({ kind }) => kind === "reset"),
    "silent transitions": net.transitions.some(({ silent }) => silent),
    data,
  }).flatMap(([feature, isUsed]) => (isUsed ? feature : []));
  if (used.length === 0) return [];
  return [`Standard PNML has no ${listed(used, "or")}, so the file uses the extensions of ProM and PIPE.`];
}

/** The ids are XML names, which need no escaping. */
function* linesOf({ net, data }: Model, ids: readonly string[]): Generator<string> {
  const { places, transitions, arcs } = net;
  const [netId, pageId, arcPrefix] = ["net", "page", "a"].map((wish) => unusedPrefix(wish, ids));
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<pnml xmlns="${GRAMMAR}/pnml">\n`;
  yield `  <net id="${netId}" type="${GRAMMAR}/ptnet">\n`;
  if (net.name) yield `    ${label("name", net.name)}\n`;
  yield `    <page id="${pageId}">\n`;
  for (let index = 0; index < places.length; index++) {
    const [place, id] = [places[index], ids[index]];
    const labels = label("initialMarking", place.tokens || undefined) + label("capacity", place.capacity);
    yield `      ${element("place", ` id="${id}"`, look(place, id) + labels)}\n`;
  }
  for (let index = 0; index < transitions.length; index++) {
    const [transition, id, own] = [transitions[index], ids[places.length + index], data?.transitions[index]];
    const content = look(transition, id) + (transition.silent ? SILENT : "") + (own ? accessOf(own) : "");
    yield `      ${element("transition", ` id="${id}"${attribute("guard", own?.guard)}`, content)}\n`;
  }
  for (let index = 0; index < arcs.length; index++) {
    const arc = arcs[index];
    yield `      ${arcElement(arc, arcPrefix + (index + 1), ids[arc.place], ids[places.length + arc.transition])}\n`;
  }
  yield "    </page>\n";
  yield* list(
    "finalmarkings",
    net.finalMarkings.map((marking) => markingElement(marking, ids)),
  );
  yield* list("variables", data?.variables.map(variableElement) ?? []);
  yield "  </net>\n</pnml>\n";
}

/** The wish, lengthened until no id consists of it and digits. */
function unusedPrefix(wish: string, ids: readonly string[]): string {
  const pattern = new RegExp(`^${wish}(_*)\\d*$`);
  const taken = new Set<number | undefined>();
  for (const id of ids) if (id.startsWith(wish)) taken.add(pattern.exec(id)?.[1].length);
  let length = 0;
  while (taken.has(length)) length++;
  return wish + "_".repeat(length);
}

function element(name: string, attributes: string, content: string): string {
  return content ? `<${name}${attributes}>${content}</${name}>` : `<${name}${attributes}/>`;
}

function attribute(name: string, value: string | undefined): string {
  return value === undefined ? "" : ` ${name}="${escapeXml(value)}"`;
}

function label(name: string, text: string | number | undefined): string {
  return text === undefined ? "" : `<${name}><text>${escapeXml(String(text))}</text></${name}>`;
}

function list(name: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`    <${name}>\n`, ...items.map((item) => `      ${item}\n`), `    </${name}>\n`];
}

function graphics(points: readonly Point[] | undefined): string {
  if (!points?.length) return "";
  return `<graphics>${points.map(({ x, y }) => `<position x="${decimal(x)}" y="${decimal(y)}"/>`).join("")}</graphics>`;
}

/** XML Schema's decimals have no exponent. */
function decimal(value: number): string {
  const text = String(value);
  return text.includes("e") ? String(BigInt(Math.round(value))) : text;
}

/** An id that is no XML name is kept for whynet to read back, and for other tools to show if there is no name. */
function look({ id, origin: { name, position } }: NetNode, writtenId: string): string {
  const drawn = graphics(position && [position]);
  if (id === writtenId || id === xmlName(id)) return label("name", name) + drawn;
  const kept = `<toolspecific tool="whynet" version="1"><original${attribute("id", id)}/></toolspecific>`;
  return label("name", name ?? id) + drawn + kept;
}

function accessOf({ reads, writes }: TransitionData): string {
  const each = (kind: string, names: readonly string[]): string =>
    names.map((name) => element(kind, "", escapeXml(name))).join("");
  return each("readVariable", reads) + each("writeVariable", writes);
}

function arcElement({ kind, weight, bends }: Arc, id: string, place: string, transition: string): string {
  const ends =
    kind === "output" ? `source="${transition}" target="${place}"` : `source="${place}" target="${transition}"`;
  // Each tool looks for the kind in a place of its own, and takes an arc without it for an ordinary one.
  const type = kind === "inhibitor" || kind === "reset" ? kind : undefined;
  const kinds = type ? `<type value="${type}"/>${label("arctype", type)}` : "";
  const content = label("inscription", weight === 1 ? undefined : weight) + kinds + graphics(bends);
  return element("arc", ` id="${id}" ${ends}${attribute("type", type)}`, content);
}

function markingElement(marking: Float64Array, ids: readonly string[]): string {
  let entries = "";
  marking.forEach((tokens, place) => {
    if (tokens > 0) entries += `<place idref="${ids[place]}"><text>${tokens}</text></place>`;
  });
  return element("marking", "", entries);
}

function variableElement({ name, type, initial, min, max }: DataVariable): string {
  const attributes = Object.entries({ type, initialValue: initial, minValue: min, maxValue: max });
  const written = attributes.map(([key, value]) => attribute(key, value)).join("");
  return element("variable", written, element("name", "", escapeXml(name)));
}

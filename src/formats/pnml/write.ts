import type { Point } from "../../core/origin.js";
import type { Arc, NetNode } from "../../net/net.js";
import { fittedIds, FreshIds, renamingNotes } from "../ids.js";
import type { DataVariable, Model, Written } from "../model.js";
import { escapeXml, xmlCharacters } from "../xml/escape.js";

const GRAMMAR = "http://www.pnml.org/version-2009/grammar";
const SILENT = '<toolspecific tool="ProM" version="6.4" activity="$invisible$"/>';

/** Writes standard PNML. What the standard lacks is written as ProM and PIPE write it. */
export function writePnml({ net, data }: Model): Written {
  const nodes = [...net.places, ...net.transitions];
  const ids = fittedIds(nodes, xmlCharacters);
  const fresh = new FreshIds(ids);
  const transitionId = (transition: number): string => ids[net.places.length + transition];

  const places = net.places.map((place, index) => {
    const labels = label("initialMarking", place.tokens || undefined) + label("capacity", place.capacity);
    return element("place", { id: ids[index] }, look(place) + labels);
  });
  const transitions = net.transitions.map((transition, index) => {
    const { guard, reads = [], writes = [] } = data?.transitions[index] ?? {};
    const access = [
      ...reads.map((name) => element("readVariable", {}, escapeXml(name))),
      ...writes.map((name) => element("writeVariable", {}, escapeXml(name))),
    ];
    const content = look(transition) + (transition.silent ? SILENT : "") + access.join("");
    return element("transition", { id: transitionId(index), guard }, content);
  });
  const arcs = net.arcs.map((arc, index) =>
    arcElement(arc, fresh.like(`a${index + 1}`), ids[arc.place], transitionId(arc.transition)),
  );
  const markings = net.finalMarkings.map((marking) => {
    const entries = [...marking].map((tokens, place) =>
      tokens > 0 ? element("place", { idref: ids[place] }, `<text>${tokens}</text>`) : "",
    );
    return element("marking", {}, entries.join(""));
  });

  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<pnml xmlns="${GRAMMAR}/pnml">`,
    `  <net id="${fresh.like("net")}" type="${GRAMMAR}/ptnet">`,
    ...(net.name ? [`    ${label("name", net.name)}`] : []),
    `    <page id="${fresh.like("page")}">`,
    ...[...places, ...transitions, ...arcs].map((line) => `      ${line}`),
    "    </page>",
    ...list("finalmarkings", markings),
    ...list("variables", data?.variables.map(variableElement) ?? []),
    "  </net>",
    "</pnml>\n",
  ];
  return { content: lines.join("\n"), notes: renamingNotes("PNML", nodes, ids) };
}

function element(name: string, attributes: Record<string, string | number | undefined>, content = ""): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escapeXml(String(value))}"`,
  );
  return `<${name}${written.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}

function label(name: string, text: string | number | undefined): string {
  return text === undefined ? "" : `<${name}><text>${escapeXml(String(text))}</text></${name}>`;
}

function list(name: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`    <${name}>`, ...items.map((item) => `      ${item}`), `    </${name}>`];
}

function graphics(points: readonly Point[] = []): string {
  return points.length === 0
    ? ""
    : element("graphics", {}, points.map(({ x, y }) => element("position", { x, y })).join(""));
}

function look({ origin: { name, position } }: NetNode): string {
  return label("name", name) + graphics(position && [position]);
}

function arcElement({ kind, weight, bends }: Arc, id: string, place: string, transition: string): string {
  const [source, target] = kind === "output" ? [transition, place] : [place, transition];
  // Each tool looks for the kind in a place of its own, and takes an arc without it for an ordinary one.
  const type = kind === "inhibitor" || kind === "reset" ? kind : undefined;
  const kinds = type ? element("type", { value: type }) + label("arctype", type) : "";
  return element(
    "arc",
    { id, source, target, type },
    label("inscription", weight === 1 ? undefined : weight) + kinds + graphics(bends),
  );
}

function variableElement({ name, type, initial, min, max }: DataVariable): string {
  return element(
    "variable",
    { type, initialValue: initial, minValue: min, maxValue: max },
    element("name", {}, escapeXml(name)),
  );
}

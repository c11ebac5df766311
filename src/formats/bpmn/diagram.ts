import type { Point } from "../../core/origin.js";
import { child, children, type XmlElement } from "../xml/element.js";
import { escapeXml } from "../xml/escape.js";
import { XmlSplicer } from "../xml/splice.js";
import type { Definitions } from "./elements.js";
import { layOut } from "./layout.js";
import { ElementIndex, flag, nameOf, numbersOf } from "./parse-node.js";
import type { Box, Plane } from "./plane.js";

/** What a file draws, and a text that draws it. */
export interface Diagram {
  readonly planes: readonly Plane[];
  readonly xml: string;
  /** The file has no diagram, so this one is ours. */
  readonly isLaidOut: boolean;
}

const DI = "http://www.omg.org/spec";

/** The file's own diagrams, or else one that is laid out for it. */
export function diagramOf(text: string, definitions: Definitions): Diagram {
  const splicer = new XmlSplicer(text);
  const [root] = splicer.elements;
  const index = new ElementIndex();
  for (const element of splicer.elements) if (!element.name.startsWith("BPMN")) index.register(element);
  const drawings = children(root, "BPMNDiagram");
  const ids = new Set(definitions.nodes.map(({ origin }) => origin.id));
  const drawn = drawings.map((drawing, number) => planeOf(drawing, number, index));
  const planes = drawn.filter(({ shapes }) => shapes.some(({ id }) => ids.has(id)));
  if (planes.length > 0) return { planes, xml: text, isLaidOut: false };

  const laidOut = layOut(definitions, child(root, "collaboration")?.attributes.id);
  for (const drawing of drawings) splicer.replace(drawing);
  splicer.follow(root.children.at(-1)!, ...laidOut.map(planeXml));
  return { planes: laidOut, xml: splicer.toString(), isLaidOut: true };
}

function planeOf(drawing: XmlElement, number: number, index: ElementIndex): Plane {
  const plane = child(drawing, "BPMNPlane");
  const boxOf = (owner: XmlElement | undefined): Box | undefined => {
    const bounds = child(owner, "Bounds");
    const [x, y, width, height] = bounds ? numbersOf(bounds, "x", "y", "width", "height") : [];
    return width > 0 && height > 0 ? { x, y, width, height } : undefined;
  };
  const parts = (name: string): { id: string; tag: string; name?: string; label?: Box; part: XmlElement }[] =>
    children(plane, name).flatMap((part) => {
      const element = index.find(part.attributes.bpmnElement);
      if (!element) return [];
      const text = element.name === "textAnnotation" ? child(element, "text")?.text.trim() : nameOf(element);
      return {
        id: element.attributes.id!.trim(),
        tag: element.name,
        name: text,
        label: boxOf(child(part, "BPMNLabel")),
        part,
      };
    });
  const shapes = parts("BPMNShape").flatMap(({ part, ...shape }) => {
    const box = boxOf(part);
    return box ? { ...shape, box, isExpanded: flag(part, "isExpanded") } : [];
  });
  const edges = parts("BPMNEdge").flatMap(({ part, ...edge }) => {
    const points = children(part, "waypoint").map((point) => numbersOf(point, "x", "y"));
    return points.length > 1 ? { ...edge, points: points.map(([x, y]): Point => ({ x, y })) } : [];
  });
  return { number, element: plane?.attributes.bpmnElement ?? "", shapes, edges };
}

function planeXml({ number, element, shapes, edges }: Plane): string {
  const shapesXml = shapes.map(({ id, box: { x, y, width, height }, isExpanded, tag }) => {
    const flags = `${isExpanded ? ' isExpanded="true"' : ""}${tag === "exclusiveGateway" ? ' isMarkerVisible="true"' : ""}`;
    return `<d:BPMNShape bpmnElement="${escapeXml(id)}"${flags}><c:Bounds x="${x}" y="${y}" width="${width}" height="${height}"/></d:BPMNShape>`;
  });
  const edgesXml = edges.map(({ id, points }) => {
    const waypoints = points.map(({ x, y }) => `<i:waypoint x="${x}" y="${y}"/>`).join("");
    return `<d:BPMNEdge bpmnElement="${escapeXml(id)}">${waypoints}</d:BPMNEdge>`;
  });
  const namespaces = `xmlns:d="${DI}/BPMN/20100524/DI" xmlns:c="${DI}/DD/20100524/DC" xmlns:i="${DI}/DD/20100524/DI"`;
  return `<d:BPMNDiagram ${namespaces} id="whynet-diagram-${number}"><d:BPMNPlane bpmnElement="${escapeXml(element)}">${[...shapesXml, ...edgesXml].join("")}</d:BPMNPlane></d:BPMNDiagram>`;
}

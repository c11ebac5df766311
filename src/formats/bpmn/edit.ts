import type { Point } from "../../core/origin.js";
import { FreshIds } from "../ids.js";
import { child, children, type XmlElement } from "../xml/element.js";
import { escapeXml } from "../xml/escape.js";
import { qualified, XmlSplicer } from "../xml/splice.js";
import type { GatewayKind } from "./elements.js";
import { ElementIndex } from "./parse-node.js";

/** One change to a BPMN model. A new gateway takes over all flows into (`add-join`) or out of (`add-split`) the node. */
export interface BpmnEdit {
  readonly action: "change-gateway" | "add-join" | "add-split";
  /** The id of the gateway to change, or of the node beside the new one. */
  readonly node: string;
  readonly gateway: GatewayKind;
}

/** The size of a new gateway, and the gap that it leaves to its node, in the diagram's units. */
const SIZE = 36;
const GAP = 14;

/** The file with the change made, in its diagram too. All else stays as it is written. */
export function applyEdit(text: string, edit: BpmnEdit): string {
  const editor = new Editor(text);
  if (edit.action === "change-gateway") editor.changeGateway(edit);
  else editor.addGateway(edit);
  return editor.xml.toString();
}

class Editor {
  readonly xml: XmlSplicer;
  private readonly index = new ElementIndex();

  constructor(text: string) {
    this.xml = new XmlSplicer(text);
    for (const element of this.xml.elements) this.index.register(element);
  }

  changeGateway({ node, gateway }: BpmnEdit): void {
    const { xml } = this;
    const element = this.index.find(node)!;
    const decides = gateway === "exclusive" || gateway === "inclusive";
    xml.retag(element, `${gateway}Gateway`, {
      instantiate: undefined,
      eventGatewayType: undefined,
      ...(!decides && { default: undefined }),
    });
    const conditions = decides
      ? []
      : this.flowsAt(element, "sourceRef").flatMap((flow) => children(flow, "conditionExpression"));
    for (const part of [...conditions, ...children(element, "activationCondition")]) xml.replace(part);
  }

  addGateway({ action, node, gateway }: BpmnEdit): void {
    const { xml } = this;
    const isJoin = action === "add-join";
    const [end, side, otherSide] = isJoin
      ? ["targetRef", "incoming", "outgoing"]
      : ["sourceRef", "outgoing", "incoming"];
    const element = this.index.find(node)!;
    const flows = this.flowsAt(element, end);
    const fresh = new FreshIds(this.index.keys());
    const [id, flowId] = [isJoin ? "join" : "split", "flow"].map((word) => escapeXml(fresh.like(`${node}_${word}`)));
    const tag = (name: string, attributes: string, content = ""): string =>
      `<${qualified(element, name)}${attributes}${content ? `>${content}</${qualified(element, name)}>` : " />"}`;

    for (const flow of flows) xml.retag(flow, flow.name, { [end]: id });
    const [first, ...others] = children(element, side);
    if (first) xml.replace(first, tag(side, "", flowId));
    for (const other of others) xml.replace(other);
    const moved = flows.map((flow) => tag(side, "", escapeXml(flow.attributes.id!))).join("");
    const references = isJoin ? moved + tag(otherSide, "", flowId) : tag(otherSide, "", flowId) + moved;
    const fallback = isJoin ? undefined : element.attributes.default;
    if (fallback) xml.retag(element, element.name, { default: undefined });
    const [source, target] = isJoin ? [id, escapeXml(node)] : [escapeXml(node), id];
    xml.follow(
      element,
      tag(`${gateway}Gateway`, ` id="${id}"${fallback ? ` default="${escapeXml(fallback)}"` : ""}`, references),
      tag("sequenceFlow", ` id="${flowId}" sourceRef="${source}" targetRef="${target}"`),
    );
    this.draw(element, flows, isJoin, id, flowId);
  }

  /** Draws the gateway close to its node, and bends the flows to it. */
  private draw(node: XmlElement, flows: readonly XmlElement[], isJoin: boolean, id: string, flowId: string): void {
    const { xml } = this;
    const drawn = (element: XmlElement): XmlElement | undefined =>
      xml.elements.find(
        ({ name, attributes }) =>
          /^BPMN(Shape|Edge)$/.test(name) && this.index.find(attributes.bpmnElement) === element,
      );
    const shape = drawn(node);
    const bounds = child(shape, "Bounds");
    const edges = flows.map((flow) => children(drawn(flow), "waypoint")).filter(({ length }) => length > 1);
    if (!shape || !bounds || edges.length === 0) return;
    const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => Number(bounds.attributes[name]));
    const outward = isJoin ? -1 : 1;
    const rim = { x: isJoin ? left : left + width, y: top + height / 2 };
    const centre = { x: rim.x + outward * (GAP + SIZE / 2), y: rim.y };
    const declarations = (like: XmlElement): string =>
      Object.entries(like.attributes)
        .flatMap(([key, value]) => (/^xmlns\b/.test(key) ? ` ${key}="${escapeXml(value!)}"` : []))
        .join("");
    const open = (like: XmlElement, name = like.name): string => `<${qualified(like, name)}${declarations(like)}`;
    const waypoints = (points: Point[]): string =>
      (isJoin ? points : points.toReversed()).map(({ x, y }) => `${open(edges[0][0])} x="${x}" y="${y}" />`).join("");
    for (const edge of edges) {
      const [far, ...rest] = isJoin ? edge : edge.toReversed();
      const start = { x: Number(far.attributes.x), y: Number(far.attributes.y) };
      const rise = Math.abs(start.y - centre.y) < SIZE / 2 ? 0 : Math.sign(start.y - centre.y);
      const corner = rise === 0 ? [] : [{ x: centre.x, y: start.y }];
      const tip = { x: centre.x + (rise === 0 ? (outward * SIZE) / 2 : 0), y: centre.y + (rise * SIZE) / 2 };
      xml.replace(far, waypoints([start, ...corner, tip]));
      for (const point of rest) xml.replace(point);
    }
    const box = `${open(bounds)} x="${centre.x - SIZE / 2}" y="${centre.y - SIZE / 2}" width="${SIZE}" height="${SIZE}" />`;
    const link = waypoints([{ x: rim.x + outward * GAP, y: rim.y }, rim]);
    xml.follow(
      shape,
      `${open(shape)} id="${id}_di" bpmnElement="${id}">${box}</${qualified(shape, "BPMNShape")}>`,
      `${open(shape, "BPMNEdge")} id="${flowId}_di" bpmnElement="${flowId}">${link}</${qualified(shape, "BPMNEdge")}>`,
    );
  }

  private flowsAt(node: XmlElement, end: string): XmlElement[] {
    return this.xml.elements.filter(
      ({ name, attributes }) => name === "sequenceFlow" && this.index.find(attributes[end]) === node,
    );
  }
}

import type { Point } from "../../core/origin.js";
import { FreshIds } from "../ids.js";
import { child, children, namespaceOf, type XmlElement } from "../xml/element.js";
import { escapeXml } from "../xml/escape.js";
import { qualified, XmlSplicer } from "../xml/splice.js";
import type { GatewayKind } from "./elements.js";
import { ElementIndex, numbersOf } from "./parse-node.js";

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
    const shape = this.drawings().get(element);
    if (shape?.attributes.isMarkerVisible !== undefined)
      xml.retag(shape, shape.name, { isMarkerVisible: gateway === "exclusive" ? "true" : undefined });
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
    const word = isJoin ? "join" : "split";
    const [id, flowId, shapeId, edgeId] = [word, "flow", `${word}_di`, "flow_di"].map((suffix) =>
      escapeXml(fresh.like(`${node}_${suffix}`)),
    );
    const tag = (name: string, attributes: string, content = ""): string =>
      markupLike(element, element.parent!, { name, attributes, content });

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
    for (const reference of xml.elements) {
      if (reference.name === "flowNodeRef" && this.index.find(reference.text) === element)
        xml.follow(reference, markupLike(reference, reference.parent!, { content: id }));
    }
    this.draw(element, flows, isJoin, {
      shape: ` id="${shapeId}" bpmnElement="${id}"${gateway === "exclusive" ? ' isMarkerVisible="true"' : ""}`,
      edge: ` id="${edgeId}" bpmnElement="${flowId}"`,
    });
  }

  /** Draws the gateway close to its node, and bends the flows to it. `added` has the new parts' attributes. */
  private draw(
    node: XmlElement,
    flows: readonly XmlElement[],
    isJoin: boolean,
    added: { shape: string; edge: string },
  ): void {
    const { xml } = this;
    const drawings = this.drawings();
    const shape = drawings.get(node);
    const bounds = child(shape, "Bounds");
    const edges = flows
      .flatMap((flow) => drawings.get(flow) ?? [])
      .filter((edge) => children(edge, "waypoint").length > 1);
    if (!shape || !bounds || edges.length === 0) return;
    const plane = shape.parent!;
    const [left, top, width, height] = numbersOf(bounds, "x", "y", "width", "height");
    const outward = isJoin ? -1 : 1;
    const rim = { x: isJoin ? left : left + width, y: top + height / 2 };
    const centre = { x: rim.x + outward * (GAP + SIZE / 2), y: rim.y };
    const waypoints = (points: Point[], within: XmlElement): string =>
      (isJoin ? points : points.toReversed())
        .map(({ x, y }) => markupLike(child(edges[0], "waypoint")!, within, { attributes: ` x="${x}" y="${y}"` }))
        .join("");
    for (const edge of edges) {
      const [far, ...rest] = isJoin ? children(edge, "waypoint") : children(edge, "waypoint").toReversed();
      const [x, y] = numbersOf(far, "x", "y");
      const rise = Math.abs(y - centre.y) < SIZE / 2 ? 0 : Math.sign(y - centre.y);
      const corner = rise === 0 ? [] : [{ x: centre.x, y }];
      const tip = { x: centre.x + (rise === 0 ? (outward * SIZE) / 2 : 0), y: centre.y + (rise * SIZE) / 2 };
      xml.retag(edge, edge.name, { [isJoin ? "targetElement" : "sourceElement"]: undefined });
      xml.replace(far, waypoints([{ x, y }, ...corner, tip], edge));
      for (const point of rest) xml.replace(point);
    }
    const box = ` x="${centre.x - SIZE / 2}" y="${centre.y - SIZE / 2}" width="${SIZE}" height="${SIZE}"`;
    const link = waypoints([{ x: rim.x + outward * GAP, y: rim.y }, rim], plane);
    xml.follow(
      shape,
      markupLike(shape, plane, { attributes: added.shape, content: markupLike(bounds, plane, { attributes: box }) }),
      markupLike(shape, plane, { name: "BPMNEdge", attributes: added.edge, content: link }),
    );
  }

  /** Each element's first shape or edge. */
  private drawings(): Map<XmlElement | undefined, XmlElement> {
    const parts = this.xml.elements.filter(({ name }) => name === "BPMNShape" || name === "BPMNEdge");
    return new Map(parts.toReversed().map((part) => [this.index.find(part.attributes.bpmnElement), part]));
  }

  private flowsAt(node: XmlElement, end: string): XmlElement[] {
    return this.xml.elements.filter(
      ({ name, attributes }) => name === "sequenceFlow" && this.index.find(attributes[end]) === node,
    );
  }
}

/** An element in the namespace of `like`, to stand inside `within`. The attributes and the content must be escaped. */
function markupLike(
  like: XmlElement,
  within: XmlElement,
  { name = like.name, attributes = "", content = "" }: { name?: string; attributes?: string; content?: string },
): string {
  const namespace = namespaceOf(like) ?? "";
  const isKnown = namespace === (namespaceOf(within, like.prefix) ?? "");
  const declaration = isKnown ? "" : ` xmlns${like.prefix && `:${like.prefix}`}="${escapeXml(namespace)}"`;
  const tag = qualified(like, name);
  return `<${tag}${declaration}${attributes}${content ? `>${content}</${tag}>` : " />"}`;
}

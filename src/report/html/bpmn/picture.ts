import type { Point } from "../../../core/origin.js";
import { centreOf, type Box, type Edge, type Plane, type Shape } from "../../../formats/bpmn/plane.js";
import { wrap } from "../labels.js";
import { badgeShape, badgeWord, byKey, tokenText, type Highlight } from "../marks.js";
import { attributes, markup, type Content, type Html } from "../markup.js";

const MARGIN = 50;
const LINE_HEIGHT = 14;
const SIGNS = new Map([
  ["exclusiveGateway", "✕"],
  ["parallelGateway", "+"],
  ["inclusiveGateway", "◯"],
  ["complexGateway", "✱"],
  ["eventBasedGateway", "◎"],
]);

/**
 * The planes, one below the other, as a plain drawing that bears the keys, marks and tokens.
 * Where scripts run, bpmn-js draws into each plane's `.notation`, and the plain drawing shows its marks only.
 */
export function diagramSvg(
  planes: readonly Plane[],
  highlights: readonly Highlight[],
  tokens: ReadonlyMap<string, number>,
): Html {
  const marks = byKey(highlights);
  const keyed = ({ id, name }: Shape | Edge, kind: string, parts: Content, corner: Point, spot: Point): Html => {
    const highlight = marks.get(id);
    const word = badgeWord(highlight);
    const links = attributes({
      "data-key": id,
      "data-mark": highlight?.mark,
      ...(word !== "" && { tabindex: 0, role: "button" }),
    });
    return markup`<g class="${kind}"${links}><title>${name ?? id}</title>${parts}<text class="tokens" x="${spot.x}" y="${spot.y + 6}">${tokenText(tokens.get(id))}</text><g transform="translate(${corner.x} ${corner.y})"><g class="badge">${badgeShape(word)}</g></g></g>\n`;
  };
  let [width, height] = [0, 0];
  const groups = planes.map((plane) => {
    const bounds = boundsOf(plane);
    const shift = `translate(${MARGIN - bounds.x} ${height + MARGIN - bounds.y})`;
    width = Math.max(width, Math.ceil(bounds.width + 2 * MARGIN));
    height += Math.ceil(bounds.height + 2 * MARGIN);
    const largestFirst = plane.shapes.toSorted((a, b) => b.box.width * b.box.height - a.box.width * a.box.height);
    const shapes = largestFirst.map((shape) => {
      const { x, y, width: across } = shape.box;
      if (isBackdrop(shape)) return markup`<g class="backdrop">${outline(shape)}${caption(shape)}</g>`;
      const kind = shape.tag === "endEvent" ? "end" : shape.isExpanded ? "expanded" : "node";
      // Above a boundary event lies its activity's name.
      const corner =
        shape.tag === "boundaryEvent"
          ? { x: x + across + 68, y: y + across + 4 }
          : { x: x + across / 2 + 34, y: y - 3 };
      return keyed(shape, kind, [outline(shape), caption(shape)], corner, { x: x + across, y });
    });
    const edges = plane.edges.map((edge) => {
      const middle = middleOf(edge.points);
      const label = edge.label ? centreOf(edge.label) : { x: middle.x, y: middle.y - 12 };
      const parts = [line(edge), text(edge.name, label, 16)];
      if (!edge.tag.endsWith("Flow")) return markup`<g class="flow dashed">${parts}</g>`;
      return keyed(
        edge,
        edge.tag === "messageFlow" ? "flow dashed" : "flow",
        parts,
        { x: middle.x + 30, y: middle.y + 36 },
        middle,
      );
    });
    return markup`<g transform="${shift}"><g class="notation" data-plane="${plane.number}"></g><g class="plain">${shapes}${edges}</g></g>`;
  });
  return markup`<svg class="bpmn on-white" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}"><rect class="sheet" width="${width}" height="${height}" rx="8"/>${groups}</svg>`;
}

function isBackdrop({ tag }: Shape): boolean {
  return /^(participant|lane|group|textAnnotation|data.*)$/.test(tag);
}

function outline({ tag, box }: Shape): Html {
  const { x, y, width, height } = box;
  const centre = centreOf(box);
  if (tag.endsWith("Event")) return markup`<circle class="shape" cx="${centre.x}" cy="${centre.y}" r="${width / 2}"/>`;
  if (!tag.endsWith("Gateway"))
    return markup`<rect class="shape" x="${x}" y="${y}" width="${width}" height="${height}" rx="${/^(participant|lane)$/.test(tag) ? 0 : 10}"/>`;
  return markup`<path class="shape" d="M${centre.x} ${y}L${x + width} ${centre.y}L${centre.x} ${y + height}L${x} ${centre.y}z"/><text class="words sign" x="${centre.x}" y="${centre.y + 8}">${SIGNS.get(tag)}</text>`;
}

function caption({ tag, name, box, label, isExpanded }: Shape): Content {
  const { x, y } = centreOf(box);
  if (tag === "participant" || tag === "lane")
    return markup`<g transform="translate(${box.x + 15} ${y})rotate(-90)">${text(name, { x: 0, y: 0 }, box.height / 7)}</g>`;
  if (/Event$|Gateway$|^data/.test(tag))
    return text(name, label ? centreOf(label) : { x, y: box.y + box.height + 18 }, 16);
  return text(name, { x, y: isExpanded ? box.y + 16 : y }, box.width / 7);
}

function text(words: string | undefined, { x, y }: Point, characters: number): Content {
  const lines = words === undefined ? [] : wrap(words, Math.min(200, Math.max(8, Math.floor(characters))), 4);
  const top = y + 4 - ((lines.length - 1) * LINE_HEIGHT) / 2;
  return lines.map((one, index) => markup`<text class="words" x="${x}" y="${top + index * LINE_HEIGHT}">${one}</text>`);
}

function line({ points }: Edge): Html {
  const [before, tip] = points.slice(-2);
  const angle = Math.round((Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI);
  return markup`<path class="shape" d="M${points.map(({ x, y }) => `${x} ${y}`).join("L")}"/><polygon class="head" points="0,0 -10,-4 -10,4" transform="translate(${tip.x} ${tip.y})rotate(${angle})"/>`;
}

/** The middle of the longest stretch. */
function middleOf(points: readonly Point[]): Point {
  const length = (index: number): number =>
    Math.hypot(points[index].x - points[index - 1].x, points[index].y - points[index - 1].y);
  const end = points.reduce((best, _, index) => (index > 0 && length(index) > length(best) ? index : best), 1);
  return { x: (points[end - 1].x + points[end].x) / 2, y: (points[end - 1].y + points[end].y) / 2 };
}

function boundsOf({ shapes, edges }: Plane): Box {
  const boxes = [
    ...shapes.map(({ box }) => box),
    ...[...shapes, ...edges].flatMap(({ label, name }) => (name && label) || []),
  ];
  const points = [
    ...boxes.flatMap((box) => [box, { x: box.x + box.width, y: box.y + box.height }]),
    ...edges.flatMap((edge) => edge.points),
  ];
  const extreme = (pick: typeof Math.min, axis: "x" | "y"): number =>
    points.reduce((found, point) => pick(found, point[axis]), points[0][axis]);
  const [x, y] = [extreme(Math.min, "x"), extreme(Math.min, "y")];
  return { x, y, width: extreme(Math.max, "x") - x, height: extreme(Math.max, "y") - y };
}

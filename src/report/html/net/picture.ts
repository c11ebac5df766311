import { displayName, type Point } from "../../../core/origin.js";
import { counted } from "../../../core/wording.js";
import type { Net } from "../../../net/net.js";
import { badgeShape, badgeWord, byKey, tokenText, type Highlight } from "../marks.js";
import { attributes, markup, type Html } from "../markup.js";
import { coordinates, LABEL_GAP, LINE_HEIGHT, nodeKey, nodeOf } from "./geometry.js";
import type { Excerpt, Layout, Link, NodeIndex, Route, Shape } from "./geometry.js";

/** How a net looks before any script has run. */
export interface Look {
  readonly highlights: readonly Highlight[];
  readonly marking: ArrayLike<number>;
}

/** Room for the badges, which stand out to the upper left. */
const PADDING = { left: 66, top: 20, right: 12, bottom: 8 };

/** On a wider box the badge stands at the right, where it is clear of the arrows and of the box before it. */
const WIDE_BOX = 130;

/** A laid-out net as SVG, with the keys, badges and tokens that a board sets anew for each scene. */
export function netSvg(net: Net, { nodes, links }: Excerpt, layout: Layout, { highlights, marking }: Look): Html {
  const marks = byKey(highlights);
  const arcs = links.map((link, index) => {
    const [from, to] = [nodeKey(net, link.from), nodeKey(net, link.to)];
    const kind = `arc${link.skips ? " skip" : ""}${marks.has(from) && marks.has(to) ? " lit" : ""}`;
    return markup`<g class="${kind}" data-from="${from}" data-to="${to}">${arcShape(link, layout.routes[index])}</g>`;
  });
  const drawn = nodes.map((node, index) =>
    nodeShape(net, node, layout.nodes[index], marks.get(nodeKey(net, node)), marking),
  );
  const { x, y, width, height } = bounds(layout);
  const kind = highlights.length > 0 ? "net dims" : "net";
  return markup`<svg class="${kind}" viewBox="${x} ${y} ${width} ${height}" width="${width}" height="${height}">${arcs}${drawn}</svg>`;
}

function nodeShape(
  net: Net,
  node: NodeIndex,
  shape: Shape & Point,
  highlight: Highlight | undefined,
  marking: ArrayLike<number>,
): Html {
  const { isPlace, width, height, lines, label } = shape;
  const element = nodeOf(net, node);
  const word = badgeWord(highlight);
  const links = attributes({
    "data-key": nodeKey(net, node),
    "data-mark": highlight?.mark,
    ...(word !== "" && { tabindex: 0, role: "button" }),
  });
  const outline = isPlace
    ? markup`<circle class="shape" r="${width / 2}"/><text class="tokens" y="6">${tokenText(marking[node])}</text>`
    : markup`<rect class="shape" x="${-width / 2}" y="${-height / 2}" width="${width}" height="${height}" rx="3"/>`;
  const top = label === "below" ? height / 2 + 14 : 4.5 - ((lines.length - 1) * LINE_HEIGHT) / 2;
  const x = label === "right" ? width / 2 + LABEL_GAP + shape.textWidth / 2 : undefined;
  const text = lines.map(
    (line, index) => markup`<text${attributes({ x, y: top + index * LINE_HEIGHT })}>${line}</text>`,
  );
  const corner = coordinates(
    isPlace
      ? { x: -9, y: -9 }
      : { x: width > WIDE_BOX ? width / 2 + 6 : Math.min(-9, 30 - width / 2), y: 3 - height / 2 },
  );
  const kind = isPlace ? "place" : "silent" in element && element.silent ? "transition silent" : "transition";
  return markup`<g class="${kind}" transform="translate(${coordinates(shape)})"${links}><title>${displayName(element.origin)}</title>${outline}${text}<g transform="translate(${corner})"><g class="badge">${badgeShape(word)}</g></g></g>\n`;
}

function arcShape({ arc, skips }: Link, { path, end, tip, middle }: Route): Html {
  const angle = Math.round((Math.atan2(tip.y - end.y, tip.x - end.x) * 180) / Math.PI);
  const head = HEADS[arc?.kind ?? "input"];
  const words = skips ? counted(skips, "step") : arc !== undefined && arc.weight > 1 ? String(arc.weight) : undefined;
  const caption = words && markup`<text x="${Math.round(middle.x)}" y="${Math.round(middle.y) + 4}">${words}</text>`;
  return markup`<path d="${path}"/><path class="${arc?.kind === "inhibitor" ? "ring" : "head"}" d="${head}" transform="translate(${coordinates(tip)})rotate(${angle})"/>${caption}`;
}

const ARROW = "M0,0l-9,-4v8z";
const HEADS = {
  input: ARROW,
  output: ARROW,
  inhibitor: "M0,0a4,4 0 0 0-8,0a4,4 0 0 0 8,0",
  reset: `${ARROW}m-7,0l-9,-4v8z`,
};

function bounds({ nodes, bends }: Layout): Point & { width: number; height: number } {
  const corners = nodes.flatMap(({ x, y, width, height, label, textWidth, lines }) => {
    const half = Math.max(width, label === "below" ? textWidth : 0) / 2;
    const textHeight = lines.length * LINE_HEIGHT;
    const below = label === "below" ? height / 2 + textHeight + 4 : Math.max(height, textHeight) / 2;
    return [
      { x: x - half, y: y - height / 2 },
      { x: x + half + (label === "right" ? textWidth + LABEL_GAP : 0), y: y + below },
    ];
  });
  const points = [...corners, ...bends];
  const extreme = (pick: typeof Math.min, axis: "x" | "y"): number =>
    Math.round(points.reduce((found, point) => pick(found, point[axis]), points[0]?.[axis] ?? 0));
  const [x, y] = [extreme(Math.min, "x") - PADDING.left, extreme(Math.min, "y") - PADDING.top];
  return {
    x,
    y,
    width: extreme(Math.max, "x") + PADDING.right - x,
    height: extreme(Math.max, "y") + PADDING.bottom - y,
  };
}

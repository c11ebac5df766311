import type { Budget } from "../../../core/budget.js";
import type { Point } from "../../../core/origin.js";
import type { Net } from "../../../net/net.js";
import { tryLayout } from "../layout.js";
import {
  coordinates,
  LABEL_GAP,
  LINE_HEIGHT,
  shapeOf,
  twinTest,
  type Excerpt,
  type Layout,
  type Route,
  type Shape,
} from "./geometry.js";

/** What we read of Graphviz's JSON. */
interface Placed {
  readonly objects?: readonly { readonly pos: string }[];
  readonly edges?: readonly { readonly id?: string; readonly pos?: string }[];
}

const LINE_LENGTH = 30;
/** Keeps the badges of boxes side by side apart. */
const LEAST_BOX_WIDTH = 80;
const POINTS_AN_INCH = 72;

/** Lays an excerpt out from the top down. Graphviz is given sizes only, and no text of the user's. */
export async function graphvizLayout(net: Net, { nodes, links }: Excerpt, budget: Budget): Promise<Layout | undefined> {
  const shapes = nodes
    .map((node) => shapeOf(net, node, LINE_LENGTH))
    .map((shape) => (shape.isPlace ? shape : { ...shape, width: Math.max(shape.width, LEAST_BOX_WIDTH) }));
  const hasTwin = twinTest(links);
  const end = (node: number, side: string): string =>
    node < net.places.length ? `${node}:circle:${side}` : String(node);
  const arrows = links.map((link, index) => {
    // Arcs leave a place at its bottom and enter at its top, but one of two twins has to run upwards.
    const [tail, head] = hasTwin(link) ? ["_", "_"] : ["s", "n"];
    return `${end(link.from, tail)} -> ${end(link.to, head)} [id=${index}, minlen=${link.skips ? 2 : 1}]`;
  });
  const dot = `digraph {
    graph [nodesep=0.45, ranksep=0.32, nslimit=5, nslimit1=5, mclimit=0.5]
    node [label="", shape=box]
    edge [arrowsize=0.8]
    ${nodes.map((node, index) => `${node} [${outline(shapes[index])}]`).join("\n")}
    ${arrows.join("\n")} }`;
  const json = await tryLayout(dot, budget, "json");
  if (json === undefined) return undefined;

  const { objects = [], edges = [] } = JSON.parse(json) as Placed;
  const placed = shapes.map((shape, index) => {
    const { x, y } = pointOf(objects[index].pos);
    return { ...shape, x: x - labelRoom(shape) / 2, y };
  });
  const splines = new Map(edges.map(({ id, pos }) => [id, pos?.split(" ").map(pointOf)]));
  const points = links.map((_, index) => splines.get(String(index)));
  if (points.includes(undefined)) return undefined;
  return { nodes: placed, routes: (points as Point[][]).map(routeOf), bends: (points as Point[][]).flat() };
}

/** A place is a table of its circle, where arcs end, and the room for its name. */
function outline(shape: Shape): string {
  const { isPlace, width, height, lines } = shape;
  const inches = (points: number): string => (points / POINTS_AN_INCH).toFixed(3);
  if (!isPlace) return `fixedsize=true, width=${inches(width)}, height=${inches(height)}`;
  const circle = `<td port="circle" fixedsize="true" width="${width}" height="${height}"></td>`;
  const name = `<td width="${labelRoom(shape)}" height="${lines.length * LINE_HEIGHT}"></td>`;
  return `shape=plain, label=<<table border="0" cellpadding="0" cellspacing="0"><tr>${circle}${name}</tr></table>>`;
}

function labelRoom({ isPlace, textWidth }: Shape): number {
  return isPlace ? textWidth + LABEL_GAP : 0;
}

/** Graphviz's y grows upwards. */
function pointOf(text: string): Point {
  const [x, y] = text.split(",").slice(-2).map(Number);
  return { x, y: -y };
}

/** The tip of the arrow comes first, then the points of a chain of Bézier curves. */
function routeOf([tip, start, ...rest]: Point[]): Route {
  const curve = [start, ...rest];
  const [before, after] = [curve[(curve.length - 1) >> 1], curve[curve.length >> 1]];
  return {
    path: `M${coordinates(start)}C${rest.map(coordinates).join(" ")}`,
    end: rest.at(-1)!,
    tip,
    middle: { x: (before.x + after.x) / 2, y: (before.y + after.y) / 2 },
  };
}

import type { Budget } from "../../../core/budget.js";
import type { Point } from "../../../core/origin.js";
import type { Net } from "../../../net/net.js";
import { tryLayout } from "../layout.js";
import { coordinates, LINE_HEIGHT, shapeOf, type Excerpt, type Layout, type Route, type Shape } from "./geometry.js";

/** What we read of Graphviz's JSON. */
interface Placed {
  readonly objects?: readonly { readonly pos: string }[];
  readonly edges?: readonly { readonly id?: string; readonly pos?: string }[];
}

const LINE_LENGTH = 26;
const POINTS_AN_INCH = 72;

/** Lays an excerpt out from the top down. Graphviz is given sizes only, and no text of the user's. */
export async function graphvizLayout(net: Net, { nodes, links }: Excerpt, budget: Budget): Promise<Layout | undefined> {
  const shapes = nodes.map((node) => shapeOf(net, node, LINE_LENGTH));
  const dot = `digraph {
    graph [nodesep=0.25, ranksep=0.33, nslimit=3, nslimit1=3, mclimit=0.5]
    node [label="", fixedsize=true, shape=box]
    edge [arrowsize=0.8]
    ${nodes.map((node, index) => nodeStatement(node, shapes[index])).join("\n")}
    ${links.map(({ from, to, skips }, index) => `${from} -> ${to} [id=${index}${skips ? ", minlen=2" : ""}]`).join("\n")}
    ${nodes.map((node, index) => (shapes[index].isPlace ? labelRoom(node, shapes[index]) : "")).join("\n")} }`;
  const json = await tryLayout(dot, budget, "json");
  if (json === undefined) return undefined;

  const { objects = [], edges = [] } = JSON.parse(json) as Placed;
  const placed = shapes.map((shape, index) => ({ ...shape, ...pointOf(objects[index].pos) }));
  const splines = new Map(edges.map(({ id, pos }) => [id, pos?.split(" ").map(pointOf)]));
  const points = links.map((_, index) => splines.get(String(index)));
  if (points.includes(undefined)) return undefined;
  return { nodes: placed, routes: (points as Point[][]).map(routeOf), bends: (points as Point[][]).flat() };
}

function nodeStatement(node: number, { isPlace, width, height }: Shape): string {
  const inches = (points: number): string => (points / POINTS_AN_INCH).toFixed(3);
  return `${node} [width=${inches(width)}, height=${inches(height)}${isPlace ? ", shape=circle" : ""}]`;
}

/** Graphviz keeps room to the right of a node for the label of a loop on it. That room takes the place's name. */
function labelRoom(node: number, { textWidth, lines }: Shape): string {
  const size = `width="${Math.max(8, textWidth - 8)}" height="${lines.length * LINE_HEIGHT}"`;
  return `${node} -> ${node} [style=invis, label=<<table border="0" cellpadding="0" cellspacing="0" ${size}><tr><td></td></tr></table>>]`;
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

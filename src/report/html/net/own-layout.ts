import { cached } from "../../../core/arrays.js";
import type { Point } from "../../../core/origin.js";
import type { Net } from "../../../net/net.js";
import { coordinates, LINE_HEIGHT, nodeOf, PLACE_SIZE, shapeOf, twinTest } from "./geometry.js";
import type { Excerpt, Layout, Route, Shape } from "./geometry.js";

const LINE_LENGTH = 12;
const ARROW_LENGTH = 8;
/** The least gap between two shapes, or between a shape and a name. */
const GAP = 22;
/** Between two centres, so that an arc and a badge fit in. */
const LEAST_DISTANCE = 72;
/** Editors' units differ. A drawing is stretched until this share of its nodes have room for their names. */
const ROOMY_SHARE = 0.9;
/** Nodes that follow each other in order of x are compared, up to this many apart. */
const NEIGHBOURS = 40;

/** The modeller's own drawing, or nothing if the file does not place every node, or heaps them on a few points. */
export function ownLayout(net: Net, { nodes, links }: Excerpt): Layout | undefined {
  const positions = nodes.flatMap((node) => nodeOf(net, node).origin.position ?? []);
  const distinct = new Set(positions.map(({ x, y }) => `${x},${y}`)).size;
  if (nodes.length === 0 || positions.length < nodes.length || distinct < nodes.length / 2) return undefined;
  const shapes = nodes.map((node): Shape => {
    const shape = shapeOf(net, node, LINE_LENGTH);
    return shape.isPlace ? { ...shape, label: "below" } : shape;
  });
  const factor = stretch(positions, shapes);
  const scaled = ({ x, y }: Point): Point => ({ x: (x - positions[0].x) * factor, y: (y - positions[0].y) * factor });
  const placed = fannedOut(shapes.map((shape, index) => ({ ...shape, ...scaled(positions[index]) })));
  const placedAt = new Map(nodes.map((node, index) => [node, placed[index]]));
  const hasTwin = twinTest(links);
  const bends = links.map(({ from, to, arc }) => {
    if (arc?.bends?.length) return arc.bends.map(scaled);
    return hasTwin({ from, to }) ? [aside(placedAt.get(from)!, placedAt.get(to)!)] : [];
  });
  const routes = links.map(({ from, to }, index) => routeOf(placedAt.get(from)!, bends[index], placedAt.get(to)!));
  return { nodes: placed, routes, bends: bends.flat() };
}

/** Nodes on one point, such as the branches of a WoPeD operator, are stacked so that none hides another's mark. */
function fannedOut(nodes: readonly (Shape & Point)[]): (Shape & Point)[] {
  const heaps = new Map<string, (Shape & Point)[]>();
  for (const node of nodes) cached(heaps, `${node.x},${node.y}`, () => []).push(node);
  return nodes.map((node) => {
    const heap = heaps.get(`${node.x},${node.y}`)!;
    return { ...node, y: node.y + (heap.indexOf(node) - (heap.length - 1) / 2) * node.height };
  });
}

/** The factor by which the drawing must grow or may shrink. */
function stretch(positions: readonly Point[], shapes: readonly Shape[]): number {
  const order = [...positions.keys()].sort(
    (a, b) => positions[a].x - positions[b].x || positions[a].y - positions[b].y,
  );
  const needs = positions.map(() => 0);
  const reach = ({ isPlace, height, lines }: Shape): number => height / 2 + (isPlace ? lines.length * LINE_HEIGHT : 0);
  order.forEach((first, rank) => {
    for (const second of order.slice(rank + 1, rank + 1 + NEIGHBOURS)) {
      const [upper, lower] = positions[first].y < positions[second].y ? [first, second] : [second, first];
      const widths = [first, second].map((node) =>
        Math.max(shapes[node].width, shapes[node].textWidth - GAP, PLACE_SIZE),
      );
      const across = ((widths[0] + widths[1]) / 2 + GAP) / (positions[second].x - positions[first].x);
      const down = (reach(shapes[upper]) + shapes[lower].height / 2 + GAP) / (positions[lower].y - positions[upper].y);
      const distance = Math.hypot(positions[second].x - positions[first].x, positions[second].y - positions[first].y);
      const need = Math.max(Math.min(across, down), LEAST_DISTANCE / distance);
      if (need < Infinity) for (const node of [first, second]) needs[node] = Math.max(needs[node], need);
    }
  });
  return needs.sort((a, b) => a - b)[Math.floor(ROOMY_SHARE * (needs.length - 1))] || 1;
}

/** A bend that keeps an arc apart from the one that runs back. */
function aside(from: Point, to: Point): Point {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [x, y] = [(to.y - from.y) / length, (from.x - to.x) / length];
  return { x: (from.x + to.x) / 2 + 9 * x, y: (from.y + to.y) / 2 + 9 * y };
}

function routeOf(from: Shape & Point, bends: readonly Point[], to: Shape & Point): Route {
  const start = onOutline(from, bends[0] ?? to, 0);
  const [tip, end] = [0, ARROW_LENGTH].map((gap) => onOutline(to, bends.at(-1) ?? from, gap));
  const middle = bends[bends.length >> 1] ?? { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  return { path: `M${[start, ...bends, end].map(coordinates).join("L")}`, end, tip, middle };
}

/** Where the line from the node's centre to a point leaves it, and `gap` further on. */
function onOutline({ x, y, isPlace, width, height }: Shape & Point, towards: Point, gap: number): Point {
  const angle = Math.atan2(towards.y - y, towards.x - x);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const radius = gap + (isPlace ? width / 2 : Math.min(width / 2 / Math.abs(cos), height / 2 / Math.abs(sin)));
  return { x: x + radius * cos, y: y + radius * sin };
}

import type { Point } from "../../core/origin.js";
import { isGateway, type Container, type Definitions, type FlowNode, type SequenceFlow } from "./elements.js";
import { downstreamFirst } from "./net/branches.js";
import { centreOf, type Box, type Edge, type Plane, type Shape } from "./plane.js";

const GAP = 56;
const EVENT = 36;
const POOL_HEAD = 30;

/** Shapes and edges from the origin on, with a margin around them. */
interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly shapes: Shape[];
  readonly edges: Edge[];
}

/** Diagrams for a file that has none: one of the pools, and one of each process outside them. */
export function layOut({ processes, pools, messageFlows }: Definitions, collaboration: string | undefined): Plane[] {
  const inPools = collaboration === undefined ? [] : pools;
  const planes = processes
    .filter((process) => !inPools.some((pool) => pool.process === process))
    .map((process) => ({ element: process.origin.id, ...draw(process) }));
  if (inPools.length > 0) {
    const insides = inPools.map(({ process }) => process && draw(process));
    const width = POOL_HEAD + insides.reduce((most, inside) => Math.max(most, inside?.width ?? 0), 300);
    const all: Drawing = { width, height: 0, shapes: [], edges: [] };
    let y = 0;
    inPools.forEach(({ origin: { id, name } }, index) => {
      const height = insides[index]?.height ?? 60;
      all.shapes.push({ id, name, tag: "participant", box: { x: 0, y, width, height }, isExpanded: false });
      if (insides[index]) paste(insides[index], all, { x: POOL_HEAD, y });
      y += height + GAP;
    });
    const boxes = new Map(all.shapes.map(({ id, box }) => [id, box]));
    for (const { origin, source, target, sourcePool, targetPool } of messageFlows) {
      const [from, to] = [source ?? sourcePool!, target ?? targetPool!].map((end) => boxes.get(end.origin.id));
      if (!from || !to) continue;
      const [x1, x2] = [source ? from : to, target ? to : from].map((box) => centreOf(box).x + 8);
      const [y1, y2] = from.y < to.y ? [from.y + from.height, to.y] : [from.y, to.y + to.height];
      const middle = y2 + Math.sign(y1 - y2) * (GAP / 3);
      const points = [
        { x: x1, y: y1 },
        { x: x1, y: middle },
        { x: x2, y: middle },
        { x: x2, y: y2 },
      ];
      all.edges.push({ id: origin.id, name: origin.name, tag: "messageFlow", points });
    }
    planes.unshift({ element: collaboration!, ...all });
  }
  return planes.map((plane, number) => ({ ...plane, number }));
}

/** A grid from left to right. Each flow has a row to itself for its whole length, so none runs through a node. */
function draw({ nodes, flows }: Container): Drawing {
  const order = downstreamFirst(nodes.toReversed())
    .reverse()
    .filter(({ host }) => !host);
  const position = new Map(order.map((node, index) => [node, index]));
  const isForward = ({ source, target }: SequenceFlow): boolean =>
    position.get(source.host ?? source)! < position.get(target)!;
  const columns = new Map<FlowNode, number>();
  for (const node of order) {
    const before = node.incoming.filter(isForward).map(({ source }) => columns.get(source.host ?? source)! + 1);
    columns.set(
      node,
      before.reduce((most, column) => Math.max(most, column), 0),
    );
  }
  const rows = new Map<FlowNode | SequenceFlow, number>();
  /** Per row, the last column that is taken. */
  const taken: number[] = [];
  for (const node of order) {
    const column = columns.get(node)!;
    const row = node.incoming.filter(isForward).reduce((top, flow) => Math.min(top, rows.get(flow)!), taken.length);
    rows.set(node, row);
    taken[row] = column;
    let next = row;
    for (const flow of [node, ...node.boundaries].flatMap(({ outgoing }) => outgoing.filter(isForward))) {
      if (flow.source.host || taken[row] > column) for (next++; taken[next] >= column;) next++;
      rows.set(flow, next);
      taken[next] = columns.get(flow.target)!;
    }
  }

  const insides = new Map(
    order.map((node) => [node, node.body && node.tag !== "callActivity" ? draw(node.body) : undefined]),
  );
  const sizeOf = (node: FlowNode): { width: number; height: number } => {
    const side = isGateway(node) ? 50 : EVENT;
    const width = Math.max(100, node.boundaries.length * (EVENT + 8) + 20);
    return insides.get(node) ?? (node.kind === "activity" ? { width, height: 80 } : { width: side, height: side });
  };
  const centres = (cells: ReadonlyMap<FlowNode | SequenceFlow, number>, extent: "width" | "height"): number[] => {
    const sizes: number[] = [];
    for (const [one, cell] of cells)
      sizes[cell] = Math.max(sizes[cell] ?? EVENT, "kind" in one ? sizeOf(one)[extent] : 0);
    let edge = 0;
    return [...Array.from(sizes, (size = 0) => (edge += GAP + size) - size / 2), edge + GAP];
  };
  const [xs, ys] = [centres(columns, "width"), centres(rows, "height")];
  const drawing: Drawing = { width: xs.at(-1)!, height: ys.at(-1)!, shapes: [], edges: [] };
  const boxes = new Map<FlowNode, Box>();
  const place = (node: FlowNode, { x, y }: Point): Box => {
    const { width, height } = sizeOf(node);
    const box = { x: x - width / 2, y: y - height / 2, width, height };
    boxes.set(node, box);
    drawing.shapes.push({
      id: node.origin.id,
      name: node.origin.name,
      tag: node.tag,
      box,
      isExpanded: !!insides.get(node),
    });
    return box;
  };
  for (const node of order) {
    const box = place(node, { x: xs[columns.get(node)!], y: ys[rows.get(node)!] });
    if (insides.get(node)) paste(insides.get(node)!, drawing, box);
    node.boundaries.forEach((event, index) =>
      place(event, { x: box.x + box.width - 22 - index * (EVENT + 8), y: box.y + box.height }),
    );
  }
  for (const flow of flows) {
    const points = route(
      boxes.get(flow.source)!,
      boxes.get(flow.target)!,
      isForward(flow) ? ys[rows.get(flow)!] : undefined,
    );
    drawing.edges.push({ id: flow.origin.id, name: flow.origin.name, tag: "sequenceFlow", points });
  }
  return drawing;
}

/** Along its row at `track`, or, if it leads back, in the gap above its ends. */
function route(from: Box, to: Box, track: number | undefined): Point[] {
  const [start, end] = [centreOf(from), centreOf(to)];
  if (track === undefined) {
    const y = Math.min(from.y, to.y) - GAP / 2;
    const x = from === to ? end.x - 20 : end.x;
    return [
      { x: start.x, y: from.y },
      { x: start.x, y },
      { x, y },
      { x, y: to.y },
    ];
  }
  const leaving =
    start.y === track
      ? [{ x: from.x + from.width, y: track }]
      : [
          { x: start.x, y: from.y + from.height },
          { x: start.x, y: track },
        ];
  const entering =
    end.y === track
      ? [{ x: to.x, y: track }]
      : [
          { x: end.x, y: track },
          { x: end.x, y: to.y + to.height },
        ];
  return [...leaving, ...entering];
}

function paste(part: Drawing, into: Drawing, at: Point): void {
  const moved = <P extends Point>(point: P): P => ({ ...point, x: point.x + at.x, y: point.y + at.y });
  for (const shape of part.shapes) into.shapes.push({ ...shape, box: moved(shape.box) });
  for (const edge of part.edges) into.edges.push({ ...edge, points: edge.points.map(moved) });
}

import { displayName, type Point } from "../../../core/origin.js";
import type { Arc, Net } from "../../../net/net.js";
import { textWidth, wrap } from "../labels.js";

/** Places and transitions in one numbering: places first. */
export type NodeIndex = number;

/** An arc, or with `skips` a path whose inner steps are left out. */
export interface Link {
  readonly from: NodeIndex;
  readonly to: NodeIndex;
  readonly arc?: Arc;
  readonly skips?: number;
}

/** The part of a net that a picture shows. */
export interface Excerpt {
  readonly nodes: readonly NodeIndex[];
  readonly links: readonly Link[];
}

/** A node's outline, and its name in lines. */
export interface Shape {
  readonly isPlace: boolean;
  readonly width: number;
  readonly height: number;
  readonly lines: readonly string[];
  readonly textWidth: number;
  readonly label: "inside" | "right" | "below";
}

export interface Route {
  /** An SVG path that stops short of the arrowhead. */
  readonly path: string;
  /** Where the path stops, and where the arrowhead's tip is. */
  readonly end: Point;
  readonly tip: Point;
  readonly middle: Point;
}

/** Where an excerpt's nodes and links are drawn, in their order. */
export interface Layout {
  readonly nodes: readonly (Shape & Point)[];
  readonly routes: readonly Route[];
  /** Other points that the picture must take in. */
  readonly bends: readonly Point[];
}

const FONT_SIZE = 13;
export const LINE_HEIGHT = 15;
export const PLACE_SIZE = 30;
/** Between a place and the name to its right. */
export const LABEL_GAP = 5;

export function transitionNode(net: Net, transition: number): NodeIndex {
  return net.places.length + transition;
}

export function nodeKey(net: Net, node: NodeIndex): string {
  return node < net.places.length ? `p${node}` : `t${node - net.places.length}`;
}

export function nodeOf(net: Net, node: NodeIndex): Net["places" | "transitions"][number] {
  return node < net.places.length ? net.places[node] : net.transitions[node - net.places.length];
}

export function linkOf(net: Net, arc: Arc): Link {
  const transition = transitionNode(net, arc.transition);
  return arc.kind === "output" ? { from: transition, to: arc.place, arc } : { from: arc.place, to: transition, arc };
}

export function wholeNet(net: Net): Excerpt {
  const nodes = Array.from({ length: net.places.length + net.transitions.length }, (_, node) => node);
  return { nodes, links: net.arcs.map((arc) => linkOf(net, arc)) };
}

/** Tells whether another of the links runs back between the same nodes. */
export function twinTest(links: readonly Link[]): (link: Link) => boolean {
  const pairs = new Set(links.map(({ from, to }) => `${from} ${to}`));
  return ({ from, to }) => pairs.has(`${to} ${from}`);
}

/** A circle with its name to the right, or a box around its name. */
export function shapeOf(net: Net, node: NodeIndex, lineLength: number): Shape {
  const isPlace = node < net.places.length;
  const lines = wrap(displayName(nodeOf(net, node).origin), lineLength, 3);
  const text = { lines, textWidth: textWidth(lines, FONT_SIZE) };
  if (isPlace) return { isPlace, ...text, width: PLACE_SIZE, height: PLACE_SIZE, label: "right" };
  const height = Math.max(PLACE_SIZE, lines.length * LINE_HEIGHT + 8);
  return { isPlace, ...text, width: Math.max(PLACE_SIZE, text.textWidth + 14), height, label: "inside" };
}

/** "x,y" for a path. */
export function coordinates({ x, y }: Point): string {
  return `${Math.round(x)},${Math.round(y)}`;
}

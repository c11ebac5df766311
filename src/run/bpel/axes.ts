import type { Attr, Element, Node, ProcessingInstruction } from "slimdom";
import { cached, unique } from "../../core/arrays.js";
import { ATTRIBUTE, ELEMENT, ownAttributes } from "./values.js";

export const REVERSE_AXES = /^(ancestor|preceding)/;

const KINDS = new Map([
  ["text", [3, 4]],
  ["processing-instruction", [7]],
  ["comment", [8]],
]);

/** XPath 1.0's axes, each in its own order. That of namespaces is missing. */
export const AXES = new Map<string, (node: Node) => readonly Node[]>([
  ["self", (node) => [node]],
  ["child", (node) => node.childNodes],
  ["attribute", attributesOf],
  ["parent", (node) => ancestors(node).slice(1, 2)],
  ["ancestor", (node) => ancestors(node).slice(1)],
  ["ancestor-or-self", ancestors],
  ["descendant", (node) => subtree(node).slice(1)],
  ["descendant-or-self", subtree],
  ["following-sibling", (node) => siblings(node, "nextSibling")],
  ["preceding-sibling", (node) => siblings(node, "previousSibling")],
  ["following", following],
  ["preceding", (node) => around(node, "previousSibling").flatMap((other) => subtree(other).reverse())],
]);

/** A node test that is not a name, such as `text()`; undefined for any other. */
export function kindTest(test: string): ((node: Node) => boolean) | undefined {
  const [, kind, target] = /^([\w-]+)\((.*)\)$/s.exec(test) ?? [];
  if (kind === undefined) return undefined;
  return (node) =>
    (KINDS.get(kind)?.includes(node.nodeType) ?? true) &&
    (target === "" || JSON.stringify((node as ProcessingInstruction).target) === target);
}

/** Sorts nodes of documents that do not change meanwhile. */
export class DocumentOrder {
  private readonly positions = new Map<Node, number>();

  sorted(nodes: Iterable<Node>): Node[] {
    const distinct = unique(nodes);
    if (distinct.length < 2) return distinct;
    for (const node of distinct) if (!this.positions.has(node)) this.number(ancestors(node).at(-1)!);
    return distinct.sort((a, b) => this.positions.get(a)! - this.positions.get(b)!);
  }

  private number(root: Node): void {
    const { positions } = this;
    for (const node of subtree(root))
      for (const each of [node, ...attributesOf(node)]) cached(positions, each, () => positions.size);
  }
}

function attributesOf(node: Node): readonly Node[] {
  return node.nodeType === ELEMENT ? ownAttributes(node as Element) : [];
}

/** The node first. */
function ancestors(node: Node): Node[] {
  const found: Node[] = [];
  for (let at: Node | null = node; at; at = at.nodeType === ATTRIBUTE ? (at as Attr).ownerElement : at.parentNode)
    found.push(at);
  return found;
}

function subtree(root: Node): Node[] {
  const found: Node[] = [];
  for (const pending = [root]; pending.length > 0;) {
    const node = pending.pop()!;
    found.push(node);
    for (let inner = node.lastChild; inner; inner = inner.previousSibling) pending.push(inner);
  }
  return found;
}

function siblings(node: Node, side: "nextSibling" | "previousSibling"): Node[] {
  const found: Node[] = [];
  for (let at = node[side]; at; at = at[side]) found.push(at);
  return found;
}

function around(node: Node, side: "nextSibling" | "previousSibling"): Node[] {
  return ancestors(node).flatMap((ancestor) => siblings(ancestor, side));
}

/** An element's children follow its attributes. */
function following(node: Node): Node[] {
  const inside = node.nodeType === ATTRIBUTE ? (node as Attr).ownerElement!.childNodes : [];
  return [...inside, ...around(node, "nextSibling")].flatMap(subtree);
}

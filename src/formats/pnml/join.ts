import { errorAtNode } from "../node-error.js";
import { children, type XmlElement } from "../xml/element.js";
import type { DraftNet, DraftNode } from "./draft.js";

/** The node that this one finally stands for. */
export function representative(node: DraftNode): DraftNode {
  let last = node;
  while (last.same) last = last.same;
  return last;
}

/** Ties each reference node to the place or transition at the end of its chain. */
export function joinReferences(net: DraftNet): void {
  for (const start of net.nodes) {
    if (start.ref === undefined) continue;
    const chain = new Set<DraftNode>();
    let node = start;
    while (node.ref !== undefined && !node.same) {
      const { origin, kind, ref } = node;
      if (chain.has(node))
        throw errorAtNode(origin, `The reference ${kind} "${origin.id}" is part of a cycle of references.`);
      chain.add(node);
      const next = net.node(ref);
      if (next?.kind !== kind) {
        const fault = next ? `is a ${next.kind}.` : `does not exist.${net.suggestion(ref)}`;
        throw errorAtNode(origin, `The reference ${kind} "${origin.id}" refers to "${ref}", which ${fault}`);
      }
      node = next;
    }
    for (const link of chain) link.same = node.same ?? node;
  }
}

/**
 * Puts a WoPeD subprocess in the place of the transition that bears its page's id. It repeats the border places.
 * Returns false if the transition was deleted, or its subprocess has not been drawn yet.
 */
export function joinSubprocess(inner: DraftNet, outer: DraftNet): boolean {
  const id = inner.element.parent!.attributes.id ?? "";
  const transition = outer.node(id);
  if (transition?.kind !== "transition" || inner.arcs.length === 0) return false;
  transition.replaced = true;
  for (const border of outer.neighboursOf(id)) {
    const copy = inner.node(border);
    if (!copy) throw errorAtNode(transition.origin, `The subprocess "${id}" lacks its border place "${border}".`);
    copy.same = outer.node(border);
  }
  return true;
}

/** Fuses the nodes that the components of a TAPAAL file share by name. */
export function joinShared(root: XmlElement, components: readonly DraftNet[]): void {
  for (const kind of ["place", "transition"]) {
    const first = new Map<string | undefined, DraftNode | undefined>();
    for (const shared of children(root, `shared-${kind}`)) first.set(shared.attributes.name, undefined);
    if (first.size === 0) continue;
    for (const component of components) {
      for (const node of component.nodes) {
        const name = node.origin.name ?? node.origin.id;
        if (node.kind !== kind || !first.has(name)) continue;
        node.same = first.get(name);
        if (!node.same) first.set(name, node);
      }
    }
  }
}

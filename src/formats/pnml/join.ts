import { didYouMean } from "../../core/errors.js";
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
export function joinReferences({ nodes }: DraftNet): void {
  for (const start of nodes.values()) {
    if (start.ref === undefined) continue;
    const chain = new Set<DraftNode>();
    let node = start;
    while (node.ref !== undefined && !node.same) {
      const { origin, kind, ref } = node;
      if (chain.has(node))
        throw errorAtNode(origin, `The reference ${kind} "${origin.id}" is part of a cycle of references.`);
      chain.add(node);
      const next = nodes.get(ref);
      if (next?.kind !== kind) {
        const fault = next ? `is a ${next.kind}.` : `does not exist.${didYouMean(ref, nodes.keys())}`;
        throw errorAtNode(origin, `The reference ${kind} "${origin.id}" refers to "${ref}", which ${fault}`);
      }
      node = next;
    }
    for (const link of chain) link.same = node.same ?? node;
  }
}

/** Puts a WoPeD subprocess in the place of the transition that bears its page's id. It repeats the border places. */
export function joinSubprocess(inner: DraftNet, outer: DraftNet): void {
  const id = inner.element.parent!.attributes.id ?? "";
  const transition = outer.nodes.get(id);
  if (transition?.kind !== "transition" || inner.arcs.length === 0) {
    // The transition was deleted, or its subprocess has not been drawn yet.
    inner.nodes.clear();
    inner.arcs.length = 0;
    return;
  }
  transition.replaced = true;
  for (const { source, target } of outer.arcs) {
    if (source !== id && target !== id) continue;
    const border = source === id ? target : source;
    const copy = inner.nodes.get(border);
    if (!copy) throw errorAtNode(transition.origin, `The subprocess "${id}" lacks its border place "${border}".`);
    copy.same = outer.nodes.get(border);
  }
}

/** Fuses the nodes that the components of a TAPAAL file share by name. */
export function joinShared(root: XmlElement, components: readonly DraftNet[]): void {
  for (const kind of ["place", "transition"]) {
    const first = new Map<string | undefined, DraftNode | undefined>();
    for (const shared of children(root, `shared-${kind}`)) first.set(shared.attributes.name, undefined);
    if (first.size === 0) continue;
    for (const component of components) {
      for (const node of component.nodes.values()) {
        const name = node.origin.name ?? node.origin.id;
        if (node.kind !== kind || !first.has(name)) continue;
        node.same = first.get(name);
        if (!node.same) first.set(name, node);
      }
    }
  }
}

import type { Net, NetNode } from "../net.js";

/** A place or transition as the modeller drew it. */
export interface DrawnNode extends NetNode {
  /** Its colours or bindings, as indices into the unfolded net. Impossible ones are left out, so there may be none. */
  readonly members: readonly number[];
}

export interface DrawnPlace extends DrawnNode {
  /** Whether an arc enters it, and whether one leaves it. A colour may lack arcs that its place has. */
  readonly isFilled: boolean;
  readonly isEmptied: boolean;
}

export interface Folding {
  readonly places: readonly DrawnPlace[];
  readonly transitions: readonly DrawnNode[];
}

export interface UnfoldedNet extends Net {
  readonly folding: Folding;
}

export function isUnfolded(net: Net): net is UnfoldedNet {
  return "folding" in net;
}

/** The coloured nodes of an unfolding. In any other net, each node stands alone. */
export function drawnNodes(net: Net, kind: keyof Folding): readonly DrawnNode[] {
  if (isUnfolded(net)) return net.folding[kind];
  return net[kind].map(({ id, origin }, index) => ({ id, origin, members: [index] }));
}

/** Those of the drawn transitions whose bindings, if they have any, are all `dead`. */
export function whollyDead(drawn: readonly DrawnNode[], dead: readonly number[]): DrawnNode[] {
  const isDead = new Set(dead);
  return drawn.filter(({ members }) => members.every((member) => isDead.has(member)));
}

/** Flags the colours of the drawn places that arcs enter, or leave. Empty unless the net is an unfolding. */
export function coloursOfPlaces(net: Net, side: "isFilled" | "isEmptied"): Uint8Array {
  if (!isUnfolded(net)) return new Uint8Array(0);
  const flags = new Uint8Array(net.places.length);
  for (const place of net.folding.places) if (place[side]) for (const member of place.members) flags[member] = 1;
  return flags;
}

import { indicesWhere } from "../core/arrays.js";
import { counted, listed } from "../core/wording.js";
import type { NetNode } from "../net/net.js";

/** Hands out ids that differ from each other and from the reserved ones. */
export class FreshIds {
  private readonly taken: Set<string>;
  private readonly suffixes = new Map<string, number>();

  constructor(reserved: Iterable<string>) {
    this.taken = new Set(reserved);
  }

  like(wish: string): string {
    let id = wish;
    while (this.taken.has(id)) {
      const suffix = (this.suffixes.get(wish) ?? 1) + 1;
      this.suffixes.set(wish, suffix);
      id = `${wish}_${suffix}`;
    }
    this.taken.add(id);
    return id;
  }
}

/** An id for each node that a format can hold: its own if `fit` leaves that alone and no earlier node has it. */
export function fittedIds(nodes: readonly NetNode[], fit: (id: string) => string): string[] {
  const fresh = new FreshIds(nodes.map(({ id }) => id));
  const kept = new Set<string>();
  return nodes.map(({ id }) => {
    const wish = fit(id);
    if (wish !== id || kept.has(id)) return fresh.like(wish);
    kept.add(id);
    return id;
  });
}

/** A note on the nodes whose ids had to change, if any did. */
export function renamingNotes(format: string, nodes: readonly NetNode[], ids: readonly string[]): string[] {
  const changed = indicesWhere(nodes, ({ id }, index) => id !== ids[index]);
  if (changed.length === 0) return [];
  const changes = listed(changed.map((index) => `"${nodes[index].id}" is now "${ids[index]}"`));
  return [`${format} cannot hold ${counted(changed.length, "id")}: ${changes}.`];
}

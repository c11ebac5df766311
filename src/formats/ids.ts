import { indicesWhere } from "../core/arrays.js";
import { counted, listed } from "../core/wording.js";
import type { NetNode } from "../net/net.js";
import { IdTable } from "./id-table.js";

/** Hands out ids that differ from each other and from the reserved ones. */
export class FreshIds {
  private readonly taken = new IdTable();
  private readonly suffixes = new Map<string, number>();

  constructor(reserved: Iterable<string> = []) {
    for (const id of reserved) this.taken.add(id);
  }

  /** Reserves the id, and says whether it was free. */
  claim(id: string): boolean {
    const count = this.taken.ids.length;
    return this.taken.add(id) === count;
  }

  like(wish: string): string {
    let id = wish;
    while (!this.claim(id)) {
      const suffix = (this.suffixes.get(wish) ?? 1) + 1;
      this.suffixes.set(wish, suffix);
      id = `${wish}_${suffix}`;
    }
    return id;
  }
}

/** An id for each node that a format can hold: its own if `fit` leaves that alone and no earlier node has it. */
export function fittedIds(nodes: readonly NetNode[], fit: (id: string) => string): string[] {
  const fresh = new FreshIds();
  const ids = nodes.map(({ id }) => id);
  const unfit = indicesWhere(ids, (id) => fit(id) !== id || !fresh.claim(id));
  for (const index of unfit) ids[index] = fresh.like(fit(ids[index]));
  return ids;
}

/** A note on the nodes whose ids had to change, if any did. */
export function renamingNotes(format: string, nodes: readonly NetNode[], ids: readonly string[]): string[] {
  const changed = indicesWhere(nodes, ({ id }, index) => id !== ids[index]);
  if (changed.length === 0) return [];
  const changes = listed(changed.map((index) => `"${nodes[index].id}" is now "${ids[index]}"`));
  return [`${format} cannot hold ${counted(changed.length, "id")}: ${changes}.`];
}

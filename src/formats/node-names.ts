import { cached } from "../core/arrays.js";
import { didYouMean } from "../core/errors.js";
import { listed, quoted } from "../core/wording.js";
import type { NetNode } from "../net/net.js";

/** Finds a place or a transition by its id or, failing that, by a name that it alone bears. */
export class NodeNames {
  private readonly nodesOf = new Map<string, number[]>();
  /** The length of the longest id or name. */
  readonly longest: number;

  constructor(
    private readonly kind: "place" | "transition",
    private readonly nodes: readonly NetNode[],
  ) {
    nodes.forEach(({ origin: { name } }, index) => name && cached(this.nodesOf, name, () => []).push(index));
    nodes.forEach(({ id }, index) => this.nodesOf.set(id, [index]));
    this.longest = [...this.nodesOf.keys()].reduce((most, name) => Math.max(most, name.length), 0);
  }

  has(name: string): boolean {
    return this.nodesOf.has(name);
  }

  /** The node's index, or a sentence on why there is none. */
  find(name: string): number | string {
    const found = this.nodesOf.get(name);
    if (!found) return `The net has no ${this.kind} "${name}".${didYouMean(name, this.nodesOf.keys())}`;
    if (found.length === 1) return found[0];
    const ids = found.map((index) => quoted(this.nodes[index].id));
    return `Several ${this.kind}s are named "${name}". Give an id: ${listed(ids, "or")}.`;
  }
}

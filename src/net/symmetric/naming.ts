import { cached } from "../../core/arrays.js";
import { displayName } from "../../core/origin.js";
import type { NetNode } from "../net.js";
import { type BasicSort, DOT, labelOf } from "./sorts.js";
import type { SymmetricNet, Variable } from "./symmetric-net.js";

/** Gives a node of the unfolding an id such as `take.ann.2` and a name such as `Take(who=ann, fork=2)`. */
export class Naming {
  /** It stands in no id of the coloured net and no suffix, so the ids differ without being compared. */
  private readonly separator: string;
  private readonly suffixes = new Map<BasicSort, readonly string[] | undefined>();

  constructor({ places, transitions }: SymmetricNet) {
    const runs = [...places, ...transitions].flatMap(({ id }) => id.match(/\.+/g) ?? []);
    this.separator = ".".repeat(runs.reduce((most, run) => Math.max(most, run.length), 0) + 1);
  }

  /** `colours` holds the parts of the variables in turn. The colour of a place is one variable without a name. */
  node(drawn: NetNode, variables: readonly Variable[], colours: ArrayLike<number>): NetNode {
    let { id } = drawn;
    let shown = "";
    let slot = 0;
    for (const { name, sort } of variables) {
      let value = "";
      for (const basic of sort) {
        const colour = colours[slot++];
        if (basic === DOT) continue;
        id += this.separator + (this.suffixesOf(basic)?.[colour] ?? (basic.start ?? 0) + colour);
        value += (value && ", ") + labelOf(basic, colour);
      }
      if (value) shown += (shown && ", ") + (name ? `${name}=${sort.length > 1 ? `(${value})` : value}` : value);
    }
    const { origin } = drawn;
    const name = shown ? `${displayName(origin)}(${shown})` : origin.name;
    // Positions are dropped, since all colours of a node would lie on one spot.
    return { id, origin: { id: origin.id, name, line: origin.line, column: origin.column } };
  }

  /** The labels, if they are plain words and differ. Otherwise numbers serve. */
  private suffixesOf(sort: BasicSort): readonly string[] | undefined {
    if (this.suffixes.has(sort)) return this.suffixes.get(sort);
    const { labels } = sort;
    const arePlain = labels?.every((label) => /^[\p{L}\d_-]+$/u.test(label)) && new Set(labels).size === labels.length;
    return cached(this.suffixes, sort, () => (arePlain ? labels : undefined));
  }
}

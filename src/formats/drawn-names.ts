import type { Net } from "../net/net.js";
import { isUnfolded } from "../net/symmetric/folding.js";
import { NodeNames } from "./node-names.js";

/** Finds what a name in a formula stands for: a coloured node with all its colours or bindings, else one node. */
export class DrawnNames {
  private readonly drawn: NodeNames | undefined;
  private own: NodeNames | undefined;

  constructor(
    private readonly kind: "place" | "transition",
    private readonly net: Net,
  ) {
    if (isUnfolded(net)) this.drawn = new NodeNames(kind, net.folding[`${kind}s`]);
  }

  /** Made on first use, since an unfolding may have millions. */
  private get single(): NodeNames {
    return (this.own ??= new NodeNames(this.kind, this.net[`${this.kind}s`]));
  }

  /** The length of the longest id or name. */
  get longest(): number {
    return Math.max(this.drawn?.longest ?? 0, this.single.longest);
  }

  has(name: string): boolean {
    return this.drawn?.has(name) || this.single.has(name);
  }

  /** Indices into the net, or a sentence on why there are none. */
  find(name: string): readonly number[] | string {
    const { net, drawn } = this;
    if (drawn && isUnfolded(net) && (drawn.has(name) || !this.single.has(name))) {
      const found = drawn.find(name);
      return typeof found === "string" ? found : net.folding[`${this.kind}s`][found].members;
    }
    const found = this.single.find(name);
    return typeof found === "string" ? found : [found];
  }
}

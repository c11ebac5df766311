import { lists, unique } from "../../../core/arrays.js";
import type { Net } from "../../../net/net.js";
import { linkOf, type Excerpt, type Link, type NodeIndex } from "./geometry.js";

const MOST_ANCHORS = 24;
/** Neighbours are added while a close-up has fewer nodes than this. */
const ROOMY = 12;
/** A path with more inner nodes is drawn as one dashed arrow. */
const LONGEST_DRAWN = 1;

/** Cuts small pictures out of a large net. */
export class CloseUps {
  private readonly leaving: Link[][];
  private readonly entering: Link[][];

  constructor(private readonly net: Net) {
    const size = net.places.length + net.transitions.length;
    [this.leaving, this.entering] = [lists<Link>(size), lists<Link>(size)];
    for (const link of net.arcs.map((arc) => linkOf(net, arc))) {
      this.leaving[link.from].push(link);
      this.entering[link.to].push(link);
    }
  }

  /** The first of the nodes given and the ways between them, by preference those through `visited` nodes. */
  around(marked: readonly NodeIndex[], context: readonly NodeIndex[], visited: ReadonlySet<NodeIndex>): Excerpt {
    const anchors = new Set(unique([...marked, ...context]).slice(0, MOST_ANCHORS));
    const shown = new Set(anchors);
    const skips: Link[] = [];
    const successors = new Map([...anchors].map((anchor) => [anchor, [] as NodeIndex[]]));
    for (const passes of [(node: NodeIndex) => visited.has(node), () => true]) {
      const ways = [...anchors].flatMap((anchor) => this.waysFrom(anchor, anchors, passes));
      for (const way of ways.sort((a, b) => a.length - b.length)) {
        const [from, to, inner] = [way[0], way.at(-1)!, way.slice(1, -1)];
        // A way back that the run did not take would only tangle the picture.
        const isDetour = inner.length > 0 && !way.every((node) => visited.has(node)) && reaches(successors, to, from);
        if (isDetour || reaches(successors, from, to)) continue;
        successors.get(from)!.push(to);
        if (inner.length <= LONGEST_DRAWN) for (const node of inner) shown.add(node);
        else skips.push({ from, to, skips: inner.filter((node) => node >= this.net.places.length).length });
      }
    }
    const isLoose = (links: Link[], side: "from" | "to", anchor: NodeIndex): boolean =>
      ![...links, ...skips].some((link) => link[side] === anchor && shown.has(link.from) && shown.has(link.to));
    for (const anchor of marked.filter((node) => anchors.has(node))) {
      const before = isLoose(this.entering[anchor], "to", anchor) ? this.entering[anchor].map(({ from }) => from) : [];
      const after = isLoose(this.leaving[anchor], "from", anchor) ? this.leaving[anchor].map(({ to }) => to) : [];
      for (const node of [...before.slice(0, 2), ...after.slice(0, 2)]) if (shown.size < ROOMY) shown.add(node);
    }
    const arcs = [...shown].flatMap((node) => this.leaving[node].filter(({ to }) => shown.has(to)));
    return {
      nodes: [...shown].sort((a, b) => Number(visited.has(b)) - Number(visited.has(a)) || a - b),
      links: [...arcs, ...skips],
    };
  }

  /** A shortest path to each anchor that can be reached without passing another. */
  private waysFrom(
    start: NodeIndex,
    anchors: ReadonlySet<NodeIndex>,
    passes: (node: NodeIndex) => boolean,
  ): NodeIndex[][] {
    const parents = new Map([[start, -1]]);
    const ways: NodeIndex[][] = [];
    for (const [node] of parents) {
      if (node !== start && anchors.has(node)) {
        const way: NodeIndex[] = [];
        for (let at = node; at >= 0; at = parents.get(at)!) way.push(at);
        ways.push(way.reverse());
      } else if (node === start || passes(node)) {
        for (const { to } of this.leaving[node]) if (!parents.has(to)) parents.set(to, node);
      }
    }
    return ways;
  }
}

function reaches(successors: ReadonlyMap<NodeIndex, readonly NodeIndex[]>, from: NodeIndex, to: NodeIndex): boolean {
  const found = new Set([from]);
  for (const node of found) for (const next of successors.get(node)!) found.add(next);
  return found.has(to);
}

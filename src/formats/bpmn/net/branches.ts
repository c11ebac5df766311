import { cached } from "../../../core/arrays.js";
import type { Budget } from "../../../core/budget.js";
import {
  isGateway,
  isInclusive,
  startEventsOf,
  triggerOf,
  type Definitions,
  type FlowNode,
  type SequenceFlow,
} from "../elements.js";

/** A stretch from a split's flow in which one token runs by itself: no message, no throw, nothing to wait for. */
interface Branch {
  readonly first: SequenceFlow;
  /** The flow into the join. Missing if the token always ends on the way. */
  readonly last?: SequenceFlow;
  /** The token may end on the way. */
  readonly leaks: boolean;
  /** Without what lies inside the blocks that it passes. */
  readonly nodes: readonly FlowNode[];
}

/** A split and a join with nothing but such branches between them. It passes one token on, as a task does. */
export interface Block {
  readonly split: FlowNode;
  readonly join: FlowNode;
  readonly branches: readonly Branch[];
}

/**
 * Finds the branches of a choice that behave alike. While no flow holds two tokens, taking any of them is as good as
 * taking the first, so the others can be left out. That spares an inclusive gateway its 2ⁿ choices.
 */
export class Branches {
  /** By their split and by their join. */
  readonly blocks = new Map<FlowNode, Block>();
  /** Per split, the branches that another of its branches stands for. */
  private readonly spare = new Map<FlowNode, Branch[]>();

  /** Per sub-process, its whole inside, if that is one such branch. */
  private readonly insides = new Map<FlowNode, Branch | undefined>();

  /** @param isKept Tells the elements that must stay. */
  constructor(
    { nodes }: Definitions,
    private readonly isKept: (element: FlowNode | SequenceFlow) => boolean = () => false,
    private readonly budget?: Budget,
  ) {
    if (!nodes.some(isInclusive)) return;
    const splits = downstreamFirst(nodes).filter((node) => isGateway(node) && node.outgoing.length > 1);
    const innerFirst = ({ container: { origin: a } }: FlowNode, { container: { origin: b } }: FlowNode): number =>
      b.line! - a.line! || b.column! - a.column!;
    for (const split of splits.sort(innerFirst)) this.inspect(split);
  }

  /** Each node and flow that can be left out, with the split whose firing shows that it can be reached. */
  omissions(): Map<FlowNode | SequenceFlow, FlowNode> {
    const omitted = new Map<FlowNode | SequenceFlow, FlowNode>();
    for (const [split, branches] of [...this.spare].reverse()) {
      if (omitted.has(split)) continue;
      const pending = [...branches];
      for (const { first, nodes } of pending) {
        omitted.set(first, split);
        for (const node of nodes) {
          for (const element of [node, ...node.outgoing]) omitted.set(element, split);
          const [block, inside] = [this.blocks.get(node), this.insides.get(node)];
          if (inside) pending.push(inside);
          if (block?.split === node) for (const inner of block.branches) pending.push(inner);
        }
      }
    }
    return omitted;
  }

  private inspect(split: FlowNode): void {
    if (split.kind === "eventBased") return;
    const walked = split.outgoing.map((flow) => this.walk(flow));
    const branches = walked.filter((branch) => branch !== undefined);
    const join = branches[0]?.last?.target;
    const isClosed =
      join !== undefined &&
      join !== split &&
      join.incoming.length === split.outgoing.length &&
      walked.every((branch) => branch?.last?.target === join && !branch.leaks);
    if (isClosed && (isInclusive(join) || split.kind === "parallel") && split.incoming.length === 1) {
      const block = { split, join, branches };
      if (join.outgoing.length === 1) this.blocks.set(split, block);
      this.blocks.set(join, block);
    }
    if (split.kind === "parallel") return;
    const alike = new Map<FlowNode | undefined, Branch[][]>();
    for (const branch of branches) {
      const isOptional = branch.last ? isInclusive(branch.last.target) : isInclusive(split);
      if (isOptional && !branch.first.isDefault)
        cached(alike, branch.last?.target, () => [[], []])[Number(branch.leaks)].push(branch);
    }
    const bySize = (left: Branch, right: Branch): number => left.nodes.length - right.nodes.length;
    this.spare.set(
      split,
      [...alike.values()].flat().flatMap((twins) => twins.sort(bySize).slice(1)),
    );
  }

  private insideOf(node: FlowNode): Branch | undefined {
    if (!this.insides.has(node)) {
      const [start, other] = startEventsOf(node.body);
      const isPlain =
        node.tag === "subProcess" &&
        start?.outgoing.length === 1 &&
        !other &&
        passesOneToken(start) &&
        !this.isKept(start) &&
        !node.body!.nodes.some((one) => one.isEventSubProcess || one.instantiates);
      const inside = isPlain ? this.walk(start.outgoing[0]) : undefined;
      this.insides.set(node, inside?.last ? undefined : inside);
    }
    return this.insides.get(node);
  }

  private walk(first: SequenceFlow): Branch | undefined {
    this.budget?.check();
    const flows = new Set([first]);
    const nodes = new Set<FlowNode>();
    const exits: SequenceFlow[] = [];
    const longest = first.source.kind === "exclusive" ? LONGEST_EXCLUSIVE_BRANCH : LONGEST_BRANCH;
    for (const flow of flows) {
      const node = flow.target;
      const block = this.blocks.get(node);
      if (this.isKept(flow)) return undefined;
      if (node.incoming.length > 1 && (node.kind === "parallel" || isInclusive(node))) {
        if (exits.push(flow) > 1) return undefined;
        continue;
      }
      if (nodes.has(node)) continue;
      if (nodes.size > longest || node === first.source || (!block && node.outgoing.length > LONGEST_BRANCH))
        return undefined;
      const parts = block ? [node, block.join] : [node, ...node.boundaries];
      if (parts.some(this.isKept) || !(block || (parts.every(passesOneToken) && (!node.body || this.insideOf(node)))))
        return undefined;
      for (const part of parts) nodes.add(part);
      for (const part of block ? [block.join] : parts) for (const next of part.outgoing) flows.add(next);
    }
    const isOwn = (node: FlowNode): boolean =>
      this.blocks.get(node)?.join === node || node.incoming.every((flow) => flows.has(flow));
    if (![...nodes].every(isOwn)) return undefined;
    const ends = [...nodes].filter(({ outgoing }) => outgoing.length === 0);
    const leaving = new Set([...ends, ...exits.map(({ source }) => source)]);
    for (const node of leaving) {
      if (!nodes.has(node)) continue;
      const block = this.blocks.get(node);
      if (block?.join === node) leaving.add(block.split);
      else if (node.host) leaving.add(node.host);
      else for (const { source } of node.incoming) leaving.add(source);
    }
    if (![...nodes].every((node) => leaving.has(node))) return undefined;
    return { first, last: exits[0], leaks: ends.length > 0, nodes: [...nodes] };
  }
}

/** Nodes. It keeps the walks from all splits together linear in the model. */
const LONGEST_BRANCH = 500;
const LONGEST_EXCLUSIVE_BRANCH = 16;

function passesOneToken(node: FlowNode): boolean {
  if (node.messagesIn.length + node.messagesOut.length > 0 || node.compensation) return false;
  if (node.startQuantity > 1 || node.completionQuantity > 1) return false;
  if (node.outgoing.length > 1 && node.kind !== "exclusive") return false;
  if (node.kind === "boundary" && (!node.interrupts || triggerOf(node, "compensate"))) return false;
  const harmless =
    node.kind === "boundary" ? ["timer", "conditional", "message", "error"] : ["timer", "conditional", "message"];
  return node.triggers.every(({ kind }) => harmless.includes(kind));
}

/** The nodes in an order in which, loops aside, each comes after all that follow it. */
export function downstreamFirst(nodes: readonly FlowNode[]): FlowNode[] {
  const order: FlowNode[] = [];
  const seen = new Set<FlowNode>();
  const frame = (node: FlowNode): [FlowNode, FlowNode[]] => {
    seen.add(node);
    return [node, [...node.outgoing.map(({ target }) => target), ...node.boundaries]];
  };
  for (const root of [...nodes.filter(({ incoming, host }) => incoming.length === 0 && !host), ...nodes]) {
    const stack = seen.has(root) ? [] : [frame(root)];
    while (stack.length > 0) {
      const next = stack.at(-1)![1].pop();
      if (next === undefined) order.push(stack.pop()![0]);
      else if (!seen.has(next)) stack.push(frame(next));
    }
  }
  return order;
}

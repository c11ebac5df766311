import { lists } from "../../../core/arrays.js";
import { graphOf, strongComponents } from "../../../core/components.js";
import type { XmlElement } from "../../xml/element.js";
import { ACTIVITIES, around, type Inspection, isInside, SCOPES } from "./inspection.js";

/** A link with one source activity and one target activity. */
export interface Wire {
  readonly link: XmlElement;
  readonly source: XmlElement;
  readonly target: XmlElement;
}

/** The events of a `<pick>` are nodes too, since what they hold comes after their message. */
const NODES = [...ACTIVITIES, "onMessage", "process"];
const START = 0;
const END = 1;
/** A scope as its peers see it, with nothing inside. */
const WHOLE = 2;

/** What must come before what: a graph on the starts and ends of the activities, by nesting, sequences and links. */
export class ControlOrder {
  private readonly numbers: Map<XmlElement, number>;
  private readonly successors: number[][];

  /** With `byPeers`, each scope is a single node to the activities around it. */
  constructor(
    inspection: Inspection,
    wires: readonly Wire[],
    private readonly byPeers = false,
  ) {
    const nodes = inspection.all(...NODES);
    this.numbers = new Map(nodes.map((node, index) => [node, 3 * index]));
    this.successors = lists(3 * nodes.length);
    for (const node of nodes) {
      this.add(this.inner(node, START), this.inner(node, END));
      const parent = around(node, NODES);
      if (parent) {
        this.add(this.inner(parent, START), this.outer(node, START));
        this.add(this.outer(node, END), this.inner(parent, END));
      }
      const steps = node.name === "sequence" ? inspection.children(node).filter((step) => this.numbers.has(step)) : [];
      steps.slice(1).forEach((step, index) => this.add(this.outer(steps[index], END), this.outer(step, START)));
    }
    for (const { source, target } of wires) {
      this.add(this.outer(this.seenFrom(source, target), END), this.outer(this.seenFrom(target, source), START));
    }
  }

  private add(from: number, to: number): void {
    this.successors[from].push(to);
  }

  private inner(node: XmlElement, side: number): number {
    return this.numbers.get(node)! + side;
  }

  private outer(node: XmlElement, side: number): number {
    return this.inner(node, this.byPeers && node.name === "scope" ? WHOLE : side);
  }

  /** Among peers, the outermost scope that holds the activity but not the other one. */
  private seenFrom(activity: XmlElement, other: XmlElement): XmlElement {
    let seen = activity;
    let scope = this.byPeers ? around(activity, SCOPES) : undefined;
    for (; scope && !isInside(other, scope); scope = around(scope, SCOPES)) seen = scope;
    return seen;
  }

  /** Tells for the start and the end of an activity the cycle that it lies on; one on none has a number of its own. */
  cycles(): (activity: XmlElement, side: "start" | "end") => number {
    const { of } = strongComponents(graphOf(this.successors), this.successors.keys());
    return (activity, side) => of[this.outer(activity, side === "start" ? START : END)];
  }

  /** Tells whether an activity can begin only after one of these has ended, or has begun. */
  after(ended: readonly XmlElement[], begun: readonly XmlElement[] = []): (activity: XmlElement) => boolean {
    const roots = [...ended.map((node) => this.inner(node, END)), ...begun.map((node) => this.inner(node, START))];
    const { of } = strongComponents(graphOf(this.successors), roots);
    return (activity) => of[this.inner(activity, START)] >= 0;
  }
}

import type { Selector } from "../exploration.js";
import type { Bias } from "./bias.js";
import { IntStack } from "./int-stack.js";
import type { LazyGraph } from "./lazy-graph.js";

/** A selector takes about the time of one step for so many groups of the model. */
const GROUPS_A_STEP = 16;

/** How far the steps of a state on the trail have been made. */
const FRESH = 0;
const PROBED = 1;
const EXPANDED = 2;

/** What `next` gives when every successor has been given, and once before that if there was none. */
export const EXHAUSTED = -1;
export const DEAD_END = -2;

/** How to go on from a state. */
export interface Course {
  readonly select?: Selector;
  /** Smaller for a current state that is more promising. */
  readonly distance?: () => number;
}

/**
 * The stack of a depth-first search. With a bias it first makes only the favourite successor of a state, and the
 * others if the search comes back, so that a dive costs little more than a walk.
 */
export class Trail {
  private readonly states: IntStack;
  private readonly stages: IntStack;
  /** The successors yet to be given, and per state on the trail where its own begin. */
  private readonly pending: IntStack;
  private readonly bases: IntStack;
  private select: Selector | undefined;

  constructor(
    private readonly graph: LazyGraph,
    private readonly bias?: Bias,
  ) {
    [this.states, this.stages, this.pending, this.bases] = [0, 1, 2, 3].map(() => new IntStack(graph.memory));
  }

  get depth(): number {
    return this.states.length;
  }

  get top(): number {
    return this.states.top;
  }

  stateAt(depth: number): number {
    return this.states.get(depth);
  }

  push(state: number): void {
    this.states.push(state);
    this.stages.push(FRESH);
    this.bases.push(this.pending.length);
  }

  pop(): number {
    this.stages.pop();
    this.pending.length = this.bases.pop();
    return this.states.pop();
  }

  /** A successor of the top state. It may give one twice. */
  next({ select, distance }: Course): number {
    const { graph, pending, stages, bias } = this;
    while (pending.length === this.bases.top) {
      if (stages.top === EXPANDED) return EXHAUSTED;
      const state = this.top;
      const isProbe = stages.top === FRESH && bias !== undefined && distance === undefined && !graph.isExpanded(state);
      this.select = select;
      const count = isProbe ? graph.some(state, this.favourite) : select ? graph.some(state, select) : graph.all(state);
      if (select !== undefined) graph.work += Math.ceil(graph.system.groups / GROUPS_A_STEP);
      stages.top = isProbe ? PROBED : EXPANDED;
      if (count === 0 && !isProbe) return DEAD_END;
      const first =
        count < 2 || bias === undefined
          ? 0
          : distance
            ? this.nearest(count, distance)
            : bias.choose(graph.labels, count);
      for (let offset = count - 1; offset >= 0; offset--) pending.push(graph.targets[(first + offset) % count]);
    }
    return pending.pop();
  }

  private readonly favourite: Selector = (enabled, all) => {
    const count = this.select?.(enabled, all) ?? all;
    if (count > 1) enabled[0] = enabled[this.bias!.choose(enabled, count)];
    return Math.min(count, 1);
  };

  private nearest(count: number, distance: () => number): number {
    const { graph } = this;
    const favourite = this.bias!.choose(graph.labels, count);
    let best = favourite;
    for (let offset = 0, least = Infinity; offset < count; offset++) {
      const index = (favourite + offset) % count;
      graph.enter(graph.targets[index]);
      const remaining = distance();
      if (remaining < least) [best, least] = [index, remaining];
    }
    graph.work += count;
    return best;
  }
}

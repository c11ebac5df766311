import { unique } from "../../core/arrays.js";
import { OutOfBudget, withinBudget } from "../../core/budget.js";
import type { Origin } from "../../core/origin.js";
import type { Fault } from "../../explain/fault.js";
import type { Marking } from "../../net/net.js";
import { isEnabled } from "../../net/structure.js";
import type { NetSearch } from "../../query/net-space.js";
import { terminalLoops } from "../../search/terminal-loops.js";
import type { BpelSpace } from "./space.js";

/** Dead ends and endless loops that are kept; many more only repeat the same few faults. */
const MOST_ENDS = 50;

/** The fault that a path shows by ending with a step that has a `mishap`. */
export function mishapFault(path: readonly number[]): Fault {
  return { kind: "goal", path, predicate: { op: "fireable", transitions: [path.at(-1)!] }, claim: "" };
}

/** One reduced search, in which every step that can happen does. */
export class Survey {
  /** Why the search cannot go on. */
  stopped: OutOfBudget | undefined;
  private readonly search: NetSearch;
  private readonly marked: Uint8Array;
  /** The first dead state in which each step waits. */
  private readonly deadEnds = new Map<number | undefined, number>();
  private readonly isFinal: (marking: Marking) => boolean;
  private isExhausted = false;

  /** @param sought Stop once all these activities have started. */
  constructor(
    private readonly space: BpelSpace,
    sought?: readonly Origin[],
  ) {
    const { control, structure } = space;
    const { deadEnds } = this;
    const marked = (this.marked = new Uint8Array(space.net.places.length));
    space.initial.forEach((tokens, place) => (marked[place] = tokens));
    const left = sought?.slice();
    this.isFinal = (marking) => marking[control.end] > 0;
    this.search = space.search({
      reduction: space.keepingEnds(),
      keep: "graph",
      visit: (state, enabledCount) => {
        // Each token of a state comes from a step on the path to it, or was there at first.
        if (state > 0)
          for (const { place } of structure.rules[this.search.exploration.label(state)].outputs) marked[place] = 1;
        while (left?.length && this.hasStarted(left.at(-1)!)) left.pop();
        if (left?.length === 0) return "stop";
        if (enabledCount === 0 && !left && !this.isFinal(space.marking) && deadEnds.size < MOST_ENDS) {
          const join = waitingStep(space);
          if (!deadEnds.has(join)) deadEnds.set(join, state);
        }
        return "expand";
      },
    });
  }

  /** Searches on, until its states have had so many tokens in all. Says whether the search is complete. */
  async advance(tokens = Infinity): Promise<boolean> {
    const { exploration, run } = this.search;
    while (!this.stopped && this.space.tokens < tokens) {
      const outcome = await withinBudget(() => run(tokens === Infinity ? tokens : 1.25 * exploration.visited + 1));
      if (outcome instanceof OutOfBudget) this.stopped = outcome;
      this.isExhausted = outcome === "exhausted";
      if (this.isExhausted || outcome === "stopped") return true;
    }
    return false;
  }

  hasStarted(activity: Origin): boolean {
    return this.space.control.entries.get(activity)?.some((place) => this.marked[place]) ?? false;
  }

  /** Those found so far. */
  faults(): Fault[] {
    const { space, isFinal } = this;
    const { exploration } = this.search;
    const { graph } = exploration;
    const faults = [...this.deadEnds].map(([join, state]): Fault => ({
      kind: "deadlock",
      join,
      isFinal,
      path: exploration.pathTo(state),
    }));
    const isNew = space.net.transitions.map((_, transition) => space.step(transition)?.mishap !== undefined);
    for (let state = 0; state < graph.size; state++) {
      for (let edge = 0; edge < graph.degree(state); edge++) {
        const transition = graph.label(state, edge);
        if (isNew[transition]) faults.push(mishapFault([...exploration.pathTo(state), transition]));
        isNew[transition] = false;
      }
    }
    for (const [state] of this.isExhausted ? terminalLoops(graph).slice(0, MOST_ENDS) : []) {
      const path = exploration.pathTo(state);
      faults.push({ kind: "livelock", path: [...path, ...graph.pathBetween(state, state)!], loop: path.length });
    }
    return faults;
  }
}

/** In a dead state, a step that has its turn but waits for a link, or else for an isolated scope. */
function waitingStep(space: BpelSpace): number | undefined {
  const { marking, structure, system, entryPlaces } = space;
  const { rules, consumers } = structure;
  const candidates = [...system.marked.subarray(0, system.markedCount)].flatMap((place) => consumers[place]);
  const waiting = unique(candidates)
    .sort((a, b) => a - b)
    .filter((transition) => {
      const { inputs, changes } = rules[transition];
      const changed = new Set(changes.map(({ place }) => place));
      const own = inputs.filter(({ place }) => changed.has(place));
      const canWait =
        space.step(transition)?.awaits ||
        own.some(({ place }) => entryPlaces.has(place) && consumers[place].length === 1);
      return canWait && own.every(({ place }) => marking[place] > 0) && !isEnabled(rules[transition], marking);
    });
  return waiting.find((transition) => space.step(transition)?.awaits) ?? waiting[0];
}

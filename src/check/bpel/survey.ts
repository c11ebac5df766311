import { OutOfBudget, withinBudget } from "../../core/budget.js";
import type { Origin } from "../../core/origin.js";
import type { Fault } from "../../explain/fault.js";
import { isEnabled } from "../../net/structure.js";
import type { Marking } from "../../net/net.js";
import { terminalLoops } from "../../search/terminal-loops.js";
import type { BpelSpace } from "./space.js";

/** Dead ends and endless loops that are kept; many more only repeat the same few faults. */
const MOST_ENDS = 50;

export interface Survey {
  /** A `goal` here is a step with a `mishap`, and its path ends with that step. */
  readonly faults: readonly Fault[];
  /** The activities that start in some run. */
  readonly started: ReadonlySet<Origin>;
  /** Why the search is not complete. */
  readonly stopped?: OutOfBudget;
}

/**
 * One reduced search, in which every step that can happen does.
 * @param sought Stop once all these activities have started.
 */
export async function survey(space: BpelSpace, sought?: readonly Origin[]): Promise<Survey> {
  const { system, control, structure } = space;
  const isFinal = (marking: Marking): boolean => marking[control.end] > 0;
  const marked = new Uint8Array(space.net.places.length);
  const hasStarted = (origin: Origin): boolean => control.entries.get(origin)?.some((place) => marked[place]) ?? false;
  const left = sought?.filter((origin) => control.entries.get(origin)?.length);
  const deadEnds = new Map<number | undefined, number>();
  const { exploration, run } = space.search({
    reduction: space.keepingEnds(),
    keep: "graph",
    visit: (state, enabledCount) => {
      for (let index = 0; index < system.markedCount; index++) marked[system.marked[index]] = 1;
      while (left?.length && hasStarted(left.at(-1)!)) left.pop();
      if (left?.length === 0) return "stop";
      if (enabledCount === 0 && !isFinal(space.marking) && deadEnds.size < MOST_ENDS) {
        const join = waitingStep(space);
        if (!deadEnds.has(join)) deadEnds.set(join, state);
      }
      return "expand";
    },
  });
  const outcome = await withinBudget(() => run());
  const stopped = outcome instanceof OutOfBudget ? outcome : undefined;
  const started = new Set([...control.entries.keys()].filter(hasStarted));
  if (sought) return { faults: [], started, stopped };

  const { graph } = exploration;
  const faults: Fault[] = [...deadEnds].map(([join, state]) => ({
    kind: "deadlock",
    join,
    isFinal,
    path: exploration.pathTo(state),
  }));
  const isNew = structure.rules.map((_, transition) => space.step(transition)?.mishap !== undefined);
  for (let state = 0; state < graph.size; state++) {
    for (let edge = 0; edge < graph.degree(state); edge++) {
      const transition = graph.label(state, edge);
      if (!isNew[transition]) continue;
      isNew[transition] = false;
      const path = [...exploration.pathTo(state), transition];
      faults.push({ kind: "goal", path, predicate: { op: "fireable", transitions: [transition] }, claim: "" });
    }
  }
  for (const [state] of stopped ? [] : terminalLoops(graph).slice(0, MOST_ENDS)) {
    const path = exploration.pathTo(state);
    faults.push({ kind: "livelock", path: [...path, ...graph.pathBetween(state, state)!], loop: path.length });
  }
  return { faults, started, stopped };
}

/** In a dead state, a step that has its turn but waits for a link, or else for an isolated scope. */
function waitingStep(space: BpelSpace): number | undefined {
  const { marking, structure, control } = space;
  const { rules, consumers } = structure;
  const isEntry = new Set([...control.entries.values()].flat());
  const waiting = [...rules.keys()].filter((transition) => {
    const { inputs, changes } = rules[transition];
    const own = inputs.filter(({ place }) => changes.some((change) => change.place === place));
    const canWait =
      space.step(transition)?.awaits || own.some(({ place }) => isEntry.has(place) && consumers[place].length === 1);
    return canWait && own.every(({ place }) => marking[place] > 0) && !isEnabled(rules[transition], marking);
  });
  return waiting.find((transition) => space.step(transition)?.awaits) ?? waiting[0];
}

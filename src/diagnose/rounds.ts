import { indicesWhere } from "../core/arrays.js";
import type { Behaviour } from "./behaviour.js";
import type { Subject } from "./subject.js";
import { walk } from "./walk.js";

export interface Rounds {
  /**
   * What keeps the loop going: the `environment` (a free choice, or a service that could answer otherwise), the loop
   * `itself` (the values that steer it have come back, so it repeats for ever), or ever new `values`.
   */
  readonly drive: "environment" | "itself" | "values";
  /** The steps of the path that decide whether the loop goes on. */
  readonly steering: readonly number[];
  /** The first step of the last round. */
  readonly lastRound: number;
}

/** Judges the loop that the path's last step closes. */
export function roundsOf(subject: Subject, behaviour: Behaviour, path: readonly number[]): Rounds {
  const { system, flow } = subject;
  const transitions = path.map((label) => system.transitionOf(label));
  const loop = flow.closes[transitions.at(-1)!];
  const ends = indicesWhere(transitions, (transition) => flow.closes[transition] === loop);
  const lastRound = (ends.at(-2) ?? -1) + 1;
  const first = Math.min(ends[0] + 1, lastRound);
  const { steps, watched } = steeringOf(subject, new Set(transitions.slice(first)));

  let isFree = [...steps].some((transition) => system.net.racing?.has(transition));
  const keyOf = (values: Int32Array): string => watched.map((variable) => values[variable]).join();
  const seen = new Set<string>();
  const last = walk(system, path, (index, transition, values) => {
    if (index > 0 && flow.closes[transitions[index - 1]] === loop) seen.add(keyOf(values));
    if (index < lastRound) return;
    isFree ||=
      flow.free[transition] === 1 || (steps.has(transition) && behaviour.bindings(transition, values).length > 1);
  });
  const steering = indicesWhere(transitions, (transition, index) => index >= first && steps.has(transition));
  if (steering.length === 0) steering.push(path.length - 1);
  return { drive: isFree ? "environment" : seen.has(keyOf(last)) ? "itself" : "values", steering, lastRound };
}

/** Of a loop's transitions, the decisions that may leave it and all that these depend on, with the variables read. */
function steeringOf(
  { system, steps: all, flow }: Subject,
  inLoop: Set<number>,
): { steps: Set<number>; watched: number[] } {
  const { decisionOf, governors, bypassed } = flow;
  const mayLeave = (branch: number): boolean =>
    decisionOf[branch] < 0 || governors[branch].includes(decisionOf[branch]);
  const steps = new Set([...inLoop].filter((transition) => all[transition].kind === "branch" && mayLeave(transition)));
  const watched = new Set<number>();
  for (const transition of steps) {
    const { reads } = system.net.inscriptions[transition];
    for (const variable of reads) watched.add(variable);
    for (const other of inLoop) {
      const affects = [...all[other].outputs, ...bypassed[other]].some((variable) => reads.includes(variable));
      if (affects || governors[transition].includes(decisionOf[other])) steps.add(other);
    }
  }
  return { steps, watched: [...watched] };
}

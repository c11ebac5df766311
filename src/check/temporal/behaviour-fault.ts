import { unique } from "../../core/arrays.js";
import type { Fault } from "../../explain/fault.js";
import { NO } from "../../logic/ltl-evaluation.js";
import { quotedTransitions } from "../../net/names.js";
import { initialMarking } from "../../net/net.js";
import { fire, isEnabled, replay, type Structure } from "../../net/structure.js";
import type { NetSpace } from "../../query/net-space.js";
import { BehaviourJudge, type Behaviour } from "../../query/temporal/behaviour.js";
import { valueOnLasso } from "../../query/temporal/replay.js";
import type { Lasso } from "../../search/temporal/fair-cycle.js";

/** A cycle of up to this many steps is shown whole, and so many of the steps that change an atom. */
const MOST_SHOWN = 6;

export interface Account {
  readonly finding?: "goal" | "interference";
  readonly message: string;
  readonly elements: readonly string[];
  /** Steps of the run that the finding is about, if not those that change an atom. */
  readonly events?: readonly number[];
  readonly origin?: number;
}

/** The fault that a run shows. Throws unless the run replays and has the behaviour. */
export function behaviourFault(space: NetSpace, behaviour: Behaviour, lasso: Lasso, account: Account): Fault {
  const { structure, formula, atoms, fairness } = behaviour;
  if (valueOnLasso(structure, formula, atoms, lasso, fairness) === NO) {
    throw new Error("The witness of a temporal property does not show it.");
  }
  const { path, loop } = lasso;
  const { finding = "goal", message, elements, events, origin } = account;
  const all = [...path.keys()];
  const turning = events ?? turningPoints(behaviour, path);
  const cycle = all.slice(loop ?? path.length);
  const fault = {
    kind: "behaviour",
    finding,
    message,
    elements,
    path,
    origin,
    // That something never happens depends on every step.
    anchors: loop === undefined ? unique([...turning, ...all.slice(-1)]) : all,
    milestones: [...turning.slice(-MOST_SHOWN), ...(cycle.length > MOST_SHOWN ? [loop!] : cycle)],
    judge: new BehaviourJudge(behaviour, space.budget, (states) => (space.states += states)),
  } as const;
  return cycle.length > 0 ? { ...fault, loop: loop! } : fault;
}

/** The steps that change the value of an atom. */
function turningPoints({ structure, atoms }: Behaviour, path: readonly number[]): number[] {
  const marking = initialMarking(structure.net);
  const letter = (): string => atoms.map((atom) => atom(marking)).join();
  let before = letter();
  return [...path.keys()].filter((event) => {
    fire(structure, path[event], marking);
    return before !== (before = letter());
  });
}

/** The same run, with its cycle entered as early as the steps allow. */
export function enteredEarly(structure: Structure, { path, loop }: Lasso): Lasso {
  if (loop === undefined || loop === path.length) return { path, loop };
  let back = 0;
  const isReversible = (transition: number): boolean =>
    !structure.rules[transition].changes.some(({ resets }) => resets);
  while (back < loop && path[loop - back - 1] === path[path.length - back - 1] && isReversible(path[loop - back - 1]))
    back++;
  return { path: path.slice(0, path.length - back), loop: loop - back };
}

/** How a run goes on, as a clause, with the transitions that the clause names. */
export function describeRun(structure: Structure, { path, loop }: Lasso): { clause: string; named: number[] } {
  const names = (transitions: readonly number[]): string => quotedTransitions(structure, transitions);
  const last = path.slice(-1);
  if (loop === undefined)
    return { clause: path.length === 0 ? "at the start" : `on a run that leads up to ${names(last)}`, named: last };
  if (loop === path.length) {
    const clause =
      path.length === 0 ? "because nothing can happen at the start" : `on a run that stops after ${names(last)}`;
    return { clause, named: last };
  }
  const cycle = unique(path.slice(loop));
  const waiting = starved(structure, path, loop);
  const unfair =
    waiting.length === 0
      ? ""
      : `, while ${names(waiting)} could happen all along and never ${waiting.length === 1 ? "does" : "do"}`;
  return { clause: `on a run that goes round ${names(cycle)} for ever${unfair}`, named: [...cycle, ...waiting] };
}

/** The transitions that are enabled throughout the cycle and are not part of it. */
export function starved(structure: Structure, path: readonly number[], loop: number): number[] {
  const marking = replay(structure, initialMarking(structure.net), path.slice(0, loop))!;
  const taken = new Set(path.slice(loop));
  let waiting = [...structure.rules.keys()].filter((transition) => !taken.has(transition));
  for (const step of path.slice(loop)) {
    waiting = waiting.filter((transition) => isEnabled(structure.rules[transition], marking));
    fire(structure, step, marking);
  }
  return waiting;
}

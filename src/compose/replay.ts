import { Successors } from "../core/transition-system.js";
import type { Lasso } from "../search/temporal/fair-cycle.js";
import type { Firing } from "./queues.js";
import type { Setting, Space } from "./space.js";
import type { Beat, Gap } from "./time/schedule.js";

/** A run that shows something, with the times that it must keep to do so. */
export interface Witness extends Lasso {
  readonly gaps?: readonly Gap[];
  /** It does not go on, or only repeats; no beginning of it would do. */
  readonly isWhole?: boolean;
  /** For a property that names times, the second at which it shows. That may be after its last step. */
  readonly shownAt?: number;
}

/** A witness with all that is needed to replay it. */
export interface Evidence {
  readonly setting: Setting;
  readonly lasso: Witness;
}

/** A step of a replayed run. */
export interface Moment {
  readonly transition: number;
  readonly firing: Firing;
  readonly beat: Beat;
  /** The state after it. */
  readonly words: Int32Array;
}

/** Fires the labels with no reduction, as far as they go, and leaves the system in the last state. */
export function follow({ system, queues }: Space, path: readonly number[]): Moment[] {
  const out = new Successors();
  const enabled = new Int32Array(system.groups);
  const enter = (index: number): Int32Array => {
    const words = out.words.slice(out.starts[index], out.starts[index + 1]);
    system.enter(words, 0, words.length);
    out.count = 0;
    return words;
  };
  system.coloured.eager = undefined;
  system.start(out);
  enter(0);
  const moments: Moment[] = [];
  for (const label of path) {
    const [transition, binding] = [system.transitionOf(label), system.coloured.bindingOf(label)];
    if (!enabled.subarray(0, system.enabled(enabled)).includes(transition)) break;
    const firing = queues.firings(transition, system.values)[binding];
    if (firing === undefined) break;
    const beat = system.beat(transition);
    system.fire(Int32Array.of(transition), 1, out);
    moments.push({ transition, firing, beat, words: enter(binding) });
  }
  return moments;
}

/** The values of the variables after a step of a run in this space. Its state becomes the current one. */
export function valuesAfter({ system }: Space, { words }: Moment): Int32Array {
  system.enter(words, 0, words.length);
  return system.values;
}

export function replay(space: Space, path: readonly number[]): Moment[] {
  const moments = follow(space, path);
  if (moments.length < path.length) throw new Error(`The witness does not replay at step ${moments.length + 1}.`);
  return moments;
}

/** Whether the run takes a branch that the values may rule out. */
export function isGuessed(space: Space, path: readonly number[]): boolean {
  return replay(space, path).some(({ firing }) => firing.step.guessed);
}

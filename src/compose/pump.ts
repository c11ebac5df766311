import type { Term } from "../logic/term.js";
import { follow, replay, valuesAfter, type Moment } from "./replay.js";
import type { Space } from "./space.js";

/** The end of a path, from index `loop` on, can repeat for ever and makes these queues longer each time. */
export interface Pump {
  readonly loop: number;
  readonly queues: readonly number[];
}

/** Earlier states with the same control and data that are tried as the start of the cycle. */
const MOST_TRIED = 12;

export function findPump(space: Space, path: readonly number[]): Pump | undefined {
  const moments = replay(space, path);
  const last = moments.at(-1)!;
  for (let loop = moments.length - 1, tried = 0; loop > 0 && tried < MOST_TRIED; loop--) {
    const first = moments[loop - 1];
    if (!differInQueuesAlone(space, first, last)) continue;
    tried++;
    const queues = growingQueues(space, first, moments.slice(loop));
    if (queues === undefined || queues.length === 0) continue;
    // From the second round on the same steps are urgent each time, so two more rounds stand for all.
    const longer = [...path, ...path.slice(loop), ...path.slice(loop)];
    const again = follow(space, longer);
    if (again.length === longer.length && differInQueuesAlone(space, last, again.at(-1)!)) return { loop, queues };
  }
  return undefined;
}

function differInQueuesAlone(space: Space, one: Moment, other: Moment): boolean {
  if (!space.system.hasSameControl(one.words, other.words)) return false;
  const data = valuesAfter(space, one).slice(0, space.queues.first);
  const others = valuesAfter(space, other);
  return data.every((value, variable) => value === others[variable]);
}

/** Undefined unless every queue lets the cycle repeat. */
function growingQueues(space: Space, first: Moment, cycle: readonly Moment[]): number[] | undefined {
  const { queues, setting } = space;
  const values = valuesAfter(space, first);
  const growing: number[] = [];
  for (const [queue, { bound, ordered }] of queues.communication.queues.entries()) {
    const letters = (duty: "sends" | "receives"): Term[] =>
      cycle
        .filter(({ transition }) => queues.usedBy[transition] === queue)
        .filter(({ transition }) => setting.composition.duties[transition][duty] !== undefined)
        .map(({ firing }) => firing.letter!);
    const [posted, taken] = [letters("sends"), letters("receives")];
    if (posted.length < taken.length || (posted.length > taken.length && bound < Infinity)) return undefined;
    if (!(ordered ? feeds(queues.lettersIn(queue, values), posted, taken) : covers(posted, taken))) return undefined;
    if (posted.length > taken.length) growing.push(queue);
  }
  return growing;
}

/** Whether `waiting` and then `posted` for ever spell `taken` for ever. By Fine and Wilf, a short prefix tells. */
function feeds(waiting: readonly Term[], posted: readonly Term[], taken: readonly Term[]): boolean {
  if (taken.length === 0) return true;
  return [...waiting, ...posted, ...posted].every((letter, at) => letter === taken[at % taken.length]);
}

function covers(posted: readonly Term[], taken: readonly Term[]): boolean {
  const count = (letters: readonly Term[], letter: Term): number => letters.filter((each) => each === letter).length;
  return taken.every((letter) => count(posted, letter) >= count(taken, letter));
}

import type { Budget } from "../../core/budget.js";
import type { History } from "../../core/history.js";
import { predecessors } from "../../core/run.js";
import { inSlices } from "./slices.js";
import type { Race } from "./races.js";

/** A run from the start that prefers steps of a low rank. A step that the first run lacks has the highest. */
export interface Replay<Ending> {
  /** Performs the possible step with the lowest rank, unless that is above `limit`, and gives its rank. */
  step(limit: number): number | undefined;
  /** False if nothing waits for time to pass. */
  passTime(): boolean;
  ending(): Ending;
}

export interface OtherOrder<Ending> {
  readonly ending: Ending;
  /** The earlier access had to be held back while time passed. */
  readonly takesDelay: boolean;
}

export const UNPLANNED = 2 ** 30;

/** A replay may be so much longer than the run. */
const MOST_TIMES_LONGER = 4;
const MOST_STEPS_MORE = 100_000;

/**
 * Runs the program again with the race's later event first, and all else in its old order as far as it can be.
 * Undefined if that event cannot come first after all, or if the run then does not end.
 */
export async function otherOrder<Ending>(
  history: History,
  race: Race,
  replayWith: (ranks: Int32Array) => Replay<Ending>,
  budget: Budget,
): Promise<OtherOrder<Ending> | undefined> {
  const ranks = reversing(history, race);
  const replay = replayWith(ranks);
  let limit = ranks[race.events[1]];
  const isLater = history.events[race.events[0]].time < history.events[race.events[1]].time;
  let takesDelay = false;
  let [steps, hasEnded] = [0, false];
  await inSlices(budget, () => {
    const rank = replay.step(limit);
    if (rank === limit) limit = Infinity;
    if (rank === undefined) {
      hasEnded = !replay.passTime();
      takesDelay ||= !hasEnded && limit < Infinity && isLater;
    }
    return !hasEnded && ++steps < MOST_TIMES_LONGER * ranks.length + MOST_STEPS_MORE;
  });
  return hasEnded && limit === Infinity ? { ending: replay.ending(), takesDelay } : undefined;
}

/** Per event its place in the order in which the first of the race, and all that needs it, waits for the second. */
function reversing({ events }: History, { events: [first, second] }: Race): Int32Array {
  const isHeld = new Uint8Array(events.length);
  isHeld[first] = 1;
  for (let event = first + 1; event < second; event++)
    isHeld[event] = Number(predecessors(events[event]).some((earlier) => isHeld[earlier]));
  const ranks = new Int32Array(events.length);
  let rank = 0;
  for (let event = 0; event <= second; event++) if (!isHeld[event]) ranks[event] = rank++;
  for (let event = first; event < events.length; event++) if (isHeld[event] || event > second) ranks[event] = rank++;
  return ranks;
}

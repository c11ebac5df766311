import { lists } from "../core/arrays.js";
import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import type { History } from "../core/history.js";
import { Random } from "../core/random.js";
import { UNPLANNED, type Replay } from "../explain/causality/other-order.js";
import { randomWait } from "../net/agenda-game.js";
import { beginningOf, choiceOf, historyOf } from "./net-history.js";
import type { Ending } from "./result.js";
import { EVENTS_KEPT, type Played } from "./runnable.js";
import type { Simulation } from "./simulation.js";
import { Walk } from "./walk.js";

/** What a step will take once it is an event. */
const BYTES_A_STEP = 1_200;

/**
 * Runs one schedule. Without a seed it is fair: branches go in the order of the text, and a step that has fired waits
 * for those that have not.
 */
export async function oneRun(simulation: Simulation, seed: number | undefined, budget: Budget): Promise<Played> {
  const random = seed === undefined ? undefined : new Random(seed);
  const walk = new Walk(simulation, (transition, now) =>
    random ? now + randomWait(random) : simulation.rank(transition),
  );
  const { path } = walk;
  const whole = await withinBudget(async () => {
    for (let transition; (transition = walk.next()) !== undefined;) {
      walk.fire(transition);
      budget.afford(path.length * BYTES_A_STEP);
      if (budget.check()) await budget.breathe(path.length);
    }
    const reason = simulation.cutShort(walk);
    return reason === undefined ? historyOf(walk, budget) : new OutOfBudget("bound", reason);
  });
  const stopped = whole instanceof OutOfBudget ? whole : undefined;
  const history = whole instanceof OutOfBudget ? beginningOf(walk, EVENTS_KEPT) : whole;
  return {
    history,
    isShown: (event) => !history.events[event].isMinor,
    isPartial: stopped !== undefined,
    lines: linesOf(history),
    outcome: simulation.outcome(walk),
    steps: path.length,
    notes: [...((!stopped && simulation.remarks?.(walk)) || []), ...simulation.notes],
    stopped,
    replay: (ranks) => replayOf(simulation, history, ranks, budget),
  };
}

function linesOf({ events }: History): string[] {
  return events.flatMap(({ says }) => says ?? []);
}

/** The nth turn of a choice has the rank of its nth turn in the history, and goes the same way if it can. */
function replayOf(simulation: Simulation, { events }: History, ranks: Int32Array, budget: Budget): Replay<Ending> {
  const { system } = simulation;
  const { environment } = system;
  const turns = lists(system.net.skeleton.places.length + 1);
  const pending = (transition: number): number[] => turns[choiceOf(system, transition)];
  for (let event = events.length - 1; event >= 0; event--) pending(events[event].action).push(event);
  const rankOf = (transition: number): number => ranks[pending(transition).at(-1) ?? -1] ?? UNPLANNED;
  const strays = (transition: number): number =>
    Number(events[pending(transition).at(-1) ?? -1]?.action !== transition);
  const walk = new Walk(simulation, (transition) => 2 * rankOf(transition) + strays(transition));
  let mayAct = true;
  return {
    step(limit) {
      mayAct = rankOf(environment) <= limit;
      const transition = walk.next() ?? environment;
      if (transition === environment || rankOf(transition) > limit) return undefined;
      walk.fire(transition);
      return ranks[pending(transition).pop() ?? -1] ?? UNPLANNED;
    },
    passTime: () => (pending(environment).pop(), mayAct && walk.hurry()),
    ending: () => ({ outcome: simulation.outcome(walk), lines: linesOf(historyOf(walk, budget)) }),
  };
}

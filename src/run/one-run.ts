import { lists } from "../core/arrays.js";
import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import type { History } from "../core/history.js";
import { Random } from "../core/random.js";
import { UNPLANNED, type Replay } from "../explain/causality/other-order.js";
import { choiceOf, historyOf } from "./net-history.js";
import type { Ending } from "./result.js";
import { EVENTS_KEPT, type Played } from "./runnable.js";
import { termMeter, type Simulation } from "./simulation.js";
import { Walk } from "./walk.js";

/** What a step takes, with the events made of it. */
const BYTES_A_STEP = 1_800;

/**
 * Runs one schedule. Without a seed it is fair: branches go in the order of the text, and a step that has fired waits
 * for those that have not.
 */
export async function oneRun(simulation: Simulation, seed: number | undefined, budget: Budget): Promise<Played> {
  const termBytes = termMeter(simulation.terms);
  const walk = new Walk(simulation);
  const { path } = walk;
  const random = seed === undefined ? undefined : new Random(seed);
  const stopped = await withinBudget(async () => {
    const lastFired = new Int32Array(simulation.system.groups);
    const earlier = (a: number, b: number): number =>
      (simulation.rank(a) - simulation.rank(b) || lastFired[a] - lastFired[b] || a - b) < 0 ? a : b;
    for (;;) {
      if (budget.check()) await budget.breathe(path.length);
      budget.afford(path.length * BYTES_A_STEP + termBytes());
      const enabled = walk.enabled();
      if (enabled.length === 0) break;
      const transition = random ? enabled[random.below(enabled.length)] : enabled.reduce(earlier);
      walk.fire(transition);
      lastFired[transition] = path.length;
    }
    const reason = simulation.cutShort();
    return reason === undefined ? undefined : new OutOfBudget("bound", reason);
  });
  const outcome = simulation.outcome();
  const remarks = (!stopped && simulation.remarks?.()) || [];
  const history = historyOf(walk, stopped ? EVENTS_KEPT : undefined);
  return {
    history,
    isShown: (event) => !history.events[event].isMinor,
    isPartial: stopped !== undefined,
    lines: linesOf(history),
    outcome,
    steps: path.length,
    notes: [...remarks, ...simulation.notes],
    stopped,
    replay: (ranks) => replayOf(simulation, history, ranks),
  };
}

function linesOf({ events }: History): string[] {
  return events.flatMap(({ says }) => says ?? []);
}

/** The nth turn of a choice has the rank of its nth turn in the history, and goes the same way if it can. */
function replayOf(simulation: Simulation, { events }: History, ranks: Int32Array): Replay<Ending> {
  const { system } = simulation;
  const { environment } = system;
  const turns = lists(system.net.skeleton.places.length + 1);
  const pending = (transition: number): number[] => turns[choiceOf(system, transition)];
  for (let event = events.length - 1; event >= 0; event--) pending(events[event].action).push(event);
  const rankOf = (transition: number): number => ranks[pending(transition).at(-1) ?? -1] ?? UNPLANNED;
  const strays = (transition: number): number =>
    Number(events[pending(transition).at(-1) ?? -1]?.action !== transition);
  const walk = new Walk(simulation);
  const lastFired = new Int32Array(system.groups);
  const earlier = (a: number, b: number): number =>
    (rankOf(a) - rankOf(b) || strays(a) - strays(b) || lastFired[a] - lastFired[b]) <= 0 ? a : b;
  let mayAct = true;
  return {
    step(limit) {
      mayAct = rankOf(environment) <= limit;
      const enabled = walk.enabled();
      const transition = enabled.length === 0 ? environment : enabled.reduce(earlier);
      if (transition === environment || rankOf(transition) > limit) return undefined;
      walk.fire(transition);
      lastFired[transition] = walk.path.length;
      return ranks[pending(transition).pop() ?? -1] ?? UNPLANNED;
    },
    passTime: () => (pending(environment).pop(), mayAct && walk.hurry()),
    ending: () => ({ outcome: simulation.outcome(), lines: linesOf(historyOf(walk)) }),
  };
}

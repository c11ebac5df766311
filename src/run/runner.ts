import { indicesWhere } from "../core/arrays.js";
import { Budget, withinBudget } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import type { History } from "../core/history.js";
import { counted, grouped, listed } from "../core/wording.js";
import { conflictsAmong } from "../explain/causality/conflicts.js";
import { otherOrder } from "../explain/causality/other-order.js";
import { outlineOf } from "../explain/causality/outline.js";
import { preemptionsIn } from "../explain/causality/preemption.js";
import { findRaces, raceKey, type Race } from "../explain/causality/races.js";
import { causalPast, eventsNamed, rootCauses } from "../explain/causality/why.js";
import { outcomeKey, type RaceElsewhere, type ReportedEvent, type ReportedRace, type RunResult } from "./result.js";
import type { Played, Runnable } from "./runnable.js";
import { Outgrown } from "./simulation.js";

export interface RunnerOptions {
  /** Picks a schedule at random, and the numbers that an Orc program draws. */
  readonly seed?: number;
  /** Also explore every schedule, and list the distinct outcomes and the conflicts between them. */
  readonly all?: boolean;
  /** False explores every order of the steps. */
  readonly reduce?: boolean;
  /** An event to find the root causes of: its id, its label or a part of that, or what it printed. */
  readonly why?: string | number;
  /** A race makes the verdict `violated`. */
  readonly races?: boolean;
  /** False spares the search for races, and the run that each of them takes. */
  readonly findsRaces?: boolean;
}

/** The share of the time that the single run may take when all schedules are to follow. */
const SHARE_OF_ONE_RUN = 0.25;
/** What a run that the time has ended is given to be looked at. */
const SECONDS_AFTER_THE_END = 0.5;

export interface Examined {
  readonly result: Omit<RunResult, "model" | "language" | "events" | "stats">;
  /** Its events are those of the result. */
  readonly history: History;
  readonly states: number;
}

/** Runs a program once, finds its races and replays them, and does what else the options ask for. */
export async function examine(runnable: Runnable, options: RunnerOptions, budget: Budget): Promise<Examined> {
  const played = await runnable.play(
    options.seed,
    options.all ? budget.slice(budget.secondsLeft * SHARE_OF_ONE_RUN) : budget,
  );
  const notes = [...played.notes];
  const { isShown } = played;
  const found: Race[] = [];
  const own = played.stopped?.stoppedBy === "time" ? new Budget({ timeout: SECONDS_AFTER_THE_END }) : budget;
  let stopped =
    options.findsRaces === false ? undefined : await withinBudget(() => findRaces(played.history, found, own));

  // The races that bear on an event may be other instances than the first of their kind.
  const behind: Race[] = [];
  const symptom = options.why === undefined ? undefined : symptomOf(played, String(options.why), notes);
  const past = symptom === undefined ? undefined : causalPast(played.history, symptom);
  if (past)
    stopped ??= await withinBudget(() => findRaces(played.history, behind, own, (a, b) => past[a] + past[b] > 0));
  const keyOf = (race: Race, { events }: History = played.history): string =>
    raceKey(race.resource.replace(/\(\d+\)$/, ""), events[race.events[0]].origin.id, events[race.events[1]].origin.id);
  const chosen = [...new Map([...found, ...behind].map((race) => [keyOf(race), race])).values()];
  const races: ReportedRace[] = chosen.map((race) => ({
    ...race,
    ...described(race, played.history),
    changesOutcome: null,
  }));
  if (!played.isPartial)
    stopped ??= await withinBudget(async () => {
      for (const [index, race] of chosen.entries())
        races[index] = { ...races[index], ...(await replayed(played, race, budget)) };
      return undefined;
    });

  const racing = new Set(races.flatMap((race) => race.events));
  const outline = isShown && outlineOf(played.history, (event) => isShown(event) || racing.has(event));
  const history = outline ?? played.history;
  const ids = new Map(outline?.kept.map((event, id) => [event, id]));
  const idOf = (event: number): number => ids.get(event) ?? event;
  const renumbered = <Each extends Race>(race: Each): Each => ({
    ...race,
    events: [idOf(race.events[0]), idOf(race.events[1])],
  });
  const why = symptom !== undefined && {
    event: idOf(symptom),
    label: played.history.events[symptom].label,
    steps: rootCauses(history, idOf(symptom), behind.map(renumbered)),
    races: indicesWhere(chosen, (race) => behind.includes(race)),
    past: indicesWhere(causalPast(history, idOf(symptom)), (isPast, event) => isPast === 1 && event !== idOf(symptom)),
  };

  const known = new Set(chosen.map((race) => keyOf(race)));
  const racesElsewhere: RaceElsewhere[] = [];
  const inspect = async (other: History): Promise<void> => {
    const others: Race[] = [];
    if (options.findsRaces !== false) await findRaces(other, others, budget);
    for (const race of others.filter((each) => !known.has(keyOf(each, other)))) {
      known.add(keyOf(race, other));
      racesElsewhere.push(described(race, other));
    }
  };
  const all = options.all ? await runnable.explore({ reduces: options.reduce !== false, inspect }, budget) : undefined;
  stopped = (all ?? played).stopped ?? stopped;
  if (played.isPartial)
    notes.push(`The events are only the beginning of the run, which had ${counted(played.steps, "step")}.`);
  if (all && all.outcomes.length > all.histories.length && !stopped)
    notes.push(`The conflicts are those between the first ${grouped(all.histories.length)} outcomes.`);
  const isViolated = options.races === true && races.length + racesElsewhere.length > 0;
  const isOpen = options.races === true && played.isPartial;
  const verdict = isViolated ? "violated" : stopped || isOpen ? "unknown" : options.races ? "holds" : undefined;
  return {
    result: {
      lines: played.lines,
      outcome: played.outcome,
      races: races.map(renumbered),
      ...(why && { why }),
      ...(all && { outcomes: all.outcomes, conflicts: conflictsAmong(all.histories), racesElsewhere }),
      ...(verdict && { verdict }),
      ...((stopped || isOpen) && { stoppedBy: stopped?.stoppedBy ?? "bound" }),
      notes: [...new Set([...(stopped ? [stopped.message] : []), ...notes, ...(all?.notes ?? [])])],
    },
    history,
    states: all?.states ?? played.steps,
  };
}

function described({ resource, events: pair }: Race, { events }: History): RaceElsewhere {
  return { resource, accesses: pair.map((event) => ({ label: events[event].label, line: events[event].origin.line })) };
}

/** Ids count the events that are shown. */
function symptomOf({ history, isShown }: Played, name: string, notes: string[]): number {
  const shown = isShown && outlineOf(history, isShown);
  const [first, ...others] = eventsNamed(shown ?? history, name);
  if (others.length > 0)
    notes.push(`"${name}" also fits ${others.length > 1 ? "the events" : "event"} ${listed(others.map(String))}.`);
  return shown ? shown.kept[first] : first;
}

async function replayed(played: Played, race: Race, budget: Budget): Promise<Partial<ReportedRace>> {
  const other = await otherOrder(played.history, race, played.replay, budget).catch((error: unknown) => {
    // The other order may need what this run did not: a stub, or a larger net.
    if (error instanceof InputError || error instanceof Outgrown) return undefined;
    throw error;
  });
  if (!other) return {};
  const { ending, takesDelay } = other;
  const changesOutcome =
    outcomeKey(ending.outcome) !== outcomeKey(played.outcome) || outcomeKey(ending.lines) !== outcomeKey(played.lines);
  return { changesOutcome, otherOrder: { ...ending, takesDelay } };
}

export function* reportedEvents(history: History): Generator<ReportedEvent> {
  const preemptionsOf = preemptionsIn(history);
  for (let id = 0; id < history.events.length; id++) {
    const { label, causes, follows, origin, time, instance } = history.events[id];
    const event: Writable<ReportedEvent> = { id, label, causes, weakCauses: preemptionsOf(id), time };
    if (origin.line !== undefined) [event.element, event.line] = [origin.id, origin.line];
    if (follows.length > 0) event.follows = follows;
    if (instance) event.instance = instance;
    yield event;
  }
}

type Writable<Fields> = { -readonly [Name in keyof Fields]: Fields[Name] };

import { indicesWhere, unique } from "../core/arrays.js";
import { Budget, withinBudget, type OutOfBudget } from "../core/budget.js";
import type { History } from "../core/history.js";
import { counted, grouped, listed } from "../core/wording.js";
import { conflictsAmong } from "../explain/causality/conflicts.js";
import { outlineOf } from "../explain/causality/outline.js";
import { preemptionsIn } from "../explain/causality/preemption.js";
import type { Race } from "../explain/causality/races.js";
import { causalPast, eventsNamed, rootCauses } from "../explain/causality/why.js";
import { RaceReport } from "./race-report.js";
import type { ReportedEvent, RunResult, Why } from "./result.js";
import type { Played, Runnable } from "./runnable.js";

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

/** The events that a result lists, and the id there of each event of the run. */
interface Listing {
  readonly history: History;
  idOf(event: number): number;
}

/** Runs a program once, finds its races and replays them, and does what else the options ask for. */
export async function examine(runnable: Runnable, options: RunnerOptions, budget: Budget): Promise<Examined> {
  const { findsRaces = true } = options;
  const played = await runnable.play(
    options.seed,
    options.all ? budget.slice(budget.secondsLeft * SHARE_OF_ONE_RUN) : budget,
  );
  const notes = [...played.notes];
  const report = new RaceReport(played);
  const looking = played.stopped?.stoppedBy === "time" ? new Budget({ timeout: SECONDS_AFTER_THE_END }) : budget;
  let symptom: number | undefined;
  let stopped: OutOfBudget | undefined = await withinBudget(async () => {
    if (options.why !== undefined) symptom = symptomOf(played, String(options.why), notes, looking);
    if (findsRaces) await report.find(looking);
    if (symptom !== undefined) await report.findBehind(symptom, looking);
    if (!played.isPartial) await report.replay(budget);
    return undefined;
  });
  const listing = listingOf(played, report.races);
  const why = symptom !== undefined && whyOf(symptom, report, listing);

  const inspect = async (other: History): Promise<void> => (findsRaces ? report.findIn(other, budget) : undefined);
  const all = options.all ? await runnable.explore({ reduces: options.reduce !== false, inspect }, budget) : undefined;
  stopped = (all ?? played).stopped ?? stopped;
  if (played.isPartial)
    notes.push(`The events are only the beginning of the run, which had ${counted(played.steps, "step")}.`);
  if (all && all.outcomes.length > all.histories.length && !stopped)
    notes.push(`The conflicts are those between the first ${grouped(all.histories.length)} outcomes.`);
  const { races, elsewhere: racesElsewhere } = report;
  const isViolated = options.races === true && races.length + racesElsewhere.length > 0;
  const isOpen = options.races === true && played.isPartial;
  const verdict = isViolated ? "violated" : stopped || isOpen ? "unknown" : options.races ? "holds" : undefined;
  return {
    result: {
      lines: played.lines,
      outcome: played.outcome,
      races: races.map((race) => renumbered(race, listing)),
      ...(why && { why }),
      ...(all && { outcomes: all.outcomes, conflicts: conflictsAmong(all.histories), racesElsewhere }),
      ...(verdict && { verdict }),
      ...((stopped || isOpen) && { stoppedBy: stopped?.stoppedBy ?? "bound" }),
      notes: unique([...(stopped ? [stopped.message] : []), ...notes, ...report.notes, ...(all?.notes ?? [])]),
    },
    history: listing.history,
    states: all?.states ?? played.steps,
  };
}

/** An event that is not shown is listed all the same if it races. */
function listingOf({ history, isShown }: Played, races: readonly Race[]): Listing {
  if (!isShown) return { history, idOf: (event) => event };
  const racing = new Set(races.flatMap((race) => race.events));
  const outline = outlineOf(history, (event) => isShown(event) || racing.has(event));
  const ids = new Int32Array(history.events.length);
  outline.kept.forEach((event, id) => (ids[event] = id));
  return { history: outline, idOf: (event) => ids[event] };
}

function renumbered<Each extends Race>(race: Each, { idOf }: Listing): Each {
  return { ...race, events: [idOf(race.events[0]), idOf(race.events[1])] };
}

function whyOf(symptom: number, { behind, races }: RaceReport, listing: Listing): Why {
  const { history, idOf } = listing;
  const event = idOf(symptom);
  const pairs = new Set(behind.map((race) => race.events));
  return {
    event,
    label: history.events[event].label,
    steps: rootCauses(
      history,
      event,
      behind.map((race) => renumbered(race, listing)),
    ),
    races: indicesWhere(races, (race) => pairs.has(race.events)),
    past: indicesWhere(causalPast(history, event), (isPast, other) => isPast === 1 && other !== event),
  };
}

/** Ids count the events that are shown. */
function symptomOf({ history, isShown }: Played, name: string, notes: string[], budget: Budget): number {
  const shown = isShown && outlineOf(history, isShown);
  const [first, ...others] = eventsNamed(shown ?? history, name, budget);
  if (others.length > 0)
    notes.push(`"${name}" also fits ${others.length > 1 ? "the events" : "event"} ${listed(others.map(String))}.`);
  return shown ? shown.kept[first] : first;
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

import type { Budget } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import type { History } from "../core/history.js";
import { grouped } from "../core/wording.js";
import { otherOrder } from "../explain/causality/other-order.js";
import { findRaces, MOST_RACES, raceKey, type Race } from "../explain/causality/races.js";
import { causalPast } from "../explain/causality/why.js";
import { outcomeKey, type RaceElsewhere, type ReportedRace } from "./result.js";
import type { Played } from "./runnable.js";
import { Outgrown } from "./simulation.js";

/** So many races are replayed however long the run is, and further ones up to so many steps in all. */
const FEWEST_REPLAYS = 5;
const STEPS_FOR_REPLAYS = 200_000;

/** The races of a run. Each method keeps what it has found if the budget ends. */
export class RaceReport {
  /** The races that touch the past of the event that is asked about. */
  readonly behind: Race[] = [];
  readonly elsewhere: RaceElsewhere[] = [];
  readonly notes: string[] = [];
  private readonly found: Race[] = [];
  private readonly replays = new Map<Race, Partial<ReportedRace>>();
  private known: Set<string> | undefined;

  constructor(private readonly played: Played) {}

  get races(): ReportedRace[] {
    const { history } = this.played;
    return this.chosen.map((race) => ({
      ...race,
      ...described(race, history),
      changesOutcome: null,
      ...this.replays.get(race),
    }));
  }

  async find(budget: Budget): Promise<void> {
    await findRaces(this.played.history, this.found, budget);
    if (this.found.length >= MOST_RACES) this.notes.push(`Only the first ${grouped(MOST_RACES)} races are listed.`);
  }

  /** The races that bear on an event may be other instances than the first of their kind. */
  async findBehind(event: number, budget: Budget): Promise<void> {
    const past = causalPast(this.played.history, event);
    await findRaces(this.played.history, this.behind, budget, (first, second) => past[first] + past[second] > 0);
  }

  /** Adds the races that only another run has. */
  async findIn(other: History, budget: Budget): Promise<void> {
    const known = (this.known ??= new Set(this.chosen.map((race) => keyOf(race, this.played.history))));
    const races: Race[] = [];
    await findRaces(other, races, budget);
    for (const race of races) {
      if (!known.has(keyOf(race, other))) this.elsewhere.push(described(race, other));
      known.add(keyOf(race, other));
    }
  }

  async replay(budget: Budget): Promise<void> {
    const { chosen, played } = this;
    const count = Math.max(FEWEST_REPLAYS, Math.floor(STEPS_FOR_REPLAYS / played.steps));
    if (chosen.length > count) this.notes.push(`Only the first ${grouped(count)} races are replayed.`);
    for (const race of chosen.slice(0, count)) this.replays.set(race, await replayed(played, race, budget));
  }

  private get chosen(): Race[] {
    const keyed = [...this.found, ...this.behind].map((race) => [keyOf(race, this.played.history), race] as const);
    return [...new Map(keyed).values()];
  }
}

function keyOf({ resource, events: [first, second] }: Race, { events }: History): string {
  return raceKey(resource.replace(/\(\d+\)$/, ""), events[first].origin.id, events[second].origin.id);
}

function described({ resource, events: pair }: Race, { events }: History): RaceElsewhere {
  return { resource, accesses: pair.map((event) => ({ label: events[event].label, line: events[event].origin.line })) };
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

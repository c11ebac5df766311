import { cached, indicesWhere, lists } from "../../core/arrays.js";
import { OutOfBudget } from "../../core/budget.js";
import { greatestCommonDivisor } from "../../core/integers.js";
import type { Structure } from "../../net/structure.js";
import type { Composition, Span } from "../composition.js";
import { canRing, isDue, NO_TIMERS, pointsOf, rung, STOPWATCH, without, withTimers, type Zone } from "./zone.js";

const MOST_POINTS = 10_000;

export interface Outlook {
  /** The timers that can ring next, and those that ring before any time goes by. */
  readonly ringing: readonly number[];
  readonly due: readonly number[];
  /** Per step, the number of the zone after it, as far as that has been worked out. */
  readonly next: Map<number, number>;
}

/**
 * The timers of a composition: each transition with a delay is one. Times count in the largest unit that divides all
 * durations, and zones are numbered so that a state can hold one as a word. A timer that has just started is not in
 * the state's zone: it joins when time may first go by.
 */
export class Clocks {
  /** The timer of the step that lets one unit pass. */
  readonly tick: number;
  readonly isTimed: boolean;
  /** The search is for a property that names a time. */
  readonly countsTime: boolean;
  /** Milliseconds. */
  private readonly unit: number;
  private readonly spans: (Span | undefined)[];
  /** Per transition, the timers from which it takes a token. */
  private readonly stopping: number[][];
  private readonly outlooks = new Map<string, Outlook>();
  private readonly zones: Zone[] = [NO_TIMERS];
  private readonly numbers = new Map([["|0", 0]]);

  /** @param durations Seconds that the unit must divide as well. */
  constructor({ duties }: Composition, { rules, consumers }: Structure, durations: readonly number[] = []) {
    const timers = indicesWhere(duties, ({ delay }) => delay !== undefined);
    const all = [...durations, ...timers.flatMap((timer) => [duties[timer].delay!.least, duties[timer].delay!.most])];
    this.unit =
      all
        .filter(Number.isFinite)
        .reduce((unit, seconds) => greatestCommonDivisor(unit, Math.round(seconds * 1000)), 0) || 1000;
    this.tick = duties.length;
    this.countsTime = durations.length > 0;
    this.isTimed = timers.length > 0 || this.countsTime;
    this.spans = duties.map(({ delay }) => delay && { least: this.units(delay.least), most: this.units(delay.most) });
    this.spans.push({ least: 1, most: 1 });
    const waitingAt = lists(consumers.length);
    for (const timer of timers) for (const { place } of rules[timer].inputs) waitingAt[place].push(timer);
    this.stopping = rules.map(({ changes }) =>
      changes.flatMap(({ place, tokens, resets }) => (resets || tokens < 0 ? waitingAt[place] : [])),
    );
    this.stopping.push([]);
  }

  units(seconds: number): number {
    return Math.round(seconds * 1000) / this.unit;
  }

  seconds(units: number): number {
    return (units * this.unit) / 1000;
  }

  /** In units. Undefined for a step that takes no time. */
  spanOf(step: number): Span | undefined {
    return this.spans[step];
  }

  /** Adds a timer that belongs to no transition, and returns its number. */
  addTimer(units: number): number {
    this.stopping.push([]);
    return this.spans.push({ least: units, most: units }) - 1;
  }

  /** What can happen in a zone while these timers run, which must be in rising order. */
  outlook(zone: number, running: readonly number[], atOnce: boolean): Outlook {
    return cached(this.outlooks, `${zone} ${atOnce} ${running.join()}`, () => {
      const opened = this.opened(this.zones[zone], running);
      return {
        ringing: running.filter((timer) => canRing(opened, timer, atOnce)),
        due: running.filter((timer) => isDue(opened, timer)),
        next: new Map(),
      };
    });
  }

  /** The numbers of a zone's single times. */
  points(zone: number): number[] {
    const numbers: number[] = [];
    for (const point of pointsOf(this.zones[zone])) {
      if (numbers.push(this.numberOf(point)) > MOST_POINTS)
        throw new OutOfBudget("bound", "A loop of timers has too many phases to tell whether each can be left.");
    }
    return numbers;
  }

  /** Whether the step leaves every zone as it is. */
  ignores(step: number): boolean {
    return this.spans[step] === undefined && this.stopping[step].length === 0;
  }

  zone(number: number): Zone {
    return this.zones[number];
  }

  numberOf(zone: Zone): number {
    const key = `${zone.timers.join()}|${zone.bounds.join()}`;
    let number = this.numbers.get(key);
    if (number === undefined) this.numbers.set(key, (number = this.zones.push(zone) - 1));
    return number;
  }

  /** The zone with all `running` timers, which must be in rising order, and with its stopwatch. */
  private opened(zone: Zone, running: readonly number[]): Zone {
    const timers = zone.timers[0] === STOPWATCH ? [STOPWATCH, ...running] : running;
    return withTimers(zone, timers, (timer) => this.spans[timer]!);
  }

  /** The zone after a step. `atOnce` says that no time may go by before a timer rings. */
  after(zone: Zone, running: readonly number[], step: number, atOnce: boolean): Zone {
    const isTick = step === this.tick;
    const passed =
      this.spans[step] === undefined
        ? zone
        : rung(this.opened(zone, isTick ? [...running, step].sort((a, b) => a - b) : running), step, atOnce && !isTick);
    return without(passed, (timer) => this.stopping[step].includes(timer));
  }
}

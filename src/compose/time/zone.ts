import type { Span } from "../composition.js";

/** Stands among a zone's timers for a moment of the past, from which a time is measured. It never rings. */
export const STOPWATCH = -1;

/**
 * When the running timers may ring, as a state class of Berthomieu and Menasche. Row and column 0 stand for now, and
 * `i + 1` for `timers[i]`. An entry bounds the row's time minus the column's from above, and is as tight as it can be.
 */
export interface Zone {
  /** In rising order. */
  readonly timers: readonly number[];
  readonly bounds: readonly (readonly number[])[];
}

export const NO_TIMERS: Zone = { timers: [], bounds: [[0]] };

/** The zone of exactly these timers. Those that it did not have start now. */
export function withTimers(zone: Zone, timers: readonly number[], spanOf: (timer: number) => Span): Zone {
  const rows = [0, ...timers.map((timer) => zone.timers.indexOf(timer) + 1)];
  const spans = rows.map((row, at) => (at > 0 && row === 0 ? spanOf(timers[at - 1]) : { least: 0, most: 0 }));
  const bounds = rows.map((row, i) =>
    rows.map((column, j) => (i === j ? 0 : spans[i].most + zone.bounds[row][column] - spans[j].least)),
  );
  return { timers, bounds };
}

export function without(zone: Zone, stops: (timer: number) => boolean): Zone {
  if (!zone.timers.some(stops)) return zone;
  const timers = zone.timers.filter((timer) => !stops(timer));
  const rows = [0, ...timers.map((timer) => zone.timers.indexOf(timer) + 1)];
  return { timers, bounds: rows.map((row) => rows.map((column) => zone.bounds[row][column])) };
}

/** The rows that a timer must not pass: the other timers', and now's if no time may go by. */
function deadlines({ timers }: Zone, atOnce: boolean): number[] {
  const rows = atOnce ? [0] : [];
  timers.forEach((timer, index) => timer !== STOPWATCH && rows.push(index + 1));
  return rows;
}

export function canRing(zone: Zone, timer: number, atOnce: boolean): boolean {
  const column = zone.timers.indexOf(timer) + 1;
  return deadlines(zone, atOnce).every((row) => zone.bounds[row][column] >= 0);
}

/** Whether the timer rings before any time goes by. */
export function isDue(zone: Zone, timer: number): boolean {
  return zone.bounds[zone.timers.indexOf(timer) + 1][0] === 0;
}

/** Jumps to the moment at which the timer is the first to ring. */
export function rung(zone: Zone, timer: number, atOnce: boolean): Zone {
  const { bounds } = zone;
  const own = zone.timers.indexOf(timer) + 1;
  const later = deadlines(zone, atOnce);
  const fromOwn = bounds[own].map((_, column) =>
    later.reduce((low, row) => Math.min(low, bounds[row][column]), Infinity),
  );
  const timers = zone.timers.filter((other) => other !== timer);
  const rows = [own, ...timers.map((other) => zone.timers.indexOf(other) + 1)];
  return {
    timers,
    bounds: rows.map((row) => rows.map((column) => Math.min(bounds[row][column], bounds[row][own] + fromOwn[column]))),
  };
}

/** The first row whose timer has a deadline, but no fixed time; or -1. */
function looseRow({ bounds }: Zone): number {
  return bounds.findIndex(([latest], row) => latest < Infinity && latest + bounds[0][row] > 0);
}

export function isPoint(zone: Zone): boolean {
  return looseRow(zone) < 0;
}

/** The parts of a zone in which each timer with a deadline has one time. */
export function* pointsOf(zone: Zone): Generator<Zone> {
  const { timers, bounds } = zone;
  const own = looseRow(zone);
  if (own < 0) return yield zone;
  for (let time = -bounds[0][own]; time <= bounds[own][0]; time++) {
    const fixed = bounds.map((row) =>
      row.map((bound, column) =>
        Math.min(bound, row[own] + time + bounds[0][column], row[0] - time + bounds[own][column]),
      ),
    );
    yield* pointsOf({ timers, bounds: fixed });
  }
}

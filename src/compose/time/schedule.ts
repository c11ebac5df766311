import type { Span } from "../composition.js";
import type { Clocks } from "./clocks.js";

/** A step of a run, as far as time is concerned. */
export interface Beat {
  /** A transition, or another timer of the clocks. */
  readonly step: number;
  /** The timers that ran before it, and those of them that had been started before the last step that took time. */
  readonly running: readonly number[];
  readonly started: readonly number[];
  /** No time could go by before it. */
  readonly atOnce: boolean;
}

/** The seconds from one step of a run to another. Step -1 is the start. */
export interface Gap extends Span {
  readonly from: number;
  readonly to: number;
}

/** The earliest time of each step of a run, in seconds, that its timers and the `gaps` allow. */
export function schedule(clocks: Clocks, beats: readonly Beat[], gaps: readonly Gap[] = []): number[] {
  const all = [...gaps];
  const starts = new Map<number, number>();
  beats.forEach(({ step, running, started, atOnce }, at) => {
    const takesTime = clocks.spanOf(step) !== undefined;
    all.push({ from: at - 1, to: at, least: 0, most: takesTime && !atOnce ? Infinity : 0 });
    for (const timer of takesTime ? new Set([...running, step]) : []) {
      if (!started.includes(timer)) starts.set(timer, at - 1);
      const { least, most } = clocks.spanOf(timer)!;
      all.push({
        from: starts.get(timer)!,
        to: at,
        least: timer === step ? clocks.seconds(least) : 0,
        most: clocks.seconds(most),
      });
    }
  });
  // Whole milliseconds keep the sums exact. Entry 0 is the start.
  const times = new Float64Array(beats.length + 1);
  all.sort((a, b) => a.to - b.to);
  for (let round = 0, hasMoved = true; hasMoved; round++) {
    if (round > times.length || times[0] > 0) throw new Error("The times of a witness do not replay.");
    hasMoved = false;
    const raise = (step: number, time: number): void => {
      if (time > times[step + 1]) [times[step + 1], hasMoved] = [time, true];
    };
    for (const { from, to, least } of all) raise(to, times[from + 1] + Math.round(least * 1000));
    for (const { from, to, most } of all.toReversed()) raise(from, times[to + 1] - Math.round(most * 1000));
  }
  return Array.from(times.subarray(1), (time) => time / 1000);
}

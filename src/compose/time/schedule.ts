import type { Gap, Moment } from "../replay.js";
import type { Space } from "../space.js";

/** The earliest time of each step of a run, in seconds, that its timers and the `gaps` allow. */
export function schedule({ system, setting }: Space, moments: readonly Moment[], gaps: readonly Gap[] = []): number[] {
  const { duties } = setting.composition;
  const all = [...gaps];
  const started = new Map<number, number>();
  moments.forEach(({ transition, running, isUrgent }, step) => {
    const { delay } = duties[transition];
    all.push({ from: step - 1, to: step, least: 0, most: delay && !isUrgent ? Infinity : 0 });
    if (delay) {
      for (const timer of started.keys()) if (!running.includes(timer)) started.delete(timer);
      for (const timer of running) {
        if (!started.has(timer)) started.set(timer, step - 1);
        const { least, most } = duties[timer].delay!;
        all.push({ from: started.get(timer)!, to: step, least: timer === transition ? least : 0, most });
      }
    }
    for (const timer of started.keys()) if (system.clocks.stops(transition, timer)) started.delete(timer);
  });
  // Whole milliseconds keep the sums exact. Entry 0 is the start.
  const times = new Float64Array(moments.length + 1);
  all.sort((a, b) => a.to - b.to);
  for (let round = 0, hasMoved = true; hasMoved; round++) {
    if (round > times.length || times[0] > 0) throw new Error("The times of a witness do not replay.");
    setting.budget.check();
    hasMoved = false;
    const raise = (step: number, time: number): void => {
      if (time > times[step + 1]) [times[step + 1], hasMoved] = [time, true];
    };
    for (const { from, to, least } of all) raise(to, times[from + 1] + Math.round(least * 1000));
    for (const { from, to, most } of all.toReversed()) raise(from, times[to + 1] - Math.round(most * 1000));
  }
  return Array.from(times.subarray(1), (time) => time / 1000);
}

import type { Origin } from "../../core/origin.js";
import { Random } from "../../core/random.js";
import { pastOf } from "../../core/run.js";
import { AgendaGame, randomWait, type Turn } from "../../net/agenda-game.js";
import { runOf } from "../../net/net-run.js";
import type { BpelSpace } from "./space.js";

/**
 * The rates that runs give in turn to steps that fail, to steps that stop a scope, and to the first true outcome of a
 * condition. Other steps have the rate 1. The lengths share no factor, so that all combinations come.
 */
const FAILING_RATES = [1e-6, 1e-6, 0.01, 1, 0.1];
const STOPPING_RATES = [1e-6, 1, 1e6];
const TRUE_RATES = [1e6, 1e-6, 1, 1, 1, 1, 1];
/** In every other run, that of a step which no run has taken. */
const NEW_RATE = 1e8;
/** Sampling ends after so many runs in a row that show nothing new, or runs with so many transitions in all. */
const IDLE_RUNS = 210;
const MOST_TRANSITIONS = 10_000_000;
const TRANSITIONS_FOR_A_WHILE = 100_000;
/** A run that is so many times as long as the net is large is given up. */
const LONGEST_RUN = 4;

interface Witness {
  readonly path: readonly number[];
  /** The steps with a mishap that come before its last. */
  readonly earlier: number;
}

/** Random runs, seeded so that they repeat. They reach what lies too deep for a search of a wide process. */
export class Sampling {
  runs = 0;
  /** Per transition, the number of the last run that took it, from 1. */
  private readonly firedIn: Int32Array;
  private readonly marked: Uint8Array;
  private readonly best = new Map<number, Witness>();
  private readonly random = new Random();

  constructor(private readonly space: BpelSpace) {
    this.firedIn = new Int32Array(space.net.transitions.length);
    this.marked = new Uint8Array(space.net.places.length);
  }

  hasStarted(activity: Origin): boolean {
    return this.space.control.entries.get(activity)?.some((place) => this.marked[place]) ?? false;
  }

  /** The steps with a mishap that have happened. */
  get mishaps(): number[] {
    return [...this.best.keys()];
  }

  /** The part of a run that one of those steps needs, which ends with it. */
  witnessOf(mishap: number): number[] {
    const { path } = this.best.get(mishap)!;
    const past = pastOf(runOf(this.space.structure, path), [path.length - 1]);
    return path.filter((_, event) => past[event]);
  }

  /** Takes runs until it is done, or has no hope. */
  async until(isDone: () => boolean): Promise<void> {
    for (let idle = 0; idle < IDLE_RUNS && this.runs * this.firedIn.length < MOST_TRANSITIONS && !isDone();)
      idle = (await this.run()) ? 0 : idle + 1;
  }

  /** Takes runs for as long as every second one lowers what is `lacking`. */
  whileGaining(lacking: () => number): Promise<void> {
    const counts: number[] = [];
    return this.until(() => {
      counts.push(lacking());
      return counts.at(-1) === 0 || counts.at(-1) === counts.at(-3);
    });
  }

  /** Takes a few runs, which may find further mishaps or shorter witnesses. */
  aWhile(): Promise<void> {
    return this.until(() => this.runs * this.firedIn.length > TRANSITIONS_FOR_A_WHILE);
  }

  /** Says whether the run took a new step. */
  private async run(): Promise<boolean> {
    const { space, firedIn, marked, random, best } = this;
    const { structure, budget } = space;
    const rateOf = this.ratesOf(this.runs++);
    const turnOf: Turn = (transition, now) => now + randomWait(random, rateOf(transition));
    const game = new AgendaGame(structure, space.initial.slice(), turnOf);
    const { path } = game;
    let [isNew, earlier] = [false, 0];
    for (let transition; path.length < LONGEST_RUN * firedIn.length && (transition = game.next()) !== undefined;) {
      game.fire(transition);
      isNew ||= firedIn[transition] === 0;
      firedIn[transition] = this.runs;
      for (const { place } of structure.rules[transition].outputs) marked[place] = 1;
      if (space.step(transition)?.mishap) {
        const known = best.get(transition);
        if (!known || (earlier - known.earlier || path.length - known.path.length) < 0)
          best.set(transition, { path: path.slice(), earlier });
        earlier++;
      }
      if (budget.check()) await budget.breathe(space.states);
    }
    space.states += path.length;
    return isNew;
  }

  private ratesOf(run: number): (transition: number) => number {
    const [failing, stopping, holding] = [FAILING_RATES, STOPPING_RATES, TRUE_RATES].map(
      (rates) => rates[run % rates.length],
    );
    return (transition) => {
      const { stops, fails, effect } = this.space.step(transition) ?? {};
      if (stops) return stopping;
      if (run % 2 === 1 && this.firedIn[transition] === 0) return NEW_RATE;
      if (fails) return failing;
      return effect?.kind === "test" && effect.outcome && this.firedIn[transition] < this.runs ? holding : 1;
    };
  }
}

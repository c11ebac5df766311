import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import type { History } from "../../core/history.js";
import { grouped } from "../../core/wording.js";
import type { Node } from "../../orc/core.js";
import { Machine, type MachineOptions } from "../../orc/machine.js";
import { Queue } from "../../orc/queue.js";
import type { Thread } from "../../orc/threads.js";
import { outcomeKey } from "../result.js";
import { RUNS_KEPT, type Explored, type Schedules } from "../runnable.js";
import { areDependent, footprintOf, type Footprint } from "./footprints.js";

const LONGEST_RUN = 500_000;
/** Steps that others can be affected by. Comparing them takes quadratic time. */
const MOST_CHOICES = 10_000;

/** A state in which one of several steps is taken. Steps are known by their keys. */
interface Choice {
  readonly enabled: readonly number[];
  taken: number;
  /** The steps that are to be tried here; and those that were, or that lead only to runs which are covered elsewhere. */
  readonly wanted: Set<number>;
  readonly asleep: Set<number>;
}

interface Taken {
  readonly step: number;
  readonly event: number;
  readonly footprint: Footprint;
  /** How often time had passed. Steps of different instants cannot change places. */
  readonly instant: number;
}

type Setting = Pick<MachineOptions, "lineage" | "seed" | "budget">;

/**
 * The outcomes of all schedules, by dynamic partial-order reduction with source sets and sleep sets (Abdulla, Aronis,
 * Jonsson, Sagonas). No state is stored: each run starts afresh, and tells where two dependent steps could change places.
 */
export async function exploreSchedules(
  program: Node,
  setting: Setting,
  { reduces, inspect }: Schedules,
  budget: Budget,
): Promise<Explored> {
  const outcomes = new Map<string, readonly string[]>();
  const histories: History[] = [];
  const choices: Choice[] = [];
  const failing = new Set<number>();
  let states = 0;
  let cut: OutOfBudget | undefined;
  const stopped = await withinBudget(async () => {
    for (let isOver = false; !isOver;) {
      const run = new ScheduledRun(program, setting, choices, reduces, failing);
      let progress;
      while ((progress = run.advance()) === "going") {
        states++;
        if (budget.check()) await budget.breathe(states);
      }
      if (progress === "misjudged") {
        choices.length = 0;
        continue;
      }
      if (progress === "endless")
        cut = new OutOfBudget(
          "bound",
          `A schedule has not ended after ${grouped(LONGEST_RUN)} events or ${grouped(MOST_CHOICES)} uses of shared state.`,
        );
      if (reduces && !cut) await run.planReversals(budget);
      isOver = cut !== undefined || !backtrack(choices);
      if (progress !== "ended") continue;
      const { output, events } = run.machine;
      const key = outcomeKey(output.close());
      if (!outcomes.has(key) && histories.length < RUNS_KEPT) histories.push({ events });
      if (!outcomes.has(key)) outcomes.set(key, output.lines);
      await inspect({ events });
    }
  });
  return { outcomes: [...outcomes.values()], histories, states, notes: [], stopped: stopped ?? cut };
}

/** Changes the last choice that has a step left to try, and drops those after it. */
function backtrack(choices: Choice[]): boolean {
  for (let choice; (choice = choices.at(-1)); choices.pop()) {
    const { wanted, asleep } = choice;
    asleep.add(choice.taken);
    const next = [...wanted].find((step) => !asleep.has(step));
    if (next === undefined) continue;
    choice.taken = next;
    return true;
  }
  return false;
}

/** One run that follows the choices as far as they go, and then adds its own. */
class ScheduledRun {
  readonly machine: Machine;
  /** Steps that affect no other are taken first, in any order. */
  private readonly harmless = new Queue<Thread>();
  private readonly enabled = new Map<number, { readonly thread: Thread; readonly footprint: Footprint }>();
  private readonly taken: Taken[] = [];
  private asleep: number[] = [];
  private instant = 0;

  constructor(
    program: Node,
    setting: Setting,
    private readonly choices: Choice[],
    private readonly reduces: boolean,
    /** The steps that have printed an error in some run. */
    private readonly failing: Set<number>,
  ) {
    this.machine = new Machine(program, {
      ...setting,
      mostEvents: Infinity,
      onReady: (thread) => {
        const footprint = footprintOf(thread, !reduces, failing.has(thread.step));
        if (footprint) this.enabled.set(thread.step, { thread, footprint });
        else this.harmless.push(thread);
      },
      onKilled: (thread) => this.onKilled(thread),
    });
  }

  /** A run is "covered" if all that can follow is part of other runs, and "misjudged" if a step was not harmless. */
  advance(): "going" | "ended" | "covered" | "endless" | "misjudged" {
    const { machine, enabled, taken, choices } = this;
    if (machine.event >= LONGEST_RUN || taken.length >= MOST_CHOICES) return "endless";
    const harmless = this.harmless.shift();
    if (harmless) {
      const [printed, { step, group }] = [machine.output.characters, harmless];
      machine.perform(harmless);
      if (machine.output.characters === printed || !group.pruning.node) return "going";
      this.failing.add(step);
      return "misjudged";
    }
    if (enabled.size === 0) return (this.instant++, machine.passTime() ? "going" : "ended");
    if (taken.length === choices.length) {
      const [steps, asleep] = [[...enabled.keys()], new Set(this.asleep)];
      const first = steps.find((step) => !asleep.has(step));
      if (first === undefined) return "covered";
      choices.push({ enabled: steps, taken: first, wanted: new Set(this.reduces ? [first] : steps), asleep });
    }
    const { taken: step, asleep } = choices[taken.length];
    const { thread, footprint } = enabled.get(step)!;
    if (this.reduces)
      this.asleep = [...asleep].filter((other) => !areDependent(footprint, enabled.get(other)!.footprint));
    enabled.delete(step);
    taken.push({ step, event: machine.event + 1, footprint, instant: this.instant });
    machine.perform(thread);
    return "going";
  }

  /** For each two dependent steps with no third between them, sees to it that some run has them the other way round. */
  async planReversals(budget: Budget): Promise<void> {
    const { taken, choices, machine } = this;
    if (machine.reduction.hasEitherOr) return choices.forEach(wantAll);
    // Sets of taken steps, as bits: per event those in its past, and per taken step those that it comes after.
    const behind: bigint[] = [];
    const pasts: bigint[] = [];
    for (const [event, { causes, sources }] of machine.events.entries()) {
      let past = 0n;
      for (const cause of causes) if (!sources.includes(cause)) past |= behind[cause];
      const later = pasts.length;
      if (taken[later]?.event === event) {
        if (budget.check()) await budget.breathe();
        for (let earlier = later - 1; earlier >= 0 && taken[earlier].instant === taken[later].instant; earlier--) {
          if (!areDependent(taken[earlier].footprint, taken[later].footprint) || has(past, earlier)) continue;
          this.planReversal(earlier, later, pasts);
          past |= pasts[earlier];
        }
        pasts.push((past |= 1n << BigInt(later)));
      }
      behind.push(past);
    }
  }

  /** Some step with which the reversed order can begin must be tried in place of the earlier one. */
  private planReversal(earlier: number, later: number, pasts: readonly bigint[]): void {
    const { taken } = this;
    const choice = this.choices[earlier];
    const first = pasts.findIndex((past, index) => index > earlier && !has(past, earlier));
    const { step } = taken[first < 0 ? later : first];
    if (choice.enabled.includes(step)) choice.wanted.add(step);
    else wantAll(choice);
  }

  /** What a pruning ends might have gone first. So might a thread that waits, if any other step gives it what it needs. */
  private onKilled({ state, step }: Thread): void {
    const choice = this.choices[this.taken.length - 1];
    if (state === "ready" && this.enabled.delete(step)) choice.wanted.add(step);
    else if (state !== "asleep") wantAll(choice);
  }
}

function has(bits: bigint, index: number): boolean {
  return ((bits >> BigInt(index)) & 1n) === 1n;
}

function wantAll({ enabled, wanted }: Choice): void {
  for (const step of enabled) wanted.add(step);
}

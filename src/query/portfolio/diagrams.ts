import type { Budget } from "../../core/budget.js";
import type { Structure } from "../../net/structure.js";
import { MarkingSets, MOST_LEVELS, suitsDiagrams, type Pausing } from "../symbolic/marking-sets.js";
import { ordered } from "../symbolic/ordering.js";
import { unitsOf } from "../symbolic/units.js";
import type { Asker } from "./askers.js";
import type { Attempt } from "./attempt.js";
import type { Scheduler } from "./scheduler.js";

export interface DiagramPlan {
  /** The claim on time for each asker who waits. */
  readonly share: number;
  readonly delay?: number;
  readonly key?: number;
}

/** Two orders of the places race each other, each both ways up, since that alone may decide between moments and hours. */
const RACERS = 4;
/** More askers than this add nothing to the claim. */
const MOST_CLAIMANTS = 16;
/** The claim of work on a finished diagram, which seldom fails. */
const READING_SHARE = 4;

/** The decision diagram of a net's reachable markings, built while anyone waits for it. */
export class Diagrams {
  private sets: MarkingSets | undefined;
  private units: number[][] | undefined;
  private readonly orders: number[][][] = [];
  private waiting: { asker: Asker<never>; serve: (sets: MarkingSets) => void }[] = [];

  constructor(
    private readonly structure: Structure,
    private readonly scheduler: Scheduler,
    private readonly plan: DiagramPlan,
  ) {}

  /** Does the work once the diagram is there, if it ever is; in any thread that has it. */
  use<Result>(asker: Asker<Result>, work: (sets: MarkingSets) => Pausing<Result | undefined>): void {
    const serve = (sets: MarkingSets): void =>
      this.scheduler.add({
        share: READING_SHARE,
        async *start() {
          return yield* work(sets);
        },
        isWanted: () => asker.isOpen(),
        onResult: (result: Result) => asker.onAnswer(result),
      });
    if (this.sets !== undefined) serve(this.sets);
    else if (this.waiting.push({ asker, serve }) === 1 && suitsDiagrams(this.structure)) this.startBuilding();
  }

  private startBuilding(): void {
    const { waiting, scheduler } = this;
    const { share, delay, key } = this.plan;
    const claimants = (): number => {
      let count = 0;
      // The first entry stays, since `use` starts building when it finds the list empty.
      for (let index = waiting.length - 1; index >= 0 && count < MOST_CLAIMANTS; index--) {
        if (waiting[index].asker.isOpen()) count++;
        else if (index > 0) waiting.splice(index, 1);
      }
      return count;
    };
    for (let racer = 0; racer < RACERS; racer++) {
      scheduler.add({
        get share() {
          return (share * Math.max(1, claimants())) / RACERS;
        },
        delay,
        key,
        start: (budget) =>
          this.build((racer + (key === undefined ? scheduler.lane.index * RACERS : 0)) >> 1, racer % 2 === 1, budget),
        isWanted: () => {
          if (this.waiting === waiting && claimants() === 0) this.waiting = [];
          return this.waiting === waiting;
        },
        onResult: (sets) => {
          this.sets = sets;
          this.waiting = [];
          for (const { serve } of waiting) serve(sets);
        },
      });
    }
  }

  private async *build(variant: number, isUpsideDown: boolean, budget: Budget): Attempt<MarkingSets> {
    this.units ??= unitsOf(this.structure, budget);
    if (this.units.length > MOST_LEVELS) return undefined;
    yield;
    const levels = (this.orders[variant] ??= ordered(this.structure, this.units, variant));
    const sets = new MarkingSets(this.structure, isUpsideDown ? levels.toReversed() : levels, budget);
    yield* sets.explore();
    return sets;
  }
}

import type { Budget } from "../../core/budget.js";
import type { Structure } from "../../net/structure.js";
import { MarkingSets, MOST_LEVELS, suitsDiagrams, type Pausing } from "../symbolic/marking-sets.js";
import { ordered, unitsOf } from "../symbolic/ordering.js";
import type { Attempt } from "./attempt.js";
import type { Asker } from "./askers.js";
import type { Scheduler } from "./scheduler.js";

/** How many orders of the places race each other. */
const ORDERS = 1;

/** The decision diagram of a net's reachable markings, built while anyone waits for it. */
export class Diagrams {
  private sets: MarkingSets | undefined;
  private units: number[][] | undefined;
  private waiting: { asker: Asker<never>; serve: (sets: MarkingSets) => void }[] = [];

  constructor(
    private readonly structure: Structure,
    private readonly scheduler: Scheduler,
    private readonly share: number,
    private readonly delay = 0,
  ) {}

  /** Does the work once the diagram is there, if it ever is. */
  use<Result>(asker: Asker<Result>, work: (sets: MarkingSets) => Pausing<Result | undefined>, share = 1): void {
    const serve = (sets: MarkingSets): void =>
      this.scheduler.add({
        share,
        async *start() {
          return yield* work(sets);
        },
        isWanted: () => asker.isOpen(),
        onResult: (result: Result) => asker.onAnswer(result),
      });
    if (this.sets !== undefined) return serve(this.sets);
    const { waiting } = this;
    const isWanted = (): boolean => {
      if (this.waiting === waiting && !waiting.some((entry) => entry.asker.isOpen())) this.waiting = [];
      return this.waiting === waiting;
    };
    if (waiting.push({ asker, serve }) > 1 || !suitsDiagrams(this.structure)) return;
    const { lane } = this.scheduler;
    for (let order = 0; order < ORDERS; order++) {
      this.scheduler.add({
        share: this.share / ORDERS,
        delay: this.delay,
        start: (budget) => this.build(order + lane.index * ORDERS, budget),
        isWanted,
        onResult: (sets) => {
          this.sets = sets;
          this.waiting = [];
          for (const entry of waiting) entry.serve(sets);
        },
      });
    }
  }

  private async *build(variant: number, budget: Budget): Attempt<MarkingSets> {
    this.units ??= unitsOf(this.structure, budget);
    if (this.units.length > MOST_LEVELS) return undefined;
    yield;
    const sets = new MarkingSets(this.structure, ordered(this.structure, this.units, variant), budget);
    yield* sets.explore();
    return sets;
  }
}

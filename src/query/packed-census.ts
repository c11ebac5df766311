import type { Budget } from "../core/budget.js";
import type { Marking } from "../net/net.js";
import { onlyWays } from "../net/only-ways.js";
import { DEAD, EDGES, MOST_IN_PLACE, MOST_PER_MARKING, PASSED } from "../net/packed-step.js";
import { PackedSystem } from "../net/packed-system.js";
import type { PackingPlan } from "../net/packing.js";
import type { Rule } from "../net/structure.js";
import type { Job } from "../search/team/member.js";
import { TeamSearch, type Crew } from "../search/team/team-search.js";
import { Tally, type Census } from "./census.js";

/** All that a thread needs to count a net. */
export interface PackedNet {
  readonly rules: readonly Rule[];
  readonly initial: Marking;
  readonly plan: PackingPlan;
}

export type CensusCrew = Crew<PackedNet>;

export interface PackedCensus extends Census {
  readonly search: TeamSearch<PackedNet>;
}

/** The count on packed markings, on several threads if it has a crew. */
export function packedCensus(net: PackedNet, budget: Budget, crew?: CensusCrew): PackedCensus {
  const search = new TeamSearch(net, censusJob, budget, crew);
  const tally = (): Tally => {
    const all = new Tally();
    for (const totals of search.figures) {
      all.edges += totals[EDGES];
      all.deadMarkings += totals[DEAD];
      all.mostInPlace = Math.max(all.mostInPlace, totals[MOST_IN_PLACE]);
      all.mostPerMarking = Math.max(Number(all.mostPerMarking), totals[MOST_PER_MARKING]);
    }
    return all;
  };
  return { search, tally };
}

/** One thread's part of the count. */
export function censusJob({ rules, initial, plan }: PackedNet): Job {
  const system = new PackedSystem(rules, initial, plan, onlyWays(rules, initial, plan.exclusive));
  const { totals } = system;
  return {
    system,
    fanOut: system.fanOut,
    passed: () => totals[PASSED],
    report: (figures) => figures.set(totals),
  };
}

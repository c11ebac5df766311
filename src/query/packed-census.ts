import type { Budget } from "../core/budget.js";
import type { Marking } from "../net/net.js";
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
    for (const [edges, deadMarkings, mostInPlace, mostPerMarking] of search.figures) {
      all.edges += edges;
      all.deadMarkings += deadMarkings;
      all.mostInPlace = Math.max(all.mostInPlace, mostInPlace);
      all.mostPerMarking = Math.max(Number(all.mostPerMarking), mostPerMarking);
    }
    return all;
  };
  return { search, tally };
}

/** One thread's part of the count. */
export function censusJob({ rules, initial, plan }: PackedNet): Job {
  const system = new PackedSystem(rules, initial, plan);
  const tally = new Tally();
  return {
    system,
    visit: () => tally.add(system.enabledCount, system.total),
    report: (figures) => figures.set([tally.edges, tally.deadMarkings, system.peak, Number(tally.mostPerMarking)]),
  };
}

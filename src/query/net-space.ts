import { indicesWhere, unique } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import type { Predicate } from "../logic/formula.js";
import { conflictClusters } from "../net/clusters.js";
import { NetDependencies } from "../net/dependencies.js";
import { MarkingSystem } from "../net/marking-system.js";
import { initialMarking, type Marking, type Net } from "../net/net.js";
import { ANY_ENABLED, placesRead, UpSets } from "../net/predicate.js";
import { compile, isEnabled, type Structure } from "../net/structure.js";
import { Exploration, type Outcome, type SearchPlan, type Selector } from "../search/exploration.js";
import { StubbornSets } from "../search/stubborn-sets.js";
import { runFairly } from "../search/terminal-loops.js";

/** Gives the selector of a search, or one whose sets also hold `seeds`. Plain search has none. */
export type Reduction = (seeds?: readonly number[]) => Selector | undefined;

export const NO_REDUCTION: Reduction = () => undefined;

export interface NetPlan extends Omit<SearchPlan, "budget" | "select"> {
  readonly reduction: Reduction;
  /** The initial marking by default. */
  readonly from?: Marking;
  /** Flags transitions that count as absent. */
  readonly forbidden?: Uint8Array;
}

export interface NetSearch {
  readonly exploration: Exploration;
  /** Searches on until `limit` states are visited; with the graph kept, no transition is ignored. */
  run(limit?: number): Promise<Outcome>;
}

/** A net prepared for many searches, which take turns. During a visit, `marking` is the visited state. */
export class NetSpace {
  readonly structure: Structure;
  readonly system: MarkingSystem;
  readonly initial: Marking;
  readonly marking: Marking;
  /** States visited by all searches so far. */
  states = 0;

  private readonly dependencies: (NetDependencies | undefined)[] = [];
  private readonly stubborn: (StubbornSets | undefined)[] = [];
  private knownClusters: (readonly number[])[] | undefined;

  /** @param reduces False gives plain search throughout. */
  constructor(
    readonly net: Net,
    readonly budget: Budget,
    readonly reduces = true,
  ) {
    this.structure = compile(net);
    this.initial = initialMarking(net);
    this.system = new MarkingSystem(this.structure, this.initial);
    this.marking = this.system.marking;
  }

  get clusters(): (readonly number[])[] {
    return (this.knownClusters ??= conflictClusters(this.structure));
  }

  search(plan: NetPlan): NetSearch {
    const { budget, system } = this;
    const reduction = this.reduces ? plan.reduction : NO_REDUCTION;
    const { visit, frontier, keep } = plan;
    system.initial = plan.from ?? this.initial;
    const exploration = new Exploration(system, { budget, select: reduction(), visit, frontier, keep });
    const run = async (limit?: number): Promise<Outcome> => {
      const before = exploration.visited;
      system.forbidden = plan.forbidden;
      try {
        if (budget.check()) await budget.breathe();
        return await (keep === "graph" ? runFairly(exploration, reduction, budget, limit) : exploration.run(limit));
      } finally {
        this.states += exploration.visited - before;
      }
    };
    return { exploration, run };
  }

  /** Keeps dead markings and, with the graph, terminal loops and live transitions. `postponed` ones fire last. */
  keepingEnds(postponed?: Uint8Array): Reduction {
    return this.bySmallestSets(false, postponed);
  }

  /** Keeps all that `keepingEnds` does and, with the graph, the most tokens that each place can hold. */
  keepingPeaks(postponed?: Uint8Array): Reduction {
    return this.bySmallestSets(true, postponed);
  }

  /** Keeps all that `keepingEnds` does and, with the graph, from where the predicate can still come true. */
  observing(predicate: Predicate): Reduction {
    const dependencies = this.dependenciesFor(false);
    const changing = (place: number): number[] => [...dependencies.raising(place), ...dependencies.lowering(place)];
    const visible = unique(placesRead(this.structure, predicate).flatMap(changing));
    const isVisible = new Uint8Array(this.net.transitions.length);
    for (const transition of visible) isVisible[transition] = 1;
    const all = new Int32Array(isVisible.length);
    return (seeds) => {
      const select = this.keepingEnds(isVisible)(seeds)!;
      return (enabled, count) => {
        all.set(enabled.subarray(0, count));
        const chosen = select(enabled, count);
        if (!enabled.subarray(0, chosen).some((transition) => isVisible[transition])) return chosen;
        enabled.set(all.subarray(0, count));
        return this.stubbornFor(false).containing(enabled, count, [...visible, ...(seeds ?? [])]);
      };
    };
  }

  /** Keeps a shortest path to the predicate. The visitor must not expand a state that satisfies it. */
  towards(predicate: Predicate): Reduction {
    const upSets = new UpSets(this.structure, this.dependenciesFor(false));
    return () => (enabled, count) => {
      const seeds = upSets.of(predicate, this.marking);
      const sets = this.stubbornFor(false);
      if (!seeds.includes(ANY_ENABLED)) return sets.containing(enabled, count, seeds);
      if (seeds.length === 1) return sets.smallest(enabled, count);
      return sets.containing(
        enabled,
        count,
        seeds.map((seed) => (seed === ANY_ENABLED ? enabled[0] : seed)),
      );
    };
  }

  private bySmallestSets(keepPeaks: boolean, postponed?: Uint8Array): Reduction {
    return (seeds) => (enabled, count) => {
      if (count === 1) return 1;
      const sets = this.stubbornFor(keepPeaks);
      return seeds === undefined ? sets.smallest(enabled, count, postponed) : sets.containing(enabled, count, seeds);
    };
  }

  protected dependenciesFor(keepPeaks: boolean): NetDependencies {
    return (this.dependencies[Number(keepPeaks)] ??= new NetDependencies(this.system, keepPeaks));
  }

  private stubbornFor(keepPeaks: boolean): StubbornSets {
    return (this.stubborn[Number(keepPeaks)] ??= new StubbornSets(
      this.dependenciesFor(keepPeaks),
      indicesWhere(this.structure.rules, (rule) => isEnabled(rule, this.initial)),
      { thorough: keepPeaks, system: this.system },
    ));
  }
}

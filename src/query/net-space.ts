import { indicesWhere, unique } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import { needsDeadlock, type Predicate } from "../logic/formula.js";
import { conflictClusters } from "../net/clusters.js";
import { NetDependencies } from "../net/dependencies.js";
import { MarkingSystem } from "../net/marking-system.js";
import { initialMarking, type Marking, type Net } from "../net/net.js";
import { peakPlaces } from "../net/peak-places.js";
import { ANY_ENABLED, placesRead, UpSets } from "../net/predicate.js";
import { compile, isEnabled, type Structure } from "../net/structure.js";
import { Exploration, type Frontier, type Outcome, type SearchPlan, type Selector } from "../search/exploration.js";
import { StayingNear } from "../search/staying-near.js";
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
  /** The search pauses for good once its states have cost this much more `work` than ordinary ones do. */
  readonly extraWork?: number;
}

export interface NetSearch {
  readonly exploration: Exploration;
  /** Searches on until `limit` states are visited; with the graph kept, no transition is ignored. */
  run(limit?: number): Promise<Outcome>;
}

/** The work of an ordinary state. One whose stubborn set takes a walk through a large net costs thousands. */
const WORK_A_STATE = 200;
/** A search looks at the clock and at its work before its states can have cost this much. */
const WORK_A_ROUND = 2_000_000;
const LEAST_STATES_A_ROUND = 8;

/** After a state of this much work, a look at the clock costs next to nothing. */
const WORK_A_CHECK = 2_000;

/** With more arcs, preparing stubborn sets takes long enough to need a watch on the clock. */
const ARCS_OF_A_LONG_START = 50_000;

/** Whose peaks a reduction keeps: those of no place, of all, or of those that tell safeness and boundedness. */
type Peaks = "none" | "all" | "telling";

/** A net prepared for many searches, which take turns. During a visit, `marking` is the visited state. */
export class NetSpace {
  /** A net with so many transitions is large. */
  static leastLarge = 2_000;
  /** In a large loop, keeping the peak of every place walks the loop in each state. It may take this much work. */
  static workForAllPeaks = 3_000_000;

  readonly structure: Structure;
  readonly system: MarkingSystem;
  readonly initial: Marking;
  readonly marking: Marking;
  /** States visited by all searches so far. */
  states = 0;

  private readonly dependencies: { [peaks in Peaks]?: NetDependencies } = {};
  private readonly stubborn: { [peaks in Peaks]?: StubbornSets } = {};
  private knownClusters: (readonly number[])[] | undefined;

  /**
   * @param reduces False gives plain search throughout.
   * @param structure For a net that is compiled already.
   */
  constructor(
    readonly net: Net,
    readonly budget: Budget,
    readonly reduces = true,
    structure = compile(net, budget),
  ) {
    this.structure = structure;
    this.initial = initialMarking(net);
    this.system = new MarkingSystem(this.structure, this.initial);
    this.marking = this.system.marking;
  }

  get clusters(): (readonly number[])[] {
    return (this.knownClusters ??= conflictClusters(this.structure));
  }

  /** Roughly the places and transitions that all searches have looked at. Unlike time, it is the same in every run. */
  get work(): number {
    const { none, all, telling } = this.stubborn;
    return this.system.work + (none?.work ?? 0) + (all?.work ?? 0) + (telling?.work ?? 0);
  }

  /** The states of all searches, where a dear one counts as several. */
  get effort(): number {
    return this.states + this.work / WORK_A_STATE;
  }

  /** Whether `keepingPeaks` has come down to the places that tell safeness and boundedness. */
  get keepsFewPeaks(): boolean {
    return (this.stubborn.all?.work ?? 0) >= NetSpace.workForAllPeaks;
  }

  search(plan: NetPlan): NetSearch {
    const { budget, system } = this;
    const reduction = this.reduces ? plan.reduction : NO_REDUCTION;
    const { visit, frontier, keep } = plan;
    system.initial = plan.from ?? this.initial;
    const exploration = new Exploration(system, { budget, select: reduction(), visit, frontier, keep });
    let workLeft = plan.extraWork ?? Infinity;
    const workARound = Math.min(WORK_A_ROUND, workLeft);
    const statesARound = Math.max(LEAST_STATES_A_ROUND, Math.ceil(workARound / (this.net.arcs.length + 1)));
    const run = async (limit = Infinity): Promise<Outcome> => {
      system.forbidden = plan.forbidden;
      while (workLeft >= 0) {
        if (budget.check()) await budget.breathe(exploration.size, exploration.size - exploration.visited);
        const [visited, work] = [exploration.visited, this.work];
        const until = Math.min(limit, visited + statesARound);
        try {
          const outcome = await (keep === "graph"
            ? runFairly(exploration, reduction, budget, until, () => (workLeft -= exploration.size) >= 0)
            : exploration.run(until));
          if (outcome !== "paused" || until === limit) return outcome;
        } finally {
          this.states += exploration.visited - visited;
          workLeft -= this.work - work - WORK_A_STATE * (exploration.visited - visited);
        }
      }
      return "paused";
    };
    return { exploration, run };
  }

  /**
   * For a search that need not find shortest paths. In a large net, a broad one would go to and fro between markings
   * that differ in thousands of tokens, and pay for the difference each time.
   */
  nearFrontier(): Frontier | undefined {
    return this.net.transitions.length < NetSpace.leastLarge ? undefined : new StayingNear(() => this.system.isTree);
  }

  /** Keeps dead markings and, with the graph, terminal loops and live transitions. `postponed` ones fire last. */
  keepingEnds(postponed?: Uint8Array): Reduction {
    return this.bySmallestSets(() => "none", postponed);
  }

  /**
   * Keeps all that `keepingEnds` does and, with the graph, whether the net is safe and whether it is bounded.
   * Until `keepsFewPeaks`, it also keeps the most tokens that each place can hold.
   */
  keepingPeaks(postponed?: Uint8Array): Reduction {
    return this.bySmallestSets(() => (this.keepsFewPeaks ? "telling" : "all"), postponed);
  }

  /** Keeps all that `keepingEnds` does and, with the graph, from where the predicate can still come true. */
  observing(predicate: Predicate): Reduction {
    if (needsDeadlock(predicate)) return this.keepingEnds();
    const dependencies = this.dependenciesFor("none");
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
        return this.stubbornFor("none").containing(enabled, count, [...visible, ...(seeds ?? [])]);
      };
    };
  }

  /** Keeps a shortest path to the predicate. The visitor must not expand a state that satisfies it. */
  towards(predicate: Predicate): Reduction {
    const upSets = new UpSets(this.system, this.dependenciesFor("none"));
    const select: Selector = (enabled, count) => {
      const seeds = upSets.of(predicate);
      const sets = this.stubbornFor("none");
      if (!seeds.includes(ANY_ENABLED)) return sets.containing(enabled, count, seeds);
      if (seeds.length === 1) return sets.smallest(enabled, count);
      return sets.containing(
        enabled,
        count,
        seeds.map((seed) => (seed === ANY_ENABLED ? enabled[0] : seed)),
      );
    };
    // With one step enabled, a set can only tell that the goal is lost. That is asked as often as it is cheap.
    let debt = 0;
    return () => (enabled, count) => {
      if (count === 1 && (debt -= WORK_A_STATE / 4) > WORK_A_CHECK) return 1;
      const before = this.work;
      const chosen = select(enabled, count);
      debt = this.work - before;
      if (debt > WORK_A_CHECK) this.budget.check();
      return chosen;
    };
  }

  private bySmallestSets(peaks: () => Peaks, postponed?: Uint8Array): Reduction {
    return (seeds) => (enabled, count) => {
      if (count === 1) return 1;
      const sets = this.stubbornFor(peaks());
      return seeds === undefined ? sets.smallest(enabled, count, postponed) : sets.containing(enabled, count, seeds);
    };
  }

  protected dependenciesFor(peaks: Peaks): NetDependencies {
    return (this.dependencies[peaks] ??= new NetDependencies(
      this.system,
      peaks === "telling" ? peakPlaces(this.structure) : peaks === "all",
    ));
  }

  private stubbornFor(peaks: Peaks): StubbornSets {
    return (this.stubborn[peaks] ??=
      this.net.arcs.length < ARCS_OF_A_LONG_START
        ? this.newStubbornSets(peaks)
        : this.budget.interruptibly(() => this.newStubbornSets(peaks)));
  }

  private newStubbornSets(peaks: Peaks): StubbornSets {
    const { structure, system, initial } = this;
    const first = indicesWhere(structure.rules, (rule) => isEnabled(rule, initial));
    const telling = peaks === "telling" ? peakPlaces(structure) : undefined;
    const dear =
      telling && Uint8Array.from(structure.rules, ({ inputs }) => Number(inputs.some(({ place }) => telling[place])));
    return new StubbornSets(this.dependenciesFor(peaks), first, { thorough: peaks !== "none", system, dear });
  }
}

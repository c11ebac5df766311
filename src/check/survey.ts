import { OutOfBudget, withinBudget } from "../core/budget.js";
import { isOrdinary } from "../net/clusters.js";
import { isDead } from "../net/structure.js";
import type { Completion } from "../net/workflow.js";
import { NO_REDUCTION, type NetSearch, type NetSpace, type Reduction } from "../query/net-space.js";
import { PumpWatch } from "../query/pump-watch.js";
import type { Pump } from "../net/pump.js";
import { statesOfAProcess } from "../query/reach.js";
import type { Exploration, Outcome, Visitor } from "../search/exploration.js";
import { terminalLoops } from "../search/terminal-loops.js";
import { finalTest } from "./dead-ends.js";

/** What a survey looks for. */
export interface Concerns {
  /** Dead markings that are not final. */
  readonly deadEnds?: boolean;
  /** Loops that can neither be left nor pass a final marking. */
  readonly livelocks?: boolean;
  /** Two tokens on a place. */
  readonly overfills?: boolean;
  /** Two tokens on any place lead to another of the concerns, or to two on an end place. */
  readonly overfillsReachEnds?: boolean;
  /** Cycles that add tokens. */
  readonly pumps?: boolean;
  readonly completion?: Completion;
}

export interface SurveyOptions {
  /** As in `NetPlan`. */
  readonly extraWork?: number;
  /** Stop at the first fault, and keep no peaks. It is for concerns whose overfills reach the ends. */
  readonly isForVerdict?: boolean;
}

/** Once the verdict is settled, other faults get this many more states, and those of a process of the net's size. */
const STATES_FOR_FURTHER_FAULTS = 1_500;
const MOST_DEAD_ENDS = 400;

/** One reduced search, which notes the states that show a fault and goes on to find other faults. */
export class Survey {
  readonly deadEnds: number[] = [];
  /** The first state that overfills each place. */
  readonly overfills = new Map<number, number>();
  /** The first pump of each place. */
  readonly pumps = new Map<number, Pump & { path: number[] }>();
  /** States that were searched on as if their second tokens had merged with the first. Paths through them may not fire. */
  readonly merged = new Set<number>();
  /** Whether some state was not searched on as it is. */
  isPruned = false;
  /** The first queue that was seen to outgrow its room. */
  overflowing: number | undefined;
  readonly exploration: Exploration;

  private readonly search: NetSearch;
  private readonly finals = new Set<number>();
  private readonly isFinal: () => boolean;
  private readonly finalsAreDead: boolean;
  private readonly canMerge: boolean;
  /** Per place, its room if it is a queue, else 0. Missing if the net has no queue. */
  private readonly rooms: readonly number[] | undefined;
  private readonly pumpWatch: PumpWatch | undefined;
  private mostVisited = Infinity;

  constructor(
    private readonly space: NetSpace,
    private readonly concerns: Concerns,
    private readonly options: SurveyOptions = {},
  ) {
    const { structure } = space;
    const { completion } = concerns;
    const isFinal = finalTest(completion);
    this.isFinal = () => isFinal(space.marking, space.system.markedPlaces);
    this.finalsAreDead =
      !concerns.livelocks ||
      (completion?.by === "marking"
        ? completion.markings.every((final) => isDead(structure, final))
        : structure.rules.every(({ inputs }) => inputs.length > 0));
    this.canMerge = concerns.overfills === true && isOrdinary(structure);
    const rooms = space.net.places.map(({ room }) => room ?? 0);
    this.rooms = rooms.some(Boolean) ? rooms : undefined;
    this.pumpWatch = concerns.pumps ? new PumpWatch(space) : undefined;
    const keep = concerns.livelocks || concerns.overfills || concerns.pumps ? "graph" : "paths";
    // Only these concerns are sure to end a dive into a net with no end of states.
    const frontier =
      concerns.overfills || (concerns.pumps && !space.structure.monotone.includes(false))
        ? space.nearFrontier()
        : undefined;
    this.search = space.search({
      frontier,
      reduction: this.reduction(),
      visit: this.visit,
      keep,
      extraWork: options.extraWork,
    });
    this.exploration = this.search.exploration;
  }

  get hasFault(): boolean {
    return this.mostVisited < Infinity;
  }

  /** Searches on. It is "stopped" when it has a fault and has spent its effort on finding others. */
  run(limit?: number): Promise<Outcome | OutOfBudget> {
    return withinBudget(() => this.search.run(limit));
  }

  /** The terminal loops without a final marking. Only an exhausted survey knows them. */
  livelocks(): number[][] {
    return terminalLoops(this.exploration.graph).filter((loop) => !loop.some((state) => this.finals.has(state)));
  }

  isPastMerge(state: number): boolean {
    if (this.merged.size === 0) return false;
    for (let at = state; at >= 0; at = this.exploration.parent(at)) if (this.merged.has(at)) return true;
    return false;
  }

  private reduction(): Reduction {
    // Stubborn sets keep dead markings, and may pass by a final marking that is not one.
    if (!this.finalsAreDead) return NO_REDUCTION;
    // A net that can always complete properly is bounded, so soundness need not keep peaks for its pumps.
    const needsPeaks = this.concerns.overfills || (this.concerns.pumps && !this.concerns.livelocks);
    const { space } = this;
    if (!needsPeaks || this.options.isForVerdict) return space.keepingEnds();
    if (!this.concerns.overfillsReachEnds) return space.keepingPeaks();
    return (seeds) => {
      const [withPeaks, withEnds] = [space.keepingPeaks()(seeds)!, space.keepingEnds()(seeds)!];
      return (enabled, count) => (space.keepsFewPeaks ? withEnds : withPeaks)(enabled, count);
    };
  }

  private readonly visit: Visitor = (state, enabledCount) => {
    if (this.exploration.visited > this.mostVisited) return "stop";
    if (this.concerns.overfills && this.noteOverfills(state)) {
      this.isPruned = true;
      if (!this.canMerge) return "skip";
    }
    if (this.rooms !== undefined && this.overflows(this.rooms)) return "skip";
    const pump = this.pumpWatch?.inspect(this.exploration, state);
    if (pump !== undefined) {
      if (!this.pumps.has(pump.places[0])) this.pumps.set(pump.places[0], pump);
      this.noteFault();
      this.isPruned = true;
      return "skip";
    }
    if (enabledCount === 0 && this.concerns.deadEnds && !this.isFinal()) {
      if (this.deadEnds.push(state) >= MOST_DEAD_ENDS) return "stop";
      this.noteFault();
    } else if (!this.finalsAreDead && this.isFinal()) this.finals.add(state);
    return "expand";
  };

  /** Takes the extra tokens out of the current marking, so that their echoes do not hide other faults. */
  private noteOverfills(state: number): boolean {
    const { system } = this.space;
    if (system.crowded.size === 0) return false;
    const overfull = system.crowded.members.slice(0, system.crowded.size).filter((place) => !this.rooms?.[place]);
    for (const place of overfull.sort()) {
      if (!this.overfills.has(place)) this.overfills.set(place, state);
      system.thinOut(place);
    }
    const isOverfull = overfull.length > 0;
    if (isOverfull) {
      this.merged.add(state);
      this.noteFault();
    }
    return isOverfull;
  }

  private overflows(rooms: readonly number[]): boolean {
    const { marking, crowded } = this.space.system;
    for (let index = 0; index < crowded.size; index++) {
      const place = crowded.members[index];
      if (rooms[place] === 0 || marking[place] <= rooms[place]) continue;
      this.overflowing ??= place;
      this.isPruned = true;
      return true;
    }
    return false;
  }

  private noteFault(): void {
    const further = STATES_FOR_FURTHER_FAULTS + statesOfAProcess(this.space);
    this.mostVisited = Math.min(this.mostVisited, this.exploration.visited + (this.options.isForVerdict ? 0 : further));
  }
}

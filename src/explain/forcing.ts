import type { Run } from "../core/run.js";
import type { Marking } from "../net/net.js";
import { fire, isEnabled } from "../net/structure.js";
import type { NetSearch, NetSpace } from "../query/net-space.js";
import { PumpWatch } from "../query/pump-watch.js";
import { labelsFrom, terminalLoops } from "../search/terminal-loops.js";
import { leadingTo, takeDeviations } from "./deviations.js";
import type { Judge } from "./fault.js";
import type { Showing } from "./showing.js";

/** The marking after those steps of the run that every fair run takes, at whatever time. Tests need not repeat them. */
function afterOpening(
  { structure, initial, clusters }: NetSpace,
  { events }: Run,
  timed?: ReadonlySet<number>,
): Marking {
  const { rules, consumers, monotone } = structure;
  const marking = initial.slice();
  for (const { action } of events) {
    const rule = rules[action];
    const isOnItsOwn =
      clusters[action].length === 1 &&
      rule.limits.length === 0 &&
      rule.inputs.every(({ place }) => consumers[place].length === 1 && monotone[place]) &&
      rule.changes.every(({ place }) => monotone[place]);
    if (isOnItsOwn && isEnabled(rule, marking) && !timed?.has(action)) fire(structure, action, marking);
  }
  return marking;
}

/** States for one test, and for all tests of one finding. Counting states keeps explanations repeatable. */
const STATES_A_TEST = 20_000;
const STATES_A_FINDING = 1_000_000;
/** Once tokens are seen to pile up, the search is unlikely to end. */
const STATES_PAST_A_PUMP = 1_500;

/** A large set of decisions is left as it is once this many of its tests have been too large. */
const MOST_GIVEN_UP = 2;

export interface ForcingSet {
  readonly decisions: readonly number[];
  /** It is certain that none of them can be dropped. */
  readonly isMinimal: boolean;
}

/** Tests sets of decisions, each a transition that its conflict cluster always takes. */
export class Forcing {
  /** Up to this many decisions are tried one by one. */
  static fewDecisions = 8;

  private readonly known = new Map<string, boolean | undefined>();
  /** Decisions without which some run ends and has not shown the fault. That stays so when others are dropped. */
  private readonly needed = new Set<number>();
  /** Decisions without which tokens meet. That makes tests dear, so these are only ever dropped one by one. */
  private readonly crowding = new Set<number>();
  private readonly from: Marking;
  private readonly lastState: number;
  private readonly statesATest: number;

  constructor(
    private readonly space: NetSpace,
    private readonly showing: Showing | Judge,
    witness: Run,
  ) {
    this.from = "by" in showing ? afterOpening(space, witness, showing.timed) : space.initial;
    const size = space.net.transitions.length;
    this.statesATest = STATES_A_TEST + 2 * size;
    this.lastState = space.effort + STATES_A_FINDING + 10 * size;
  }

  /** A forcing subset of the first candidate that forces, as small as the effort allows. */
  async minimal(candidates: Iterable<readonly number[]>): Promise<ForcingSet | undefined> {
    if ("by" in this.showing && this.showing.by === "nothing") return undefined;
    for (const candidate of candidates)
      if (await this.forces(candidate)) return this.shrink(await this.thin(candidate));
    return undefined;
  }

  /** Drops the doubtful decisions all at once, else by halves, by quarters, and so on. */
  private async thin(forcing: readonly number[]): Promise<readonly number[]> {
    let kept = forcing;
    const doubtful = (): number[] => kept.filter((decision) => this.isDoubtful(decision));
    for (let part = doubtful().length; part > 1 && kept.length > Forcing.fewDecisions && !this.isSpent; part >>= 1) {
      const open = doubtful();
      for (let from = 0; from < open.length && !this.isSpent; from += part) {
        const dropped = new Set(open.slice(from, from + part).filter((decision) => this.isDoubtful(decision)));
        const fewer = kept.filter((decision) => !dropped.has(decision));
        if (await this.forces(fewer)) kept = fewer;
      }
    }
    return kept;
  }

  /** Fewer decisions can also end a loop, so a decision that had to stay is tried again after every drop. */
  private async shrink(forcing: readonly number[]): Promise<ForcingSet> {
    let kept = forcing;
    let isSure = true;
    for (let index = 0, stayed = 0, givenUp = 0; stayed < kept.length;) {
      index %= kept.length;
      const forces = !this.needed.has(kept[index]) && (await this.forces(kept.toSpliced(index, 1)));
      if (forces === undefined && ++givenUp >= MOST_GIVEN_UP && kept.length > Forcing.fewDecisions)
        return { decisions: kept, isMinimal: false };
      if (forces) [kept, stayed, isSure] = [kept.toSpliced(index, 1), 0, true];
      else [index, stayed, isSure] = [index + 1, stayed + 1, isSure && forces === false];
    }
    return { decisions: kept, isMinimal: isSure };
  }

  private isDoubtful(decision: number): boolean {
    return !this.needed.has(decision) && !this.crowding.has(decision);
  }

  private get isSpent(): boolean {
    return this.space.effort > this.lastState;
  }

  /** Whether every fair run under these decisions shows the fault; nothing if the effort allowed does not tell. */
  private async forces(decisions: readonly number[]): Promise<boolean | undefined> {
    if (this.isSpent) return undefined;
    const key = decisions.toSorted((left, right) => left - right).join();
    if (!this.known.has(key)) this.known.set(key, await this.search(decisions));
    return this.known.get(key);
  }

  private async search(decisions: readonly number[]): Promise<boolean | undefined> {
    const { space } = this;
    const forbidden = new Uint8Array(space.net.transitions.length);
    for (const decision of decisions)
      for (const rival of space.clusters[decision]) forbidden[rival] = Number(rival !== decision);
    if ("isForced" in this.showing) return this.showing.isForced(forbidden, this.statesATest);
    const { goal, reduction, by } = this.showing;
    let watch: PumpWatch | undefined = new PumpWatch(space);
    let mostVisited = Infinity;
    /** The states in which a run has ended without showing the fault. The first is enough, until they are sought. */
    const escapes: number[] = [];
    const crowds: number[] = [];
    let mostCrowded = 0;
    let seeksEscapes = false;
    const search: NetSearch = space.search({
      reduction,
      forbidden,
      from: this.from,
      keep: "graph",
      frontier: space.nearFrontier(),
      visit: (state, enabledCount) => {
        if (watch?.inspect(exploration, state) !== undefined)
          [watch, mostVisited] = [undefined, exploration.visited + STATES_PAST_A_PUMP];
        if (exploration.visited > mostVisited) return "stop";
        if (by === "goal" && goal.holds(enabledCount)) return "skip";
        if (enabledCount === 0) escapes.push(state);
        else if (space.system.crowded.size > mostCrowded) {
          if (seeksEscapes) return (crowds.push(state), "skip");
          mostCrowded = space.system.crowded.size;
        }
        return enabledCount > 0 || seeksEscapes ? "expand" : "stop";
      },
    });
    const { exploration } = search;
    const outcome = await search.run(this.statesATest);
    if (outcome !== "exhausted") return escapes.length > 0 ? false : undefined;
    const { graph } = exploration;
    if (!terminalLoops(graph).every((loop) => typeof by === "object" && labelsFrom(graph, loop).has(by.looping)))
      return false;
    const doubtful = decisions.filter((decision) => this.isDoubtful(decision));
    if (doubtful.length <= Forcing.fewDecisions) return true;
    seeksEscapes = true;
    const deviations = takeDeviations(space, exploration, doubtful);
    await search.run(exploration.visited + this.statesATest);
    const [canEscape, canCrowd] = [escapes, crowds].map((targets) => leadingTo(graph, targets, forbidden));
    for (const { decision, state } of deviations) {
      if (canEscape[state]) this.needed.add(decision);
      else if (canCrowd[state]) this.crowding.add(decision);
    }
    return true;
  }
}

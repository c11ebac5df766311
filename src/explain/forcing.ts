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

/** Tests sets of decisions, each a transition that its conflict cluster always takes. */
export class Forcing {
  /** Up to this many decisions are tried one by one. */
  static fewDecisions = 8;

  private readonly known = new Map<string, boolean | undefined>();
  /** Decisions without which some run ends and has not shown the fault. That stays so when others are dropped. */
  private readonly needed = new Set<number>();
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
    this.lastState = space.states + STATES_A_FINDING + 10 * size;
  }

  /** A forcing subset of the first candidate that forces, from which no decision can be dropped. */
  async minimal(candidates: Iterable<readonly number[]>): Promise<readonly number[] | undefined> {
    if ("by" in this.showing && this.showing.by === "nothing") return undefined;
    for (const candidate of candidates)
      if (await this.forces(candidate)) return this.shrink(await this.thin(candidate));
    return undefined;
  }

  /** Drops the doubtful decisions all at once, else by halves, by quarters, and so on. */
  private async thin(forcing: readonly number[]): Promise<readonly number[]> {
    let kept = forcing;
    const doubtful = (): number[] => kept.filter((decision) => !this.needed.has(decision));
    for (let part = doubtful().length; part > 1 && kept.length > Forcing.fewDecisions && !this.isSpent; part >>= 1) {
      const open = doubtful();
      for (let from = 0; from < open.length && !this.isSpent; from += part) {
        const dropped = new Set(open.slice(from, from + part).filter((decision) => !this.needed.has(decision)));
        const fewer = kept.filter((decision) => !dropped.has(decision));
        if (await this.forces(fewer)) kept = fewer;
      }
    }
    return kept;
  }

  /** Fewer decisions can also end a loop, so a decision that had to stay is tried again after every drop. */
  private async shrink(forcing: readonly number[]): Promise<readonly number[] | undefined> {
    let kept = forcing;
    let isSure = true;
    for (let index = 0, stayed = 0; stayed < kept.length;) {
      index %= kept.length;
      const isNeeded = this.needed.has(kept[index]);
      if (!isNeeded && this.isSpent) return undefined;
      const forces = !isNeeded && (await this.forces(kept.toSpliced(index, 1)));
      if (forces) [kept, stayed, isSure] = [kept.toSpliced(index, 1), 0, true];
      else [index, stayed, isSure] = [index + 1, stayed + 1, isSure && forces === false];
    }
    return isSure ? kept : undefined;
  }

  private get isSpent(): boolean {
    return this.space.states > this.lastState;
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
    let lastState = Infinity;
    /** The states in which a run has ended without showing the fault. The first is enough, until they are sought. */
    const escapes: number[] = [];
    let seeksEscapes = false;
    const search: NetSearch = space.search({
      reduction,
      forbidden,
      from: this.from,
      keep: "graph",
      visit: (state, enabledCount) => {
        if (watch?.inspect(exploration, state) !== undefined)
          [watch, lastState] = [undefined, state + STATES_PAST_A_PUMP];
        if (state > lastState) return "stop";
        if (by === "goal" && goal.holds(enabledCount)) return "skip";
        if (enabledCount === 0) escapes.push(state);
        return enabledCount > 0 || seeksEscapes ? "expand" : "stop";
      },
    });
    const { exploration } = search;
    const outcome = await search.run(this.statesATest);
    if (outcome !== "exhausted") return escapes.length > 0 ? false : undefined;
    const { graph } = exploration;
    if (!terminalLoops(graph).every((loop) => typeof by === "object" && labelsFrom(graph, loop).has(by.looping)))
      return false;
    const doubtful = decisions.filter((decision) => !this.needed.has(decision));
    if (doubtful.length <= Forcing.fewDecisions) return true;
    seeksEscapes = true;
    const deviations = takeDeviations(space, exploration, doubtful);
    await search.run(exploration.visited + this.statesATest);
    const canEscape = leadingTo(graph, escapes, forbidden);
    for (const { decision, state } of deviations) if (canEscape[state]) this.needed.add(decision);
    return true;
  }
}

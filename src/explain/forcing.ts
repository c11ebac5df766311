import { atLeast, strictlyCovering, type Predicate } from "../logic/formula.js";
import { isDead } from "../net/structure.js";
import { NO_REDUCTION, type NetSearch, type NetSpace, type Reduction } from "../query/net-space.js";
import { PumpWatch } from "../query/pump-watch.js";
import { deadMarkingGoal, predicateGoal, type Goal } from "../query/reach.js";
import { labelsFrom, terminalLoops } from "../search/terminal-loops.js";
import type { Fault, Judge } from "./fault.js";

/** What it takes for a run to show a fault. */
export interface Showing {
  /** A marking that shows it, or leads to it. */
  readonly goal: Goal;
  /** Keeps one order of every run, and an order that shows the fault if the run does. */
  readonly reduction: Reduction;
  /** A run shows it by passing the goal, by staying in a loop with this transition, or not for certain. */
  readonly by: "goal" | { readonly looping: number } | "nothing";
}

export function showingOf(space: NetSpace, fault: Exclude<Fault, { kind: "behaviour" }>): Showing {
  const { structure } = space;
  const visiting = (predicate: Predicate): Showing => ({
    goal: predicateGoal(space, predicate),
    reduction: space.observing(predicate),
    by: "goal",
  });
  switch (fault.kind) {
    case "deadlock": {
      const { join, isFinal } = fault;
      const goal = deadMarkingGoal(
        space,
        (marking) =>
          (join === undefined || structure.rules[join].inputs.some(({ place }) => marking[place] > 0)) &&
          !isFinal(marking) &&
          isDead(structure, marking),
      );
      return { goal, reduction: space.keepingEnds(), by: "goal" };
    }
    case "lack-of-synchronization": {
      // Any order of a run counts, so the first token is left lying for as long as possible.
      const takers = new Uint8Array(structure.rules.length);
      for (const transition of structure.consumers[fault.place]) takers[transition] = 1;
      return { goal: predicateGoal(space, atLeast(fault.place, 2)), reduction: space.keepingEnds(takers), by: "goal" };
    }
    case "improper-completion":
      return visiting(strictlyCovering(fault.final));
    case "goal":
      return visiting(fault.predicate);
    case "livelock":
    case "unbounded": {
      const looping = fault.path[fault.loop];
      const goal = predicateGoal(space, { op: "fireable", transitions: [looping] });
      return fault.kind === "livelock"
        ? { goal, reduction: space.keepingEnds(), by: { looping } }
        : { goal, reduction: NO_REDUCTION, by: "nothing" };
    }
  }
}

/** States for one test, and for all tests of one finding. Counting states keeps explanations repeatable. */
const STATES_A_TEST = 20_000;
const STATES_A_FINDING = 1_000_000;
/** Once tokens are seen to pile up, the search is unlikely to end. */
const STATES_PAST_A_PUMP = 1_500;

/** Tests sets of decisions, each a transition that its conflict cluster always takes. */
export class Forcing {
  private readonly known = new Map<string, boolean | undefined>();
  private readonly lastState: number;
  private readonly statesATest: number;

  constructor(
    private readonly space: NetSpace,
    private readonly showing: Showing | Judge,
  ) {
    const size = space.net.transitions.length;
    this.statesATest = STATES_A_TEST + 2 * size;
    this.lastState = space.states + STATES_A_FINDING + 10 * size;
  }

  /** A forcing subset of the first candidate that forces, from which no decision can be dropped. */
  async minimal(candidates: Iterable<readonly number[]>): Promise<readonly number[] | undefined> {
    if ("by" in this.showing && this.showing.by === "nothing") return undefined;
    for (const candidate of candidates) if (await this.forces(candidate)) return this.shrink(candidate);
    return undefined;
  }

  /** Fewer decisions can also end a loop, so a decision that had to stay is tried again after every drop. */
  private async shrink(forcing: readonly number[]): Promise<readonly number[] | undefined> {
    let kept = forcing;
    let isSure = true;
    for (let index = 0, stayed = 0; stayed < kept.length;) {
      index %= kept.length;
      const fewer = kept.toSpliced(index, 1);
      const forces = await this.forces(fewer);
      if (forces) [kept, stayed, isSure] = [fewer, 0, true];
      else [index, stayed, isSure] = [index + 1, stayed + 1, isSure && forces === false];
    }
    return isSure ? kept : undefined;
  }

  /** Whether every fair run under these decisions shows the fault; nothing if the effort allowed does not tell. */
  private async forces(decisions: readonly number[]): Promise<boolean | undefined> {
    if (this.space.states > this.lastState) return undefined;
    const key = decisions.toSorted((a, b) => a - b).join();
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
    const { exploration, run }: NetSearch = space.search({
      reduction,
      forbidden,
      keep: "graph",
      visit: (state, enabledCount) => {
        if (watch?.inspect(exploration, state) !== undefined)
          [watch, lastState] = [undefined, state + STATES_PAST_A_PUMP];
        if (state > lastState) return "stop";
        return by === "goal" && goal.holds(enabledCount) ? "skip" : enabledCount === 0 ? "stop" : "expand";
      },
    });
    const outcome = await run(this.statesATest);
    if (outcome !== "exhausted") return outcome === "stopped" && exploration.stoppedAt <= lastState ? false : undefined;
    const { graph } = exploration;
    return terminalLoops(graph).every((loop) => typeof by === "object" && labelsFrom(graph, loop).has(by.looping));
  }
}

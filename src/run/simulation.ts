import type { Binding, ColouredNet, Semantics } from "../net/coloured/coloured-net.js";
import type { ColouredEvent } from "../net/coloured/coloured-run.js";
import { ColouredSystem } from "../net/coloured/coloured-system.js";
import type { NetDependencies } from "../net/dependencies.js";
import type { Marking } from "../net/net.js";
import type { StepOutcome } from "./result.js";

/** The control tokens, and the value of each variable. */
export interface State {
  readonly marking: Marking;
  readonly values: Int32Array;
}

/**
 * A coloured net with one more transition, the environment, which sends messages and lets time pass. It fires only
 * when nothing else can, so steps take no time. Its bindings may depend on the whole state; what it writes must be
 * `unordered`. A reduction that keeps dead states therefore keeps every state in which it acts.
 */
export class DrivenSystem<Action> extends ColouredSystem<Action | undefined> implements State {
  readonly environment: number;
  private readonly absent: Uint8Array;

  constructor(net: ColouredNet<Action>, writes: readonly number[], semantics: Semantics) {
    const { skeleton, inscriptions, variables, racing } = net;
    const transitions = [...skeleton.transitions, { id: "environment", origin: { id: "environment" }, silent: true }];
    const driven = [...inscriptions, { action: undefined, reads: [], writes }];
    super({ skeleton: { ...skeleton, transitions }, variables, inscriptions: driven, racing }, semantics);
    this.environment = inscriptions.length;
    this.absent = new Uint8Array(transitions.length);
    this.absent[this.environment] = 1;
  }

  get marking(): Marking {
    return this.control.marking;
  }

  override enabled(into: Int32Array): number {
    this.control.forbidden = this.absent;
    const count = super.enabled(into);
    this.control.forbidden = undefined;
    return count > 0 ? count : super.enabled(into);
  }
}

/** An event in words. One without a label is left out of the run, and its causes pass to what it caused. */
export interface Narration {
  readonly label?: string;
  /** What the process said to the outside. */
  readonly says?: string;
  readonly time: number;
  readonly instance?: number;
  /** An event that it needed though the net does not show it, such as the sending of its message. */
  readonly after?: number;
  /** The data made it go this way: it is a branch taken, or a fault raised. */
  readonly isDecision?: boolean;
  /** It answers a step of the scenario. */
  readonly isReply?: boolean;
  /** It ends the run, and so preempts all that is still under way, though the net does not show it. */
  readonly isFinal?: boolean;
}

/** A process with a scenario, ready to run. */
export interface Simulation {
  readonly system: DrivenSystem<unknown>;
  /** What the control tokens alone make steps depend on, if less than the arcs suggest. */
  controlDependencies?(): NetDependencies;
  /** The bindings of the environment, the likeliest first. */
  acts(state: State): readonly Binding[];
  outcome(state: State): readonly StepOutcome[];
  /** Whether nothing that may follow the state can change its outcome. */
  isSettled(state: State): boolean;
  /** Why the state ends a run that could have gone on, if it does. */
  cutShort(state: State): string | undefined;
  /** Of the enabled transitions, a single run takes one with the lowest rank. */
  rank(transition: number): number;
  /** Gives a function that is called with each event of one run, in order. */
  narrator(): (event: ColouredEvent, index: number) => Narration;
  /** What there is to say of a run that has ended in the state. */
  remarks?(state: State): string[];
  /** What was assumed so far. */
  readonly notes: ReadonlySet<string>;
}

/** The net lacks something that a run needs. Whoever throws it has seen to it that the next simulation has it. */
export class Outgrown extends Error {}

/** Times that the clock may advance with no step of the scenario between. */
export const MOST_ADVANCES = 10_000;

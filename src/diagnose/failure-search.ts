import type { Budget } from "../core/budget.js";
import { NIL, type Term } from "../logic/term.js";
import { coveredFinal } from "../net/workflow.js";
import { E } from "../process/action.js";
import { DepthFirst } from "../search/depth-first.js";
import { Exploration, type Selector } from "../search/exploration.js";
import { terminalLoops } from "../search/terminal-loops.js";
import type { Behaviour } from "./behaviour.js";
import { relevantSteps } from "./relevance.js";
import { roundsOf } from "./rounds.js";
import type { Subject } from "./subject.js";
import { walk } from "./walk.js";

/** Further rounds for a loop that neither a chosen answer nor the environment keeps going, such as a counting one. */
const COMPUTED_ROUNDS = 1024;

/** A run that goes wrong, with what it takes to bring it about. */
export interface Failure {
  /** `E` becomes nil, the run is stuck or caught in a loop, or a loop passes its bound. */
  readonly kind: "failure" | "stuck" | "endless" | "overrun";
  readonly path: readonly number[];
  /** Flags the steps of the path that matter. */
  readonly relevant: Uint8Array;
  /** The indices of the suspect observations that it needs. */
  readonly suspects: Set<number>;
  /** The conditions whose chosen answers it needs. */
  readonly chosen: Set<Term>;
}

export interface SearchLimits {
  readonly budget: Budget;
  /** Per loop, how many rounds a run may take. */
  readonly rounds: (loop: number) => number;
  /** False turns partial-order reduction off. */
  readonly reduce?: boolean;
}

/** Searches the runs of one behaviour after another for `E = nil`. */
export class FailureSearch {
  states = 0;
  /** Whether the last search left out runs in which the environment repeats a loop past its bound. */
  wasCut = false;
  private readonly select: Selector | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly limits: SearchLimits,
  ) {
    const { rules } = subject.system.control.structure;
    const areRivals = (enabled: Int32Array): boolean =>
      rules[enabled[0]].inputs[0]?.place === rules[enabled[1]].inputs[0]?.place;
    const select: Selector = (enabled, count) =>
      count === 1 || (count === 2 && areRivals(enabled)) ? count : subject.stubborn.smallest(enabled, count);
    this.select = limits.reduce === false ? undefined : select;
  }

  async find(behaviour: Behaviour): Promise<Failure | undefined> {
    const { subject } = this;
    const { system, completion } = subject;
    const { hasLoops } = subject.flow;
    let failure: Failure | undefined;
    system.semantics = behaviour;
    this.wasCut = false;
    const rounds: ReadonlyMap<number, number>[] = [new Map()];
    const search: Exploration = new Exploration(system, {
      budget: this.limits.budget,
      keep: hasLoops ? "graph" : "paths",
      frontier: new DepthFirst(),
      select: this.select,
      visit: (state, enabledCount) => {
        if (system.values[E] === NIL) {
          const path = search.pathTo(state);
          failure = this.failure("failure", behaviour, path, [path.length - 1]);
        } else if (enabledCount === 0) {
          if (subject.isComplete() || coveredFinal(completion, system.control.marking)) return "skip";
          failure = this.failure("stuck", behaviour, search.pathTo(state));
        } else if (hasLoops) {
          const excess = this.countRound(search, state, rounds);
          const overrun = excess > 0 ? this.overrun(behaviour, search.pathTo(state), excess) : undefined;
          if (overrun === "cut") return ((this.wasCut = true), "skip");
          failure = overrun;
        }
        return failure === undefined ? "expand" : "stop";
      },
    });
    await search.run();
    this.states += search.size;
    if (failure !== undefined || !hasLoops) return failure;
    const [loop] = terminalLoops(search.graph);
    return loop && this.endless(behaviour, search, loop);
  }

  /** Notes per state how often its path has closed each loop, and returns by how much the last step is over. */
  private countRound(search: Exploration, state: number, rounds: ReadonlyMap<number, number>[]): number {
    if (state === 0) return 0;
    const loop = this.subject.flow.closes[this.subject.system.transitionOf(search.label(state))];
    const before = (rounds[state] = rounds[search.parent(state)]);
    if (loop < 0) return 0;
    const count = (before.get(loop) ?? 0) + 1;
    rounds[state] = new Map(before).set(loop, count);
    return count - this.limits.rounds(loop);
  }

  /** Judges a path that has just closed a loop `excess` times more than its bound allows. */
  private overrun(behaviour: Behaviour, path: readonly number[], excess: number): Failure | "cut" | undefined {
    // Looking only at powers of two keeps a long count linear.
    if ((excess & (excess - 1)) !== 0) return undefined;
    const { system } = this.subject;
    const { drive, steering, lastRound } = roundsOf(this.subject, behaviour, path);
    if (drive === "environment") return "cut";
    const failure = this.failure(drive === "itself" ? "endless" : "overrun", behaviour, path, steering);
    const earlier = steering.filter((index) => index < lastRound);
    const isChosen = failure.chosen.size > this.failure("overrun", behaviour, path, earlier).chosen.size;
    walk(system, path, (index, transition, values) => {
      const further = failure.relevant[index] ? behaviour.furtherAnswers(transition, values) : undefined;
      if (further !== undefined) failure.chosen.add(further);
    });
    return drive === "itself" || isChosen || excess >= COMPUTED_ROUNDS ? failure : undefined;
  }

  /** A loop that no run can leave rests on every step in it and before it. */
  private endless(behaviour: Behaviour, search: Exploration, loop: readonly number[]): Failure {
    const { graph } = search;
    const { system } = this.subject;
    const around = [...search.pathTo(loop[0]), ...graph.pathBetween(loop[0], loop[0])!];
    const failure = this.failure("endless", behaviour, around);
    for (const state of loop) {
      search.enter(state);
      for (let edge = 0; edge < graph.degree(state); edge++) {
        const label = graph.label(state, edge);
        this.addGround(failure, behaviour, label, system.values);
        const further = behaviour.furtherAnswers(system.transitionOf(label), system.values);
        if (further !== undefined) failure.chosen.add(further);
      }
    }
    return failure;
  }

  /** @param seeds The steps that show it; by default all do. */
  private failure(
    kind: Failure["kind"],
    behaviour: Behaviour,
    path: readonly number[],
    seeds = [...path.keys()] as readonly number[],
  ): Failure {
    const { system } = this.subject;
    const transitions = path.map((label) => system.transitionOf(label));
    const relevant = relevantSteps(this.subject, transitions, seeds);
    const failure = { kind, path, relevant, suspects: new Set<number>(), chosen: new Set<Term>() };
    walk(
      system,
      path,
      (index, _, values) => relevant[index] && this.addGround(failure, behaviour, path[index], values),
    );
    return failure;
  }

  private addGround(failure: Failure, behaviour: Behaviour, label: number, values: Int32Array): void {
    const { system } = this.subject;
    const { observation, chosen } = behaviour.groundOf(system.transitionOf(label), system.bindingOf(label), values);
    if (observation?.suspect) failure.suspects.add(observation.index);
    if (chosen !== undefined) failure.chosen.add(chosen);
  }
}

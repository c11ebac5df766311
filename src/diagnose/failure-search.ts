import type { Budget } from "../core/budget.js";
import { NIL, type Term } from "../logic/term.js";
import { coveredFinal } from "../net/workflow.js";
import { E } from "../process/action.js";
import { DepthFirst } from "../search/depth-first.js";
import { Exploration, type Selector } from "../search/exploration.js";
import { terminalLoops } from "../search/terminal-loops.js";
import type { Behaviour } from "./behaviour.js";
import { relevantSteps } from "./relevance.js";
import type { Subject } from "./subject.js";
import { walk } from "./walk.js";

/** Further rounds for a loop that neither a chosen answer nor the environment keeps going, such as a counting one. */
const COMPUTED_ROUNDS = 1000;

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
  /** Per transition that closes a loop, how often a run may fire it. */
  readonly rounds: (transition: number) => number;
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
    const search: Exploration = new Exploration(system, {
      budget: this.limits.budget,
      keep: hasLoops ? "graph" : "paths",
      frontier: new DepthFirst(),
      select: this.select,
      visit: (state, enabledCount) => {
        if (system.values[E] === NIL) failure = this.failure("failure", behaviour, search.pathTo(state));
        else if (enabledCount === 0) {
          if (subject.isComplete() || coveredFinal(completion, system.control.marking)) return "skip";
          failure = this.failure("stuck", behaviour, search.pathTo(state));
        } else if (hasLoops && this.mayClose(enabledCount)) {
          const overrun = this.overrun(behaviour, search.pathTo(state));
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

  /** Whether the current state marks a place to which a loop returns. */
  private mayClose(enabledCount: number): boolean {
    const { marked, markedCount, structure } = this.subject.system.control;
    const { repeats } = this.subject.flow;
    for (let index = 0; index < markedCount && enabledCount > 0; index++) {
      if (structure.producers[marked[index]].some((transition) => repeats[transition])) return true;
    }
    return false;
  }

  private overrun(behaviour: Behaviour, path: readonly number[]): Failure | "cut" | undefined {
    const { system, flow } = this.subject;
    const transitions = path.map((label) => system.transitionOf(label));
    const last = transitions.at(-1);
    if (last === undefined || !flow.repeats[last]) return undefined;
    const excess = transitions.filter((transition) => transition === last).length - this.limits.rounds(last);
    if (excess <= 0) return undefined;
    const roundStart = transitions.lastIndexOf(last, -2) + 1;
    if (transitions.slice(roundStart).some((transition) => flow.free[transition])) return "cut";
    const failure = this.failure("overrun", behaviour, path);
    const earlier = this.failure("overrun", behaviour, path.slice(0, roundStart));
    return failure.chosen.size > earlier.chosen.size || excess > COMPUTED_ROUNDS ? failure : undefined;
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

  private failure(kind: Failure["kind"], behaviour: Behaviour, path: readonly number[]): Failure {
    const { system } = this.subject;
    const transitions = path.map((label) => system.transitionOf(label));
    const relevant =
      kind === "stuck" || kind === "endless"
        ? new Uint8Array(path.length).fill(1)
        : relevantSteps(this.subject, transitions, path.length - 1);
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

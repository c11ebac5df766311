import type { Budget } from "../core/budget.js";
import { NIL, type Term } from "../logic/term.js";
import { coveredFinal } from "../net/workflow.js";
import { E } from "../process/action.js";
import { DepthFirst } from "../search/depth-first.js";
import { Exploration, type Selector } from "../search/exploration.js";
import { terminalLoops } from "../search/terminal-loops.js";
import type { Behaviour, Ground } from "./behaviour.js";
import { detoursOf } from "./detours.js";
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

/** How often a path has closed a loop, and the same for its earlier rounds. */
interface Round {
  readonly loop: number;
  readonly count: number;
  readonly earlier?: Round;
}

/** Searches the runs of one behaviour after another for `E = nil`. */
export class FailureSearch {
  states = 0;
  /** Whether the last search left out runs in which the environment repeats a loop past its bound. */
  wasCut = false;
  private readonly select: Selector | undefined;
  /** The loops of which the current search has seen a round. */
  private readonly closed = new Set<number>();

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

  /** @param isThorough Also drop the decisions whose every way leads to the failure. Its explanation then omits them. */
  async find(behaviour: Behaviour, isThorough = false): Promise<Failure | undefined> {
    const { subject } = this;
    const { system, completion } = subject;
    const { hasLoops } = subject.flow;
    let failure: Failure | undefined;
    subject.interpret(behaviour, this.select !== undefined);
    this.wasCut = false;
    this.closed.clear();
    const rounds: (Round | undefined)[] = [];
    const search: Exploration = new Exploration(system, {
      budget: this.limits.budget,
      keep: hasLoops ? "graph" : "paths",
      frontier: new DepthFirst(),
      select: this.select,
      visit: (state, enabledCount) => {
        if (system.values[E] === NIL) {
          const path = search.pathTo(state);
          failure = this.failure(
            "failure",
            behaviour,
            path,
            [path.length - 1],
            isThorough && this.select !== undefined,
          );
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
  private countRound(search: Exploration, state: number, rounds: (Round | undefined)[]): number {
    if (state === 0) return 0;
    const loop = this.subject.flow.closes[this.subject.system.transitionOf(search.label(state))];
    const before = (rounds[state] = rounds[search.parent(state)]);
    if (loop < 0) return 0;
    let last = this.closed.has(loop) ? before : undefined;
    while (last && last.loop !== loop) last = last.earlier;
    this.closed.add(loop);
    const count = (last?.count ?? 0) + 1;
    rounds[state] = { loop, count, earlier: before };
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
        addGround(failure, behaviour.groundOf(system.transitionOf(label), system.bindingOf(label), system.values));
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
    isThorough = false,
  ): Failure {
    const { subject } = this;
    const { system } = subject;
    const transitions = path.map((label) => system.transitionOf(label));
    const grounds = { suspects: new Set<number>(), chosen: new Set<Term>() };
    const onGround = (ground: Ground): void => addGround(grounds, ground);
    const exchanges = isThorough ? { detours: detoursOf(subject, behaviour, path), onGround } : undefined;
    const relevant = relevantSteps(subject, transitions, seeds, exchanges);
    walk(system, path, (index, transition, values) => {
      if (relevant[index]) onGround(behaviour.groundOf(transition, system.bindingOf(path[index]), values));
    });
    return { kind, path, relevant, ...grounds };
  }
}

function addGround(into: Pick<Failure, "suspects" | "chosen">, { observation, chosen }: Ground): void {
  if (observation?.suspect) into.suspects.add(observation.index);
  if (chosen !== undefined) into.chosen.add(chosen);
}

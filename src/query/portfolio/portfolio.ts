import type { Budget } from "../../core/budget.js";
import type { Predicate } from "../../logic/formula.js";
import { toCondition } from "../../net/conditions.js";
import { initialMarking, type Marking } from "../../net/net.js";
import { satisfies } from "../../net/predicate.js";
import { replay, type Structure } from "../../net/structure.js";
import { askJoined, type Asker } from "./askers.js";
import type { Answer, Attempt } from "./attempt.js";
import { Diagrams } from "./diagrams.js";
import { asCondition, byDiagram, focusOn } from "./focus.js";
import type { Goal, Target } from "./goal.js";
import type { Scheduler } from "./scheduler.js";
import { sharedSearch } from "./shared-search.js";
import { StateEquation } from "./state-equation.js";
import { Walker } from "./walker.js";

export interface PortfolioOptions {
  /** Whether a target counts as reachable only with a path to it. */
  readonly needsWitness?: boolean;
}

/** Claims on time, and milliseconds to wait, of the work that serves all goals. */
const WALKS = { share: 1 };
const EQUATION = { share: 1, delay: 5 };
const FOCUS = { share: 0.05, delay: 25 };
const SEARCH = { share: 1, delay: 60, key: 1 };
const DIAGRAMS = { share: 0.8, delay: 20 };
/** Past this many arcs the waits grow with the net, as the work does. */
const ARCS_OF_A_LARGE_NET = 20_000;
/** So many goals at a time get a net of their own, unless those nets would have more arcs than this together. */
const MOST_IN_FOCUS = 24;
const MOST_ARCS_IN_FOCUS = 1_000_000;
/** A disjunction of up to this many parts is asked part by part, since each lets more of the net go. */
const MOST_PARTS = 6;

/**
 * Decides which predicates are reachable in one net. Walks, the state equation, a plain search and a decision diagram
 * serve all goals together; a goal that outlasts their first moments also gets a net reduced for it alone.
 * Every path is replayed on the net before it is handed on.
 */
export class Portfolio {
  readonly diagrams: Diagrams;

  private readonly initial: Marking;
  private readonly needsWitness: boolean;
  /** The goals that may be open. */
  private goals: Goal[] = [];
  /** Per kind of shared work, the goals that it has yet to take up, while it runs. */
  private readonly queues = new Map<object, Goal[]>();
  private equation: StateEquation | undefined;
  private replayed: { path: readonly number[]; marking: Marking | undefined } | undefined;

  constructor(
    readonly structure: Structure,
    readonly scheduler: Scheduler,
    options: PortfolioOptions = {},
  ) {
    this.initial = initialMarking(structure.net);
    this.needsWitness = options.needsWitness ?? false;
    this.diagrams = new Diagrams(structure, scheduler, DIAGRAMS);
  }

  /** Tells the asker, now or while the scheduler runs, whether a marking with the predicate is reachable. */
  ask(predicate: Predicate, asker: Asker, key?: number): void {
    const target = predicate.op === "deadlock" ? predicate : toCondition(this.structure, predicate);
    if (satisfies(this.structure, this.initial, target))
      return asker.onAnswer({ value: true, methods: ["initial-marking"], path: [] });
    if (target.op === "constant") return asker.onAnswer({ value: false, methods: ["simplification"] });
    const parts = target.op === "or" && target.operands.length <= MOST_PARTS ? target.operands : [target];
    askJoined<Target>("or", parts, asker, (part, partAsker) => this.add(part, key, partAsker));
  }

  /** The marking that a path leads to. */
  markingAfter(path: readonly number[]): Marking | undefined {
    if (this.replayed?.path !== path) this.replayed = { path, marking: replay(this.structure, this.initial, path) };
    return this.replayed.marking;
  }

  private add(target: Target, key: number | undefined, asker: Asker): void {
    const onAnswer = (answer: Answer): void => {
      if (!asker.isOpen()) return;
      this.confirm(target, answer);
      asker.onAnswer(answer);
    };
    const goal: Goal = { target, key, isOpen: asker.isOpen, onAnswer };
    this.goals.push(goal);
    this.enqueue(goal, WALKS, (queue) => this.walk(queue));
    this.enqueue(goal, EQUATION, (queue, budget) => this.exclude(queue, budget));
    this.enqueue(goal, SEARCH, (queue, budget) => this.search(queue, budget));
    this.enqueue(goal, FOCUS, (queue) => this.focus(queue));
    this.diagrams.use(goal, (sets) => byDiagram(sets, target, this.needsWitness));
  }

  private confirm(target: Target, { path, methods }: Answer): void {
    if (path === undefined) return;
    const marking = this.markingAfter(path);
    if (marking === undefined || !satisfies(this.structure, marking, target)) {
      throw new Error(`A witness (${methods.join(", ")}) does not lead to its goal.`);
    }
  }

  private hasOpenGoal(): boolean {
    while (this.goals.length > 0 && !this.goals.at(-1)!.isOpen()) this.goals.pop();
    return this.goals.length > 0;
  }

  /** Hands the goal to a kind of shared work, and starts that if it is not running. */
  private enqueue(
    goal: Goal,
    kind: { share: number; delay?: number },
    work: (queue: Goal[], budget: Budget) => Attempt<void>,
  ): void {
    const { queues } = this;
    if (queues.get(kind)?.push(goal) !== undefined) return;
    const queue = [goal];
    const isCurrent = (): boolean => queues.get(kind) === queue;
    queues.set(kind, queue);
    this.scheduler.add({
      ...kind,
      delay: (kind.delay ?? 0) * Math.max(1, this.structure.net.arcs.length / ARCS_OF_A_LARGE_NET),
      async *start(budget) {
        yield* work(queue, budget);
        if (isCurrent()) queues.delete(kind);
      },
      isWanted: () => {
        if (isCurrent() && !this.hasOpenGoal()) queues.delete(kind);
        return isCurrent();
      },
    });
  }

  /** The walker is wired anew when goals come, and when half of its goals have gone. */
  private async *walk(queue: Goal[]): Attempt<void> {
    const { index, count } = this.scheduler.lane;
    for (let goals: Goal[] = [], round = 0; ; round++) {
      goals = [...goals, ...queue.splice(0)].filter((goal) => goal.isOpen());
      if (goals.length === 0) return;
      const walker = new Walker(
        this.structure,
        goals.map(({ target }) => target),
        round * count + index,
      );
      for (
        let turn = 1;
        turn % 8 > 0 || (queue.length === 0 && goals.filter((goal) => goal.isOpen()).length * 2 > goals.length);
        turn++
      ) {
        const met = walker.advance();
        const path = met.length > 0 ? walker.trail : [];
        for (const goal of met) goals[goal].onAnswer({ value: true, methods: ["walk"], path });
        yield;
      }
    }
  }

  private async *exclude(queue: Goal[], budget: Budget): Attempt<void> {
    this.equation ??= new StateEquation(this.structure, budget);
    for (const goal of queue) {
      if (!goal.isOpen()) continue;
      const result = yield* this.equation.solve(asCondition(this.structure, goal.target));
      if (result.kind === "excluded") goal.onAnswer({ value: false, methods: result.methods });
      yield;
    }
  }

  private async *search(queue: Goal[], budget: Budget): Attempt<void> {
    while (queue.length > 0)
      yield* sharedSearch(
        this.structure,
        queue.splice(0).filter((goal) => goal.isOpen()),
        budget,
      );
  }

  private async *focus(queue: Goal[]): Attempt<void> {
    const most = Math.min(MOST_IN_FOCUS, Math.ceil(MOST_ARCS_IN_FOCUS / this.structure.net.arcs.length));
    let inFocus: Goal[] = [];
    for (const goal of queue) {
      while ((inFocus = inFocus.filter((other) => other.isOpen())).length >= most) yield;
      if (!goal.isOpen()) continue;
      inFocus.push(goal);
      focusOn(goal, this.structure, this.scheduler, this.needsWitness);
    }
  }
}

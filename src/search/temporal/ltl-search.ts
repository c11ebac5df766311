import { acceptsEverything, ALL_MARKS } from "../../logic/buchi.js";
import type { Bias } from "./bias.js";
import { FairCycles, labelsOf, shortestPath, type Fairness, type Knot, type Lasso, type Link } from "./fair-cycle.js";
import type { LazyGraph } from "./lazy-graph.js";
import { WORK_A_TURN, type Steps } from "./observed-system.js";
import { Product, type Reader } from "./product.js";
import { DEAD_END, EXHAUSTED, IntStack, Trail, type Course } from "./trail.js";

export interface LtlPlan {
  /** Only fair runs count. The graph must not be reduced. */
  readonly fairness?: readonly Fairness[];
  /** The graph must not be reduced. */
  readonly bias?: Bias;
  /** Use the model's reduction in modes that wait, and its measure of distance. The graph must not be reduced. */
  readonly isReduced?: boolean;
  readonly isGuided?: boolean;
}

/** A pair's note is 0 if it is unseen, this if it is closed, and else its place among the open pairs plus 1. */
const CLOSED = -1;

/**
 * Looks for a run that the automaton accepts, by Couvreur's search: it merges the components of the product as their
 * cycles close, and ends as soon as one has all marks.
 */
export class LtlSearch {
  private readonly product: Product;
  private readonly trail: Trail;
  /** Per state on the trail, its mode and the move that is being followed. */
  private readonly modes: IntStack;
  private readonly moves: IntStack;
  private readonly openStates: IntStack;
  private readonly openModes: IntStack;
  /** Per open component: where it starts, the marks inside it, and those of the edge into it. */
  private readonly roots: IntStack;
  private readonly inside: IntStack;
  private readonly entering: IntStack;
  private readonly courses: Course[] = [];
  private readonly isFinal: boolean[];
  /** With fairness, a component that is still open is examined only once it has this many pairs. */
  private nextExamined = 0;

  constructor(
    private readonly reader: Reader,
    private readonly graph: LazyGraph,
    private readonly plan: LtlPlan = {},
  ) {
    const stack = (): IntStack => new IntStack(graph.memory);
    this.product = new Product(reader, graph);
    this.trail = new Trail(graph, plan.bias);
    [this.modes, this.moves, this.openStates, this.openModes] = [stack(), stack(), stack(), stack()];
    [this.roots, this.inside, this.entering] = [stack(), stack(), stack()];
    this.isFinal = reader.automaton.states.map((_, mode) => acceptsEverything(reader.automaton, mode));
  }

  /** An accepted run, or why there is none. It is undecided only after about `effort` steps. */
  *find(effort = Infinity): Steps<Lasso | "none" | "undecided"> {
    const { product, trail, graph, modes, moves, roots, inside, isFinal } = this;
    if (isFinal.length === 0) return "none";
    if (isFinal[0]) return { path: [] };
    let spent = 0;
    let turn = -graph.work;
    for (this.open(0, 0, 0); trail.depth > 0; turn++) {
      if (turn + graph.work > WORK_A_TURN) {
        if ((spent += turn + graph.work) > effort) return "undecided";
        yield;
        turn = -graph.work;
      }
      const source = trail.top;
      const move = product.moves(source, modes.top)[moves.top];
      if (move === undefined) {
        const lasso = this.isRoot() && inside.top === ALL_MARKS ? yield* this.lasso() : undefined;
        if (lasso !== undefined) return lasso;
        this.close();
        continue;
      }
      if (isFinal[move.target]) return { path: this.stem((position) => position === this.position()) };
      const next = trail.next(this.courseOf(modes.top));
      if (next === EXHAUSTED) {
        moves.top++;
        trail.push(trail.pop());
        continue;
      }
      const state = next === DEAD_END ? source : next;
      const note = product.noteAt(state, move.target);
      if (note === 0) this.open(state, move.target, move.marks);
      else if (note !== CLOSED) {
        let { marks } = move;
        for (; roots.top >= note; roots.pop()) marks |= inside.pop() | this.entering.pop();
        inside.top |= marks;
        if (inside.top !== ALL_MARKS || this.openStates.length - roots.top < this.nextExamined) continue;
        const lasso = yield* this.lasso();
        if (lasso !== undefined) return lasso;
        this.nextExamined = 2 * (this.openStates.length - roots.top);
      }
    }
    return "none";
  }

  private courseOf(mode: number): Course {
    const { isReduced, isGuided, fairness = [] } = this.plan;
    return (this.courses[mode] ??= {
      select: isReduced && fairness.length === 0 ? this.reader.courseOf(mode).select : undefined,
      distance: isGuided ? this.reader.courseOf(mode).distance : undefined,
    });
  }

  private open(state: number, mode: number, marks: number): void {
    const position = this.openStates.length;
    this.product.noteAt(state, mode);
    this.product.note(state, mode, position + 1);
    this.openStates.push(state);
    this.openModes.push(mode);
    this.roots.push(position);
    this.inside.push(0);
    this.entering.push(marks);
    this.trail.push(state);
    this.modes.push(mode);
    this.moves.push(0);
  }

  /** The place of the trail's top among the open pairs. */
  private position(): number {
    return this.product.noteAt(this.trail.top, this.modes.top) - 1;
  }

  private isRoot(): boolean {
    return this.roots.top === this.position();
  }

  private close(): void {
    const { openStates, openModes, roots } = this;
    if (this.isRoot()) {
      while (openStates.length > roots.top) this.product.note(openStates.pop(), openModes.pop(), CLOSED);
      roots.pop();
      this.inside.pop();
      this.entering.pop();
    }
    this.trail.pop();
    this.modes.pop();
    this.moves.pop();
  }

  /** The edges from an open pair to others, which are named by their places. */
  private knot(position: number): Knot {
    const { product, graph } = this;
    const state = this.openStates.get(position);
    const steps = product.steps(state);
    const links = product
      .moves(state, this.openModes.get(position))
      .flatMap(({ target: mode, marks }) =>
        steps.map(([label, next]) => ({ label, target: product.noteAt(next, mode) - 1, marks })),
      );
    if (position % 256 === 0) graph.memory.budget.check();
    return { links: links.filter(({ target }) => target >= 0), possible: steps.map(([label]) => label) };
  }

  private linksTo(arrives: (position: number) => boolean): Link[] {
    return arrives(0)
      ? []
      : shortestPath(
          (position) => this.knot(position).links,
          0,
          ({ target }) => arrives(target),
        )!;
  }

  private stem(arrives: (position: number) => boolean): number[] {
    return labelsOf(this.linksTo(arrives));
  }

  /** A fair accepted run that stays in the newest component, if there is one. */
  private *lasso(): Steps<Lasso | undefined> {
    const first = this.roots.top;
    const knots: Knot[] = [];
    for (let position = first; position < this.openStates.length; position++) {
      const { links, possible } = this.knot(position);
      knots.push({ links: links.map((link) => ({ ...link, target: link.target - first })), possible });
      if (position % 256 === 0) yield;
    }
    const cycles = new FairCycles(knots, this.plan.fairness ?? []);
    const [core] = yield* cycles.cores();
    if (core === undefined) return undefined;
    const links = this.linksTo((position) => core.has(position - first));
    const stem = labelsOf(links);
    return { path: [...stem, ...labelsOf(cycles.cycle(core, (links.at(-1)?.target ?? 0) - first))], loop: stem.length };
  }
}

import { acceptsEverything, ALL_MARKS } from "../../logic/buchi.js";
import type { Bias } from "./bias.js";
import { FairCycles, type Fairness, type Lasso } from "./fair-cycle.js";
import { IntStack } from "./int-stack.js";
import type { LazyGraph } from "./lazy-graph.js";
import { MarkedGraph } from "./marked-graph.js";
import { WORK_A_TURN, type Steps } from "./observed-system.js";
import { Product, type Reader } from "./product.js";
import { DEAD_END, EXHAUSTED, Trail, type Course } from "./trail.js";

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
      if (isFinal[move.target]) return yield* this.pathToTop();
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

  /** The open pairs from a place on, with their links. */
  private *writtenOut(first: number): Steps<MarkedGraph> {
    const { product, openStates, openModes } = this;
    const part = new MarkedGraph(this.graph.memory.budget);
    const numberOf = (state: number, mode: number): number => product.noteAt(state, mode) - 1 - first;
    for (let position = first; position < openStates.length; position++) {
      product.writeOut(openStates.get(position), openModes.get(position), part, numberOf);
      if (part.size % 256 === 0) yield;
    }
    return part;
  }

  private *pathToTop(): Steps<Lasso> {
    const part = yield* this.writtenOut(0);
    return { path: part.labelsOf(part.stem((position) => position === this.position())) };
  }

  /** An accepted run, if the newest component has a fair cycle. It is known to have all marks. */
  private *lasso(): Steps<Lasso | undefined> {
    const { fairness = [] } = this.plan;
    const isFair =
      fairness.length === 0 || (yield* new FairCycles(yield* this.writtenOut(this.roots.top), fairness).exist());
    return isFair ? yield* new FairCycles(yield* this.writtenOut(0), fairness).nearest() : undefined;
  }
}

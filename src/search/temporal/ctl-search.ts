import { necessary, type Ctl, type CtlTable, type Until } from "../../logic/ctl.js";
import { MAYBE, NO, YES, type Truth } from "../../logic/ltl-evaluation.js";
import { PagedInts } from "../search-memory.js";
import { lubySequence, type Bias } from "./bias.js";
import { IntStack } from "./int-stack.js";
import type { LazyGraph } from "./lazy-graph.js";
import { WORK_A_TURN, type ObservedSystem, type Steps } from "./observed-system.js";
import { DEAD_END, EXHAUSTED, Trail, type Course } from "./trail.js";

/**
 * What is noted of a formula in a state: nothing, its value, or from `OPEN` up its place among the states that the
 * running search has yet to settle. Below 0 it is the round that gave up on it.
 */
const UNSEEN = 0;
const FAILS = 1;
const HOLDS = 2;
const OPEN = 3;
/** What `glance` gives if a search is needed. */
const UNDECIDED = -1;

const SHORTEST_ROUND = 2_000;
/** A search with the effort `e` gives each search inside it `e` to one of these powers. */
const NESTING_POWERS = [0.4, 0.6, 0.8, 0.95];

/**
 * Decides CTL on the fly: a subformula is looked at only in the states where its value is asked for, each search ends
 * at the first witness, and a component without one is false as soon as it is closed. All values are remembered.
 * A search may be given an effort. What it cannot settle is then `MAYBE`, and the searches around it go on.
 */
export class CtlSearch {
  private readonly notes: PagedInts[] = [];
  private readonly courses: Course[] = [];
  private readonly trail: Trail;
  /** Gabow's two stacks: the open states, and where in them each component starts, doubled, plus 1 if it is in doubt. */
  private readonly open: IntStack;
  private readonly roots: IntStack;
  private round = 1;
  private power = 1;
  private isGuided = false;
  /** Whether to use the model's reduction on the way to a goal. Its steps are not remembered. */
  isReduced = false;
  private turnEnds = 0;
  private glances = 0;

  constructor(
    private readonly model: ObservedSystem,
    readonly graph: LazyGraph,
    readonly table: CtlTable,
    private readonly bias?: Bias,
  ) {
    this.trail = new Trail(graph, bias);
    this.open = new IntStack(graph.memory);
    this.roots = new IntStack(graph.memory);
  }

  /** The formula's value in a state. With a bias, the search starts again and again, in new ways and with more effort. */
  *decide(formula: Ctl, state = 0): Steps<boolean> {
    const { bias } = this;
    if (bias === undefined) return (yield* this.value(formula, state, Infinity)) === YES;
    for (const lengths = lubySequence(); ;) {
      this.round++;
      bias.change();
      this.power = NESTING_POWERS[bias.random.below(NESTING_POWERS.length)];
      this.isGuided = bias.random.below(4) === 0;
      this.isReduced = bias.random.below(3) === 0;
      const truth = yield* this.value(formula, state, lengths.next().value * SHORTEST_ROUND);
      if (truth !== MAYBE) return truth === YES;
      yield;
    }
  }

  /** The formula's value in a state, if it is known or needs no search. */
  known(formula: Ctl, state: number): boolean | undefined {
    const truth = this.glance(formula, state);
    return truth === YES ? true : truth === NO ? false : undefined;
  }

  /** The work of this search, and of others on the graph. */
  get work(): number {
    return this.graph.work + this.glances;
  }

  private notesOf({ id }: Ctl): PagedInts {
    const notes = (this.notes[id] ??= new PagedInts(this.graph.memory));
    notes.reserve(this.graph.size);
    return notes;
  }

  private glance(formula: Ctl, state: number): Truth | typeof UNDECIDED {
    if (formula.op === "not") {
      const truth = this.glance(formula.operand, state);
      return truth === UNDECIDED ? truth : ((YES - truth) as Truth);
    }
    if (formula.op === "and") {
      let least: Truth | typeof UNDECIDED = YES;
      for (let index = 0; index < formula.operands.length; index++) {
        const truth = this.glance(formula.operands[index], state);
        if (truth === NO) return NO;
        if (truth < least) least = truth;
      }
      return least;
    }
    const notes = this.notesOf(formula);
    if (formula.op === "atom" && notes.get(state) === UNSEEN) {
      this.graph.enter(state);
      this.glances++;
      notes.set(state, this.model.holds(formula.atom) ? HOLDS : FAILS);
    }
    const note = notes.get(state);
    return note === HOLDS ? YES : note === FAILS ? NO : note === -this.round ? MAYBE : UNDECIDED;
  }

  /** The formula's value in a state, as far as about `effort` steps tell. */
  *value(formula: Ctl, state: number, effort: number): Steps<Truth> {
    const truth = this.glance(formula, state);
    if (truth !== UNDECIDED) return truth;
    switch (formula.op) {
      case "not":
        return (YES - (yield* this.value(formula.operand, state, effort))) as Truth;
      case "and": {
        const share = effort / formula.operands.filter(({ cost }) => cost > 0).length;
        let least: Truth = YES;
        for (const operand of formula.operands) {
          least = Math.min(least, yield* this.value(operand, state, share)) as Truth;
          if (least === NO) break;
        }
        return least;
      }
      case "next":
        return this.note(formula, state, yield* this.next(formula.operand, state, effort));
      default: {
        const until = formula as Until;
        const found = yield* this.until(until, state, effort);
        if (found !== MAYBE || until.isWeak || until.hold.cost === 0) return found;
        // Whatever holds on the way, there is no way to a goal that cannot be reached.
        const reachable = yield* this.value(this.table.until(this.table.true, until.goal, false), state, effort / 2);
        return reachable === NO ? this.note(formula, state, NO) : MAYBE;
      }
    }
  }

  private note(formula: Ctl, state: number, truth: Truth): Truth {
    this.notesOf(formula).set(state, truth === YES ? HOLDS : truth === NO ? FAILS : -this.round);
    return truth;
  }

  private *next(operand: Ctl, state: number, effort: number): Steps<Truth> {
    const count = this.graph.all(state);
    const targets = this.graph.targets.slice(0, count);
    if (targets.some((target) => this.glance(operand, target) === YES)) return YES;
    const first = count === 0 ? 0 : (this.bias?.random.below(count) ?? 0);
    const share = Math.max(effort / count, effort ** this.power / 2);
    const ends = this.work + effort;
    let most: Truth = NO;
    for (let offset = 0; offset < count && most !== YES; offset++) {
      if (this.work >= this.turnEnds) yield this.startTurn();
      const target = targets[(first + offset) % count];
      let truth = this.glance(operand, target);
      if (truth === UNDECIDED) truth = this.work > ends ? MAYBE : yield* this.value(operand, target, share);
      most = Math.max(most, truth) as Truth;
    }
    return most;
  }

  private *until(formula: Until, start: number, effort: number): Steps<Truth> {
    const { trail, open, roots } = this;
    const { hold, goal, isWeak } = formula;
    const course = this.courseOf(formula);
    const inner = effort ** this.power;
    const [depth, opened, rooted] = [trail.depth, open.length, roots.length];
    const ends = this.work + effort;
    let outcome: Truth = MAYBE;
    for (let state = start; ; state = trail.next(course)) {
      this.glances++;
      if (this.work >= this.turnEnds) yield this.startTurn();
      let truth: Truth | typeof UNDECIDED = NO;
      if (state === DEAD_END) truth = isWeak ? YES : NO;
      else if (state === EXHAUSTED) truth = this.retreat(formula);
      else if (this.notesOf(formula).get(state) >= OPEN) {
        if (isWeak) truth = YES;
        else this.merge(this.notesOf(formula).get(state) - OPEN);
      } else if ((truth = this.glance(formula, state)) === UNDECIDED) {
        if (this.work > ends) break;
        truth = this.glance(goal, state);
        if (truth === UNDECIDED) truth = yield* this.value(goal, state, inner);
        let holds = truth === YES ? NO : this.glance(hold, state);
        if (holds === UNDECIDED) holds = yield* this.value(hold, state, inner);
        if (holds === YES) {
          this.notesOf(formula).set(state, OPEN + open.length);
          roots.push(open.length * 2);
          open.push(state);
          trail.push(state);
        } else truth = this.note(formula, state, Math.max(truth, holds) as Truth);
      }
      if (truth === YES || trail.depth === depth) {
        outcome = truth;
        break;
      }
      if (truth === MAYBE) roots.top |= 1;
    }
    // Each open state reaches the top of the trail, and so shares its fate.
    while (open.length > opened) this.note(formula, open.pop(), outcome);
    while (trail.depth > depth) trail.pop();
    roots.length = rooted;
    return outcome;
  }

  /** Leaves the top state. If that closes a component, it is settled, and the result is its value. */
  private retreat(formula: Until): Truth {
    const { open, roots } = this;
    const position = this.notesOf(formula).get(this.trail.pop()) - OPEN;
    if (roots.top >> 1 !== position) return NO;
    const truth = roots.pop() & 1 ? MAYBE : NO;
    while (open.length > position) this.note(formula, open.pop(), truth);
    return truth;
  }

  private merge(position: number): void {
    const { roots } = this;
    let doubt = 0;
    while (roots.top >> 1 > position) doubt |= roots.pop() & 1;
    roots.top |= doubt;
  }

  private courseOf({ id, hold, goal, isWeak }: Until): Course {
    const { model, isReduced, isGuided } = this;
    return (this.courses[id * 4 + Number(isReduced) * 2 + Number(isGuided)] ??= {
      select: isReduced && !isWeak && hold.cost === 0 ? model.towards?.(necessary(goal), necessary(hold)) : undefined,
      distance: isGuided && goal !== this.table.false ? model.distanceTo?.(necessary(goal)) : undefined,
    });
  }

  private startTurn(): void {
    this.turnEnds = this.work + WORK_A_TURN;
  }
}

import { cached, lists, withRoom } from "../../core/arrays.js";
import { OutOfBudget } from "../../core/budget.js";
import { VALUE_LIMIT, type Effect } from "./encoding.js";
import { EMPTY, UNIT, type Forest } from "./forest.js";

/** An effect with those below it. Transitions whose lower effects agree share them, and so their results. */
interface Step extends Readonly<Effect> {
  readonly next: Step | undefined;
  readonly operation: number;
}

/** In place of a set to stay within that holds everything. */
const ANYWHERE = -1;

/** The work on one node: its child for each value, and the values whose children have grown. */
class Workbench {
  children: Int32Array = new Int32Array(8);
  isWaiting: Int32Array = new Int32Array(8);
  readonly values: number[] = [];
  readonly waiting: number[] = [];

  clear(): void {
    const { values } = this;
    while (values.length > 0) {
      const value = values.pop()!;
      this.children[value] = this.isWaiting[value] = 0;
    }
    while (this.waiting.length > 0) this.waiting.pop();
  }

  child(value: number): number {
    return value < this.children.length ? this.children[value] : EMPTY;
  }

  set(value: number, child: number): void {
    if (value >= this.children.length) {
      this.children = withRoom(this.children, value + 1);
      this.isWaiting = withRoom(this.isWaiting, value + 1);
    }
    if (this.children[value] === EMPTY) this.values.push(value);
    this.children[value] = child;
    if (this.isWaiting[value] === 0) this.waiting.push(value);
    this.isWaiting[value] = 1;
  }
}

/**
 * The steps of a net, forwards or backwards, on sets of markings. Closures are found by saturation (Ciardo, Lüttgen and
 * Siminiceanu; within a set, Zhao and Ciardo): a node's children are closed before the transitions of its own level fire.
 * What a firing yields is closed only together with what was there. Closing it alone took 20 to 200 times the work.
 */
export class Relation {
  /** Per level, the transitions that reach no higher; and those of them that each value allows. */
  private readonly steps: Step[][];
  private readonly allowed: (Step[] | undefined)[][];
  private readonly benches: Workbench[];
  private readonly closing: number;
  private readonly stepping: number;

  constructor(
    private readonly forest: Forest,
    levels: number,
    transitions: readonly (readonly Effect[])[],
  ) {
    const shared = new Map<string, Step>();
    const tops = new Set<Step>();
    for (const effects of transitions) {
      let next: Step | undefined;
      for (const { level, least, limit, change } of effects) {
        const key = `${level} ${least} ${limit} ${change} ${next?.operation}`;
        next = cached(shared, key, () => ({ level, least, limit, change, next, operation: forest.newOperation() }));
      }
      tops.add(next!);
    }
    this.steps = lists<Step>(levels + 1);
    for (const step of tops) this.steps[step.level].push(step);
    this.allowed = lists<Step[] | undefined>(levels + 1);
    this.benches = this.steps.map(() => new Workbench());
    this.closing = forest.newOperation();
    this.stepping = forest.newOperation();
  }

  /** All that steps lead to from `set` without leaving `within`, which must contain it. */
  closure(set: number, within = ANYWHERE): number {
    if (set === EMPTY || set === UNIT || set === within) return set;
    const { forest } = this;
    const known = forest.recall(this.closing, set, within);
    if (known >= 0) return known;
    const level = forest.level(set);
    const bench = this.benches[level];
    bench.clear();
    for (let edge = forest.firstEdge(set), end = forest.endOfEdges(set); edge < end; edge += 2) {
      bench.set(forest.pool[edge], forest.pool[edge + 1]);
    }
    for (let index = 0; index < bench.waiting.length; index++) {
      const value = bench.waiting[index];
      const closed = (bench.children[value] = this.closure(bench.children[value], this.below(within, value)));
      bench.isWaiting[value] = 0;
      const steps = this.allowedAt(level, value);
      for (let at = 0; at < steps.length; at++) {
        const target = value + steps[at].change;
        const child = this.fire(closed, this.below(within, target), steps[at].next);
        if (child !== EMPTY) this.merge(bench, checkValue(target), child);
      }
    }
    const result = this.finish(level, bench);
    if (result !== set) forest.remember(this.closing, result, within, result);
    return forest.remember(this.closing, set, within, result);
  }

  /** All that one step leads to from `set`, as far as it lies in `within`. */
  image(set: number, within: number): number {
    if (set === EMPTY || set === UNIT || within === EMPTY) return EMPTY;
    const { forest } = this;
    const known = forest.recall(this.stepping, set, within);
    if (known >= 0) return known;
    const level = forest.level(set);
    const bench = this.benches[level];
    bench.clear();
    for (let edge = forest.firstEdge(set), end = forest.endOfEdges(set); edge < end; edge += 2) {
      const value = forest.pool[edge];
      const child = forest.pool[edge + 1];
      this.merge(bench, value, this.image(child, forest.child(within, value)));
      for (const { change, next } of this.allowedAt(level, value)) {
        this.merge(bench, value + change, this.fire(child, forest.child(within, value + change), next));
      }
    }
    return forest.remember(this.stepping, set, within, this.finish(level, bench));
  }

  private below(within: number, value: number): number {
    return within < 0 ? within : this.forest.child(within, value);
  }

  /** Applies the rest of a transition. */
  private fire(set: number, within: number, step: Step | undefined): number {
    const { forest } = this;
    if (within === EMPTY) return EMPTY;
    if (step === undefined) return within < 0 ? set : forest.intersection(set, within);
    const known = forest.recall(step.operation, set, within);
    if (known >= 0) return known;
    const level = forest.level(set);
    const base = forest.top;
    for (let edge = forest.firstEdge(set), end = forest.endOfEdges(set); edge < end; edge += 2) {
      let value = forest.pool[edge];
      if (step.level === level) {
        if (value < step.least || value >= step.limit) continue;
        value += step.change;
      }
      const child = this.fire(
        forest.pool[edge + 1],
        this.below(within, value),
        step.level === level ? step.next : step,
      );
      if (child !== EMPTY && within === ANYWHERE) checkValue(value);
      forest.push(value, child);
    }
    return forest.remember(step.operation, set, within, forest.make(level, base));
  }

  private merge(bench: Workbench, value: number, child: number): void {
    const merged = this.forest.union(bench.child(value), child);
    if (merged !== bench.child(value)) bench.set(value, merged);
  }

  private finish(level: number, { values, children }: Workbench): number {
    const { forest } = this;
    const base = forest.top;
    if (values.length > 16) values.sort((left, right) => left - right);
    for (let index = 1; index < values.length; index++) {
      const value = values[index];
      let at = index;
      for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
      values[at] = value;
    }
    for (let index = 0; index < values.length; index++) forest.push(values[index], children[values[index]]);
    return forest.make(level, base);
  }

  private allowedAt(level: number, value: number): Step[] {
    return (this.allowed[level][value] ??= this.steps[level].filter(
      ({ least, limit }) => least <= value && value < limit,
    ));
  }
}

function checkValue(value: number): number {
  if (value < VALUE_LIMIT) return value;
  throw new OutOfBudget("bound", `A decision diagram holds fewer than ${VALUE_LIMIT} tokens on a place.`);
}

import { cached, lists } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { exact, type Condition } from "../../logic/condition.js";
import type { AtMost, Summand } from "../../logic/formula.js";
import { initialMarking } from "../../net/net.js";
import type { Structure } from "../../net/structure.js";
import { Encoding, reversed, VALUE_LIMIT, type Effect } from "./encoding.js";
import { EMPTY, Forest, Interrupted, UNIT } from "./forest.js";
import { Relation } from "./relation.js";

/** Work that yields now and then. */
export type Pausing<Result> = Generator<void, Result>;

/** Operations recurse once a level, and this many levels fit the stack with room to spare. */
export const MOST_LEVELS = 1500;
/** An operation is interrupted after this time, or after this part of what it has had, so that starting again pays. */
const SHORTEST_TURN_MS = 15;
const TURN_PART = 0.25;
const LONGEST_TURN_MS = 250;

export function suitsDiagrams({ net, rules }: Structure): boolean {
  return (
    net.places.length > 0 &&
    net.places.every(({ tokens }) => tokens < VALUE_LIMIT) &&
    rules.every(({ changes }) => changes.every(({ resets, tokens }) => !resets && Math.abs(tokens) < VALUE_LIMIT))
  );
}

/** Sets of markings of one net that `suitsDiagrams`. All but `initial` need `explore` to have finished. */
export class MarkingSets {
  readonly forest: Forest;
  readonly encoding: Encoding;
  readonly initial: number;
  reachable = EMPTY;
  /** Per transition that may fire, its effects. */
  readonly effects: readonly (readonly Effect[])[];
  readonly forwards: Relation;

  private knownBackwards: Relation | undefined;
  private readonly filters = new Map<string, (set: number) => number>();

  constructor(
    readonly structure: Structure,
    levels: readonly (readonly number[])[],
    budget: Budget,
  ) {
    const forest = (this.forest = new Forest(budget));
    const encoding = (this.encoding = new Encoding(levels));
    this.effects = structure.rules.map((rule) => encoding.effects(rule)).filter((effects) => effects !== undefined);
    this.forwards = new Relation(forest, levels.length, this.effects);
    const marking = initialMarking(structure.net);
    this.initial = levels.reduce((below, _, index) => {
      forest.push(encoding.value(index + 1, marking), below);
      return forest.make(index + 1, 0);
    }, UNIT);
  }

  get backwards(): Relation {
    return (this.knownBackwards ??= new Relation(this.forest, this.encoding.levels.length, this.effects.map(reversed)));
  }

  *explore(): Pausing<void> {
    this.reachable = yield* this.inTurns(() => this.forwards.closure(this.initial));
  }

  /** Runs operations of the forest, again and again until a turn sees them through. */
  *inTurns<Result>(work: () => Result): Pausing<Result> {
    const { forest } = this;
    for (let spent = 0, turn = SHORTEST_TURN_MS; ; spent += turn) {
      // Past the longest turn it still grows slowly, in case starting again takes most of one.
      turn = Math.max(SHORTEST_TURN_MS, Math.min(spent * TURN_PART, LONGEST_TURN_MS + spent / 50));
      forest.top = 0;
      forest.turnEnds = performance.now() + turn;
      try {
        const result = work();
        yield;
        return result;
      } catch (error) {
        if (!(error instanceof Interrupted)) throw error;
      }
      yield;
    }
  }

  /** The markings of the set that meet the condition. */
  *meeting(condition: Condition, set = this.reachable): Pausing<number> {
    if (set === EMPTY || condition.op === "constant")
      return condition.op === "constant" && condition.value ? set : EMPTY;
    if (condition.op === "atMost") {
      const key = JSON.stringify(condition);
      return yield* this.inTurns(() => cached(this.filters, key, () => this.filterFor(condition))(set));
    }
    let result = condition.op === "and" ? set : EMPTY;
    for (const operand of condition.operands) {
      const part = yield* this.meeting(operand, condition.op === "and" ? result : set);
      result = condition.op === "and" ? part : yield* this.union(result, part);
    }
    return result;
  }

  union(left: number, right: number): Pausing<number> {
    return this.inTurns(() => this.forest.union(left, right));
  }

  intersection(left: number, right: number): Pausing<number> {
    return this.inTurns(() => this.forest.intersection(left, right));
  }

  difference(left: number, right: number): Pausing<number> {
    return this.inTurns(() => this.forest.difference(left, right));
  }

  /** The markings of `within` that have a successor in the set. */
  before(set: number, within: number): Pausing<number> {
    return this.inTurns(() => this.backwards.image(set, within));
  }

  /** The markings of `within` that have a predecessor in the set. */
  after(set: number, within: number): Pausing<number> {
    return this.inTurns(() => this.forwards.image(set, within));
  }

  /** The markings that can be reached from the set without leaving `within`, which must contain it. */
  ledTo(set: number, within: number): Pausing<number> {
    return this.inTurns(() => this.forwards.closure(set, within));
  }

  /** The markings from which the set can be reached without leaving `within`, which must contain it. */
  leadingTo(set: number, within: number): Pausing<number> {
    return this.inTurns(() => this.backwards.closure(set, within));
  }

  *dead(): Pausing<number> {
    return yield* this.difference(this.reachable, yield* this.before(this.reachable, this.reachable));
  }

  *holdsInitial(set: number): Pausing<boolean> {
    return (yield* this.intersection(set, this.initial)) !== EMPTY;
  }

  /** What a level with a value adds to the sum. */
  contributions(sum: readonly Summand[]): (level: number, value: number) => number {
    const { encoding } = this;
    const byLevel = lists<Summand>(encoding.levels.length + 1);
    for (const summand of sum) byLevel[encoding.level(summand.place)].push(summand);
    return (level, value) => {
      let total = 0;
      for (const { place, factor } of byLevel[level])
        total = exact(total + exact(factor * encoding.tokens(place, value)));
      return total;
    };
  }

  private filterFor({ sum, bound }: AtMost): (set: number) => number {
    const { forest } = this;
    const added = this.contributions(sum);
    const lowest = sum.reduce((least, { place }) => Math.min(least, this.encoding.level(place)), Infinity);
    const operation = forest.newOperation();
    // The memo takes small numbers only, so each bound that is left over gets one.
    const numbers = new Map<number, number>();
    const filter = (set: number, left: number): number => {
      const level = forest.level(set);
      if (level < lowest) return left >= 0 ? set : EMPTY;
      if (!numbers.has(left)) numbers.set(left, numbers.size);
      const known = forest.recall(operation, set, numbers.get(left)!);
      if (known >= 0) return known;
      const base = forest.top;
      for (let edge = forest.firstEdge(set), end = forest.endOfEdges(set); edge < end; edge += 2) {
        const value = forest.pool[edge];
        forest.push(value, filter(forest.pool[edge + 1], exact(left - added(level, value))));
      }
      return forest.remember(operation, set, numbers.get(left)!, forest.make(level, base));
    };
    return (set) => filter(set, bound);
  }
}

import { type Match, type Pattern, planBinding, type Step } from "./binding-plan.js";
import type { ColourSet } from "./colour-set.js";
import { candidates, type Span } from "./guards.js";
import { sizeOf } from "./sorts.js";
import type { SymmetricTransition } from "./symmetric-net.js";
import { type Binding, type Constant, type Scalar, type Slot, solved, sureTokens, valueOf } from "./terms.js";

/** Each pattern has a plan with a step for each of the others. Fewer only let more bindings through to the full test. */
const MOST_PATTERNS = 32;
const STEPS_PER_PAUSE = 1024;
const NO_ROWS: readonly number[] = [];

/** Where a step stands: at `rows[at]`, or at the colour `next` of `spans[at]`. */
interface Cursor {
  rows: readonly number[];
  spans: readonly Span[];
  at: number;
  next: number;
}

/**
 * Finds the bindings of one transition that pass its guard and whose patterns fit colours of its input places.
 * As these grow it finds each binding once, by the semi-naive join of Datalog: one pattern takes only new colours,
 * and the patterns before it only old ones.
 */
export class Binder {
  readonly binding: Binding;
  private readonly sizes: readonly number[];
  private readonly guard: Scalar;
  private readonly patterns: Pattern[] = [];
  /** Tokens that every binding needs, and that have not been seen yet. */
  private readonly awaited: { set: ColourSet; colour: number }[] = [];
  private readonly plans: Step[][] = [];
  /** For each pattern, how many colours of its place have been joined. Absent before the first search. */
  private joined: number[] | undefined;

  constructor({ variables, guard, arcs }: SymmetricTransition, sets: readonly ColourSet[]) {
    this.sizes = variables.flatMap(({ sort }) => sort.map(({ size }) => size));
    this.binding = new Float64Array(this.sizes.length);
    this.guard = guard;
    for (const { kind, place, bag } of arcs) {
      const set = sets[place];
      for (const parts of kind === "input" ? sureTokens(bag) : []) {
        if (parts.every((part) => part.op === "constant")) {
          const colour = parts.reduce((sum, { value }, at) => sum + value * sizeOf(set.sort.slice(at + 1)), 0);
          this.awaited.push({ set, colour });
        } else if (parts.every(isPlain) && this.patterns.length < MOST_PATTERNS) this.patterns.push({ set, parts });
      }
    }
  }

  /** Calls `found` for each new binding, which it leaves in `binding`. Yields every so often. */
  *search(found: () => void): Generator<void> {
    const { awaited, patterns } = this;
    while (awaited.at(-1)?.set.rowOf.has(awaited.at(-1)!.colour)) awaited.pop();
    if (awaited.length > 0) return;
    const isFirst = this.joined === undefined;
    const old = this.joined ?? patterns.map(() => 0);
    const all = (this.joined = patterns.map(({ set }) => set.colours.length));
    if (all.includes(0)) {
      this.joined = old;
      return;
    }
    if (patterns.length === 0 && isFirst) yield* this.join(this.plan(), 0, [], found);
    for (let first = 0; first < patterns.length; first++) {
      const ends = all.map((end, pattern) => (pattern < first ? old[pattern] : end));
      if (old[first] < all[first] && !ends.includes(0)) yield* this.join(this.plan(first), old[first], ends, found);
    }
  }

  private plan(first?: number): Step[] {
    return (this.plans[first ?? 0] ??= planBinding(this.patterns, this.guard, this.sizes.length, first));
  }

  /** Backtracks over the steps. The first starts at the row `start`, and each pattern stops before its row in `ends`. */
  private *join(steps: readonly Step[], start: number, ends: readonly number[], found: () => void): Generator<void> {
    const { binding, guard } = this;
    binding.fill(NaN);
    if (valueOf(guard, binding) === 0) return;
    if (steps.length === 0) return found();
    const cursors = steps.map((): Cursor => ({ rows: NO_ROWS, spans: [], at: 0, next: 0 }));
    const [top] = cursors;
    this.open(steps[0], top);
    top.at = top.rows.findLastIndex((row) => row < start) + 1;
    for (let depth = 0, work = 1; depth >= 0; work++) {
      if (work % STEPS_PER_PAUSE === 0) yield;
      const step = steps[depth];
      const cursor = cursors[depth];
      for (const slot of step.fills) binding[slot] = NaN;
      if (step.pattern === undefined ? cursor.at === cursor.spans.length : isPast(cursor, ends[step.pattern])) {
        depth--;
        continue;
      }
      if (step.pattern === undefined) binding[step.fills[0]] = nextColour(cursor);
      else if (!this.fit(step, cursor.rows[cursor.at++])) continue;
      if (step.fills.length > 0 && valueOf(guard, binding) === 0) continue;
      if (depth + 1 === steps.length) found();
      else this.open(steps[++depth], cursors[depth]);
    }
  }

  private open(step: Step, cursor: Cursor): void {
    const { binding } = this;
    cursor.at = cursor.next = 0;
    if (step.pattern === undefined) {
      cursor.spans = candidates(this.guard, binding, step.fills[0], this.sizes[step.fills[0]]);
      return;
    }
    const { set, parts } = this.patterns[step.pattern];
    let key = 0;
    for (const at of step.index.positions) key = key * set.sort[at].size + valueOf(parts[at], binding);
    cursor.rows = set.rowsWith(step.index, key) ?? NO_ROWS;
  }

  /** Fills the open slots from a row. That fails if a slot stands twice and the row has two colours for it. */
  private fit({ pattern, open }: Match, row: number): boolean {
    const { binding } = this;
    const { set, parts } = this.patterns[pattern];
    for (const position of open) {
      const part = parts[position] as Slot;
      const colour = solved(part, set.parts[row * parts.length + position]);
      if (Number.isNaN(binding[part.slot])) binding[part.slot] = colour;
      else if (binding[part.slot] !== colour) return false;
    }
    return true;
  }
}

function isPlain(part: Scalar): part is Constant | Slot {
  return part.op === "constant" || part.op === "slot";
}

function isPast({ rows, at }: Cursor, end: number): boolean {
  return at === rows.length || rows[at] >= end;
}

function nextColour(cursor: Cursor): number {
  const [first, end] = cursor.spans[cursor.at];
  const colour = Math.max(cursor.next, first);
  cursor.next = colour + 1;
  if (cursor.next === end) cursor.at++;
  return colour;
}

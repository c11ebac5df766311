import { cached, unique } from "../../core/arrays.js";
import { errorIn } from "../../core/errors.js";
import { mentions, partsOf, type Temporal } from "../../logic/temporal.js";
import { operandsOf, showExpression, type Expression } from "../../process/expression.js";
import { withoutArrow, type LtlWriter } from "../properties/ltl.js";
import { TooManyAlarms, type Alarms, type Atoms, type Monitor } from "../properties/monitor.js";
import type { Clocks } from "./clocks.js";

/** A statement about a stretch of a run. */
export type Intervals =
  | { readonly op: "constant"; readonly value: boolean }
  | { readonly op: "instant" | "interval"; readonly state: Temporal }
  /** It lasts at most, or less than, this long. */
  | { readonly op: "within"; readonly seconds: number; readonly isStrict: boolean }
  | { readonly op: "not" | "and" | "or" | "chop"; readonly parts: readonly Intervals[] };

const ANY: Intervals = { op: "constant", value: true };
const MIRRORED: Record<string, string> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!=" };

export function isAboutIntervals(expression: Expression): boolean {
  if (["instant", "interval", "duration"].includes(expression.kind)) return true;
  const isOwn = "operator" in expression && ["^", "throughout", "sometime"].includes(expression.operator);
  return isOwn || operandsOf(expression).some(isAboutIntervals);
}

export function durationsIn(expression: Expression): number[] {
  if (expression.kind === "variable" && expression.name === "len") return [0];
  return expression.kind === "duration" ? [expression.seconds] : operandsOf(expression).flatMap(durationsIn);
}

/** @param helps The value of the formula that favours the run being sought. */
export function readIntervals(formula: Expression, writer: LtlWriter, helps: boolean): Intervals {
  const expression = withoutArrow(formula);
  const read = (part: Expression): Intervals => readIntervals(part, writer, helps);
  const not = (part: Intervals): Intervals => ({ op: "not", parts: [part] });
  const sometime = (part: Intervals): Intervals => ({ op: "chop", parts: [ANY, { op: "chop", parts: [part, ANY] }] });
  if (expression.kind === "literal" && typeof expression.value === "boolean")
    return { op: "constant", value: expression.value };
  if (expression.kind === "instant" || expression.kind === "interval") {
    const state = writer.write(expression.operand, helps);
    if (!mentions(state, "X", "F", "G", "U", "R")) return { op: expression.kind, state };
  } else if (expression.kind === "unary") {
    const { operator, operand } = expression;
    if (operator === "not") return not(readIntervals(operand, writer, !helps));
    if (operator === "sometime") return sometime(read(operand));
    if (operator === "throughout") return not(sometime(not(read(operand))));
  } else if (expression.kind === "binary") {
    const { operator, left, right } = expression;
    if (operator === "and" || operator === "or" || operator === "^")
      return { op: operator === "^" ? "chop" : operator, parts: [read(left), read(right)] };
    const isLength = (side: Expression): boolean => side.kind === "variable" && side.name === "len";
    if (operator in MIRRORED && (isLength(left) || isLength(right))) {
      const [time, comparison] = isLength(left) ? [right, operator] : [left, MIRRORED[operator]];
      const seconds = time.kind === "duration" ? time.seconds : time.kind === "literal" && time.value === 0 ? 0 : -1;
      if (seconds < 0) throw errorIn(time, '"len" is compared with a time that has a unit, such as 30 days.');
      const [atMost, less] = [false, true].map((isStrict): Intervals => ({ op: "within", seconds, isStrict }));
      const equal: Intervals = { op: "and", parts: [atMost, not(less)] };
      return { "<=": atMost, "<": less, ">": not(atMost), ">=": not(less), "==": equal }[comparison] ?? not(equal);
    }
  }
  throw errorIn(
    formula,
    `"${showExpression(formula)}" is not a statement about an interval. Write [p], [[p]] or a comparison of "len"; ` +
      'for G and F write "throughout" and "sometime".',
  );
}

type Node =
  | { readonly op: "constant" }
  | { readonly op: "instant" | "interval"; readonly state: Temporal }
  | { readonly op: "within"; readonly units: number }
  /** It ends no later than this timer rings. */
  | { readonly op: "until"; readonly timer: number }
  | { readonly op: "not" | "and" | "or" | "chop"; readonly parts: readonly number[] };

const [NEVER, ALWAYS] = [0, 1];
/** Timers of one length that may run side by side, and lengths that may be timed. */
const MOST_ALIKE = 3;
const MOST_LENGTHS = 24;

/**
 * Reads a run by Brzozowski's derivatives: its state is the formula that the rest of the run must meet. Formulas are
 * numbered, with `and` and `or` flattened and sorted, so there are finitely many.
 */
export class DurationMonitor implements Monitor {
  readonly start: number;
  private readonly nodes: Node[] = [{ op: "constant" }, { op: "constant" }];
  private readonly numbers = new Map<string, number>();
  private readonly states: Temporal[] = [];
  /** Per valuation of `states`, what is known of each formula. */
  private readonly memos = new Map<string, Memo>();

  /** Per length, its timers. */
  private readonly timers = new Map<number, number[]>();
  private readonly timersIn = new Map<number, number[]>();
  private readonly timed = new Map<number, number>();

  readonly alarms: Alarms = {
    set: (state) => cached(this.timed, state, () => this.withTimers(state)),
    in: (state) =>
      cached(this.timersIn, state, () => {
        const timers = new Set<number>();
        this.changed(state, (node) => void (node.op === "until" && timers.add(node.timer)));
        return [...timers].sort((a, b) => a - b);
      }),
    rung: (state, timer) =>
      this.changed(state, (node) => (node.op === "until" && node.timer === timer ? this.within(0) : undefined)),
  };

  constructor(
    formula: Intervals,
    private readonly clocks: Clocks,
  ) {
    this.start = this.numbered(formula);
  }

  settled(state: number): boolean | undefined {
    return state <= ALWAYS ? state === ALWAYS : undefined;
  }

  accepts(state: number, holds: Atoms): boolean {
    return this.holdsAtOnce(state, this.memoFor(holds));
  }

  next(state: number, holds: Atoms, elapsed: 0 | 1): number {
    return this.rest(state, this.memoFor(holds), elapsed);
  }

  private withTimers(state: number): number {
    const taken = this.alarms.in(state);
    return this.changed(state, (node) => {
      if (node.op !== "within" || node.units === 0) return undefined;
      const alike = cached(this.timers, node.units, () => []);
      if (alike.every((timer) => taken.includes(timer))) alike.push(this.clocks.addTimer(node.units));
      if (alike.length > MOST_ALIKE || this.timers.size > MOST_LENGTHS) throw new TooManyAlarms();
      const timer = alike.find((each) => !taken.includes(each))!;
      return cached(this.numbers, `until ${timer}`, () => this.nodes.push({ op: "until", timer }) - 1);
    });
  }

  /** Replaces the simple formulas that speak of the stretch from now on: all but those after a chop. */
  private changed(formula: number, change: (node: Node) => number | undefined): number {
    const node = this.nodes[formula];
    if (!("parts" in node)) return change(node) ?? formula;
    return this.joined(
      node.op,
      node.parts.map((part, at) => (node.op === "chop" && at > 0 ? part : this.changed(part, change))),
    );
  }

  private memoFor(holds: Atoms): Memo {
    const values = this.states.map((state) => isTrue(state, holds));
    const make = (): Memo => ({
      holding: new Set(this.states.filter((_, at) => values[at])),
      atOnce: new Map(),
      rests: new Map(),
    });
    return cached(this.memos, values.map(Number).join(""), make);
  }

  private holdsAtOnce(formula: number, memo: Memo): boolean {
    return cached(memo.atOnce, formula, () => {
      const node = this.nodes[formula];
      if (node.op === "constant") return formula === ALWAYS;
      if (node.op === "within" || node.op === "until") return true;
      if ("state" in node) return memo.holding.has(node.state);
      const holds = (part: number): boolean => this.holdsAtOnce(part, memo);
      return node.op === "not" ? !holds(node.parts[0]) : node.parts[node.op === "or" ? "some" : "every"](holds);
    });
  }

  private rest(formula: number, memo: Memo, elapsed: 0 | 1): number {
    return cached(memo.rests, formula * 2 + elapsed, () => {
      const node = this.nodes[formula];
      const rest = (part: number): number => this.rest(part, memo, elapsed);
      if (node.op === "constant" || node.op === "until") return formula;
      if (node.op === "within") return this.within(node.units - elapsed);
      if ("state" in node) return node.op === "interval" && memo.holding.has(node.state) ? formula : NEVER;
      if (node.op !== "chop") return this.joined(node.op, node.parts.map(rest));
      const [first, second] = node.parts;
      const later = this.joined("chop", [rest(first), second]);
      return this.holdsAtOnce(first, memo) ? this.joined("or", [later, rest(second)]) : later;
    });
  }

  private numbered(formula: Intervals): number {
    if (formula.op === "constant") return Number(formula.value);
    if (formula.op === "within") return this.within(this.clocks.units(formula.seconds) - Number(formula.isStrict));
    if ("parts" in formula)
      return this.joined(
        formula.op,
        formula.parts.map((part) => this.numbered(part)),
      );
    return cached(this.numbers, JSON.stringify(formula), () => {
      this.states.push(formula.state);
      return this.nodes.push(formula) - 1;
    });
  }

  private within(units: number): number {
    return units < 0 ? NEVER : cached(this.numbers, `${units}`, () => this.nodes.push({ op: "within", units }) - 1);
  }

  private joined(op: "not" | "and" | "or" | "chop", given: readonly number[]): number {
    const partsUnder = (formula: number): readonly number[] | undefined => {
      const node = this.nodes[formula];
      return node.op === op && "parts" in node ? node.parts : undefined;
    };
    let parts = given;
    if (op === "not") {
      if (parts[0] <= ALWAYS) return ALWAYS - parts[0];
      if (partsUnder(parts[0])) return partsUnder(parts[0])![0];
    } else if (op === "chop") {
      if (parts.includes(NEVER)) return NEVER;
      if (parts.every((part) => part === ALWAYS)) return ALWAYS;
    } else {
      const decisive = op === "or" ? ALWAYS : NEVER;
      if (parts.includes(decisive)) return decisive;
      parts = unique(parts.flatMap((part) => partsUnder(part) ?? (part <= ALWAYS ? [] : [part]))).sort((a, b) => a - b);
      if (parts.length < 2) return parts[0] ?? ALWAYS - decisive;
    }
    return cached(this.numbers, `${op} ${parts.join()}`, () => this.nodes.push({ op, parts }) - 1);
  }
}

interface Memo {
  readonly holding: ReadonlySet<Temporal>;
  readonly atOnce: Map<number, boolean>;
  readonly rests: Map<number, number>;
}

function isTrue(state: Temporal, holds: Atoms): boolean {
  if (state.op === "constant") return state.value;
  if (state.op === "atom") return holds(state.atom);
  if (state.op === "not") return !isTrue(state.operand, holds);
  return partsOf(state)[state.op === "or" ? "some" : "every"]((part) => isTrue(part, holds));
}

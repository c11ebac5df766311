import type { Sort } from "./sorts.js";

/** A colour for each slot of a transition; NaN while it is open. A variable of a product sort has a slot per part. */
export type Binding = Float64Array;

export interface Constant {
  readonly op: "constant";
  readonly value: number;
}

/** The colour `shift` places after the one in the slot, going round a sort of `size` colours. */
export interface Slot {
  readonly op: "slot";
  readonly slot: number;
  readonly shift: number;
  readonly size: number;
}

export interface Comparison {
  readonly op: "=" | "!=" | "<" | "<=";
  readonly left: Scalar;
  readonly right: Scalar;
}

/** Division rounds down, so a remainder has the sign of the divisor. */
export interface Calculation {
  readonly op: "+" | "-" | "*" | "div" | "mod";
  readonly first: Scalar;
  readonly second: Scalar;
}

/** A colour of a basic sort. Truth values are 0 and 1, and negations are pushed into the comparisons. */
export type Scalar =
  | Constant
  | Slot
  | Comparison
  | Calculation
  /** The operand, which has no value unless it is one of `size` colours. */
  | { readonly op: "within"; readonly operand: Scalar; readonly size: number }
  /** The tokens of a bag, or only those of the colour in `only`. */
  | { readonly op: "count"; readonly bag: Bag; readonly only?: Bag }
  | { readonly op: "and" | "or"; readonly operands: readonly Scalar[] }
  /** The part of a partition that holds the operand. */
  | { readonly op: "lookup"; readonly operand: Scalar; readonly table: readonly number[] };

/** A multiset of colours. */
export type Bag =
  | { readonly op: "one"; readonly parts: readonly Scalar[]; readonly sort: Sort }
  | { readonly op: "all"; readonly sort: Sort; readonly size: number }
  | { readonly op: "times"; readonly count: number; readonly operand: Bag }
  | { readonly op: "scaled"; readonly factor: Scalar; readonly operand: Bag }
  | { readonly op: "add"; readonly operands: readonly Bag[] }
  /** No count falls below zero. */
  | { readonly op: "subtract"; readonly left: Bag; readonly right: Bag }
  /** Every pair of a left and a right token. `size` is that of the right sort. */
  | { readonly op: "pairs"; readonly left: Bag; readonly right: Bag; readonly size: number };

export const EMPTY: Bag = { op: "add", operands: [] };

export function constant(value: number): Constant {
  return { op: "constant", value };
}

export function calculated(op: Calculation["op"], first: Scalar, second: Scalar): Scalar {
  const value = first.op === "constant" && second.op === "constant" ? resultOf(op, first.value, second.value) : NaN;
  return Number.isNaN(value) ? { op, first, second } : constant(value);
}

function resultOf(op: Calculation["op"], first: number, second: number): number {
  let result: number;
  if (op === "div" || op === "mod") {
    const rest = first % second;
    const roundsDown = rest !== 0 && rest < 0 !== second < 0;
    result = op === "mod" ? rest + (roundsDown ? second : 0) : (first - rest) / second - Number(roundsDown);
  } else result = op === "+" ? first + second : op === "-" ? first - second : first * second;
  // Adding zero turns -0 into 0.
  return Number.isSafeInteger(result) ? result + 0 : NaN;
}

export function negated(term: Scalar): Scalar {
  switch (term.op) {
    case "=":
    case "!=":
      return { ...term, op: term.op === "=" ? "!=" : "=" };
    case "<":
    case "<=":
      return { op: term.op === "<" ? "<=" : "<", left: term.right, right: term.left };
    case "and":
    case "or":
      return { op: term.op === "and" ? "or" : "and", operands: term.operands.map(negated) };
    default:
      return { op: "=", left: term, right: constant(0) };
  }
}

/** The term's value, or NaN if that hangs on a slot that is open or on a calculation that has no result. */
export function valueOf(term: Scalar, binding: Binding): number {
  switch (term.op) {
    case "constant":
      return term.value;
    case "slot":
      return term.shift === 0 ? binding[term.slot] : (binding[term.slot] + term.shift) % term.size;
    case "lookup":
      return term.table[valueOf(term.operand, binding)] ?? NaN;
    case "+":
    case "-":
    case "*":
    case "div":
    case "mod":
      return resultOf(term.op, valueOf(term.first, binding), valueOf(term.second, binding));
    case "within": {
      const value = valueOf(term.operand, binding);
      return value >= 0 && value < term.size ? value : NaN;
    }
    case "count":
      return countOf(term.bag, term.only, binding);
    case "and":
    case "or": {
      const decisive = term.op === "or" ? 1 : 0;
      let result = 1 - decisive;
      for (const operand of term.operands) {
        const value = valueOf(operand, binding);
        if (value === decisive) return decisive;
        if (Number.isNaN(value)) result = NaN;
      }
      return result;
    }
    default: {
      const excess = valueOf(term.left, binding) - valueOf(term.right, binding);
      if (Number.isNaN(excess)) return NaN;
      const { op } = term;
      return Number(op === "=" ? excess === 0 : op === "!=" ? excess !== 0 : op === "<" ? excess < 0 : excess <= 0);
    }
  }
}

function countOf(bag: Bag, only: Bag | undefined, binding: Binding): number {
  let wanted: number | undefined;
  if (only) visitTokens(only, binding, 1, (colour) => (wanted = colour));
  let sum = Number.isNaN(wanted) ? NaN : 0;
  visitTokens(bag, binding, 1, (colour, count) => {
    if (Number.isNaN(colour)) sum = NaN;
    else if (!only || colour === wanted) sum += count;
  });
  return Number.isSafeInteger(sum) ? sum : NaN;
}

/** What the slot must hold for the term to be `value`. */
export function solved({ shift, size }: Slot, value: number): number {
  return value >= shift ? value - shift : value - shift + size;
}

export type TokenVisitor = (colour: number, count: number) => void;

/**
 * Visits the tokens of a bag. A colour may come several times, but never with a count of 0.
 * The colour NaN comes if a colour or a count has no value, or a count is negative.
 */
export function visitTokens(bag: Bag, binding: Binding, times: number, visit: TokenVisitor): void {
  switch (bag.op) {
    case "one": {
      const { parts, sort } = bag;
      let colour = 0;
      for (let index = 0; index < parts.length; index++) {
        colour = colour * sort[index].size + valueOf(parts[index], binding);
      }
      return visit(colour, times);
    }
    case "all":
      for (let colour = 0; colour < bag.size; colour++) visit(colour, times);
      return;
    case "times":
      if (bag.count > 0) visitTokens(bag.operand, binding, times * bag.count, visit);
      return;
    case "scaled": {
      const count = valueOf(bag.factor, binding);
      if (count > 0) visitTokens(bag.operand, binding, times * count, visit);
      else if (count !== 0) visit(NaN, times);
      return;
    }
    case "add":
      for (const operand of bag.operands) visitTokens(operand, binding, times, visit);
      return;
    case "subtract": {
      const counts = new Map<number, number>();
      visitTokens(bag.left, binding, 1, (colour, count) => counts.set(colour, (counts.get(colour) ?? 0) + count));
      visitTokens(bag.right, binding, 1, (colour, count) => counts.set(colour, (counts.get(colour) ?? 0) - count));
      if (counts.has(NaN)) return visit(NaN, times);
      for (const [colour, count] of counts) if (count > 0) visit(colour, count * times);
      return;
    }
    case "pairs":
      return visitTokens(bag.left, binding, times, (high, count) =>
        visitTokens(bag.right, binding, count, (low, product) => visit(high * bag.size + low, product)),
      );
  }
}

/** How many steps `visitTokens` takes at most. */
export function breadthOf(bag: Bag): number {
  switch (bag.op) {
    case "one":
      return 1;
    case "all":
      return bag.size;
    case "times":
    case "scaled":
      return breadthOf(bag.operand);
    case "add":
      return bag.operands.reduce((sum, operand) => sum + breadthOf(operand), 1);
    case "subtract":
      return breadthOf(bag.left) + breadthOf(bag.right);
    case "pairs":
      return breadthOf(bag.left) * breadthOf(bag.right);
  }
}

/** Some tokens that the bag holds under every binding, each by its parts. */
export function sureTokens(bag: Bag): (readonly Scalar[])[] {
  switch (bag.op) {
    case "one":
      return [bag.parts];
    case "all":
      return [bag.sort.map(() => constant(0))];
    case "times":
      return bag.count > 0 ? sureTokens(bag.operand) : [];
    case "add":
      return bag.operands.flatMap(sureTokens);
    case "scaled":
    case "subtract":
      return [];
    case "pairs": {
      const [[left], [right]] = [sureTokens(bag.left), sureTokens(bag.right)];
      return left && right ? [[...left, ...right]] : [];
    }
  }
}

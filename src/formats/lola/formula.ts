import { Budget } from "../../core/budget.js";
import { grouped } from "../../core/wording.js";
import type { Formula } from "../../logic/formula.js";
import type { Net } from "../../net/net.js";
import { parseCount } from "../count.js";
import { DrawnNames } from "../drawn-names.js";
import { Scanner, WORD } from "./scanner.js";
import { Sum } from "./sums.js";

export const MAX_FORMULA_DEPTH = 1000;
/** `<->` and `XOR` use each operand twice, so a short text can stand for a huge formula. */
const MAX_FORMULA_SIZE = 5_000_000;

/** How tightly operators bind, as in LoLA. */
const LEVEL = { until: 1, shortcut: 2, iff: 3, implies: 4, or: 5, and: 6, prefix: 7, relation: 8, sum: 9, product: 10 };

const INFIX_LEVELS = new Map(
  Object.entries({
    "U UNTIL R RELEASE": LEVEL.until,
    "<-> <=> IFF": LEVEL.iff,
    "-> => IMPLIES": LEVEL.implies,
    "OR || | XOR": LEVEL.or,
    "AND && &": LEVEL.and,
    "= == != <> # < <= > >=": LEVEL.relation,
    "+ -": LEVEL.sum,
    "*": LEVEL.product,
  }).flatMap(([spellings, level]) => spellings.split(" ").map((spelling) => [spelling, level] as const)),
);

/** Each prefix operator as a row of path operators, with `!` for negation. */
const PREFIXES = new Map(
  Object.entries({
    NOT: "!",
    ALLPATH: "A",
    EXPATH: "E",
    ALWAYS: "G",
    EVENTUALLY: "F",
    NEXTSTATE: "X",
    NEXTSTEP: "X",
  }),
);
const SHORTCUTS = new Map(Object.entries({ REACHABLE: "EF", INVARIANT: "AG", IMPOSSIBLE: "AG!" }));

const INFIX = /<->|<=>|->|=>|[<>=!]=|<>|&&|\|\||[-+*<>=#&|]|[a-z]+(?![\w.])/iy;
const PLAIN_WORD = /[^,;:(){}[\]\s<>=!&|+*"'-]+/y;
const AFTER_NAME = /[,;:(){}[\]\s<>=!&|+*-]/;
/** The count keeps the matcher's stack small. */
const QUOTED = /"(?:[^"\\]|\\.){0,100000}"|'[^']*'/y;
const OPERANDS_PER_CHECK = 256;

/** Parses a formula or a `.task` file in LoLA's syntax. Errors point into `text`, and name `file` if it is given. */
export function parseFormula(text: string, net: Net, file?: string, budget = new Budget()): Formula {
  return new FormulaParser(new Scanner(text, file), net, budget).parse();
}

/** A parenthesis may open a sum or a statement, so one precedence parser reads both. */
type Parsed = Formula | Sum;

class FormulaParser {
  private readonly places: DrawnNames;
  private transitions: DrawnNames | undefined;
  private readonly extents = new Map<Formula, { depth: number; size: number }>();
  private depth = 0;
  private operands = 0;
  private initial: Formula | undefined;

  constructor(
    private readonly scanner: Scanner,
    private readonly net: Net,
    private readonly budget: Budget,
  ) {
    this.places = new DrawnNames("place", net);
  }

  parse(): Formula {
    const { scanner } = this;
    if (scanner.peek(/ANALYSE\s|MAX\s*\(/y)) {
      throw scanner.error(`LoLA's ${scanner.peek(/\w+/y)} tasks are not supported; only true-or-false formulas are.`);
    }
    if (!this.places.has(scanner.peek(WORD))) scanner.take(/FORMULA(?![\w.])/iy);
    const formula = this.statement(0);
    scanner.take(/;/y);
    if (scanner.peek(/:/y)) throw scanner.error("Several formulas joined by a colon are not supported; give one.");
    if (!scanner.atEnd) throw scanner.expected("an operator or the end of the formula");
    return formula;
  }

  private statement(level: number): Formula {
    const { offset } = this.scanner;
    return this.asStatement(this.expression(level), offset);
  }

  private asStatement(parsed: Parsed, offset: number): Formula {
    if (!(parsed instanceof Sum)) return parsed;
    const { scanner } = this;
    const written = scanner.text.slice(offset, Math.min(scanner.offset, offset + 60)).trim();
    throw scanner.error(`"${written}" is a number, not a statement. Compare it, as in "${written} > 0".`, offset);
  }

  private asSum(parsed: Parsed, offset: number): Sum {
    if (parsed instanceof Sum) return parsed;
    throw this.scanner.error("This is a statement, but a number of tokens is needed here.", offset);
  }

  /** Reads an operand and every operator after it that binds tighter than `level`. */
  private expression(level: number): Parsed {
    const { scanner } = this;
    const start = scanner.offset;
    if (++this.operands % OPERANDS_PER_CHECK === 0) this.budget.check();
    if (++this.depth > MAX_FORMULA_DEPTH) throw this.tooDeep();
    let left = level >= LEVEL.relation ? this.number() : this.operand();
    for (;;) {
      const operator = scanner.peek(INFIX).toUpperCase();
      const binds = INFIX_LEVELS.get(operator) ?? 0;
      if (binds <= level) break;
      scanner.advance(operator.length);
      if (binds >= LEVEL.relation) left = this.arithmetic(this.asSum(left, start), operator, binds, start);
      else {
        const first = this.asStatement(left, start);
        left = this.connect(first, operator, this.statement(binds === LEVEL.until ? 0 : binds));
      }
    }
    this.depth--;
    return left;
  }

  private arithmetic(left: Sum, operator: string, level: number, start: number): Parsed {
    const { scanner } = this;
    const { offset } = scanner;
    const right = this.asSum(this.expression(level), offset);
    let sum: Sum;
    if (operator !== "*") sum = left.add(right, operator === "+" ? 1 : -1);
    else if (left.factors.size === 0) sum = new Sum().add(right, left.constant);
    else if (right.factors.size === 0) sum = new Sum().add(left, right.constant);
    else throw scanner.error("Tokens can only be multiplied by a number.", start);
    if (level === LEVEL.relation && sum.factors.size === 0) {
      const id = /^\d+/.exec(scanner.text.slice(start, offset))?.[0] ?? "";
      const hint = `This compares two numbers. For the place ${id}, write "${id}" in quotes.`;
      if (this.places.has(id)) throw scanner.error(hint, start, id);
    }
    const result = level === LEVEL.relation ? sum.compared(operator) : sum;
    if (!sum.exact) throw scanner.error("A number in this term is too large to be exact.", start);
    return result;
  }

  private connect(left: Formula, operator: string, right: Formula): Formula {
    const level = INFIX_LEVELS.get(operator);
    const not = (operand: Formula): Formula => this.prefixed("!", operand);
    const both = (op: "and" | "or", ...operands: Formula[]): Formula => this.measured({ op, operands }, operands);
    if (level === LEVEL.until) return this.measured({ op: operator[0] as "U" | "R", left, right }, [left, right]);
    if (level === LEVEL.implies) return both("or", not(left), right);
    if (level === LEVEL.iff) return both("or", both("and", left, right), both("and", not(left), not(right)));
    if (operator === "XOR") return both("or", both("and", left, not(right)), both("and", not(left), right));
    const op = level === LEVEL.and ? "and" : "or";
    if (left.op !== op || left === this.initial) return both(op, left, right);
    // A chain grows in place, which keeps it flat and its cost linear.
    (left.operands as Formula[]).push(right);
    return this.measured(left, [right]);
  }

  private prefixed(operators: string, operand: Formula): Formula {
    return [...operators].reduceRight((inner, letter) => {
      const op = letter === "!" ? "not" : (letter as "A" | "E" | "X" | "F" | "G");
      return this.measured({ op, operand: inner }, [inner]);
    }, operand);
  }

  /** Adds the parts to the formula's depth and size, and refuses it if it passes a limit. */
  private measured(formula: Formula, parts: readonly Formula[]): Formula {
    const extent = this.extents.get(formula) ?? { depth: 1, size: 1 };
    for (const part of parts) {
      const { depth, size } = this.extents.get(part) ?? { depth: 1, size: 1 };
      extent.depth = Math.max(extent.depth, depth + 1);
      extent.size += size;
    }
    if (extent.depth > MAX_FORMULA_DEPTH) throw this.tooDeep();
    if (extent.size > MAX_FORMULA_SIZE) {
      throw this.scanner.error(`Written out, the formula has more than ${grouped(MAX_FORMULA_SIZE)} parts.`);
    }
    this.extents.set(formula, extent);
    return formula;
  }

  private tooDeep(): Error {
    return this.scanner.error(`The formula is nested more than ${grouped(MAX_FORMULA_DEPTH)} deep.`);
  }

  /** A keyword with what belongs to it, or else a number. A place may be spelt like a keyword: what follows decides. */
  private operand(): Parsed {
    const { scanner } = this;
    const start = scanner.offset;
    const known = this.knownName(this.places);
    const word = scanner.peek(PLAIN_WORD) || scanner.peek(/!/y);
    if (known.length > word.length) return this.number();
    const keyword = word === "!" ? "NOT" : word.toUpperCase();
    const operators = SHORTCUTS.get(keyword) ?? PREFIXES.get(keyword) ?? /^[AEFGX]+$/.exec(keyword)?.[0];
    scanner.advance(word.length);
    const next = scanner.peek(INFIX);
    const counted = (INFIX_LEVELS.get(next) ?? 0) >= LEVEL.relation && (next !== "-" || known !== "");
    if (!counted) {
      if (operators && !(known && (scanner.atEnd || scanner.peek(/\)/y)))) {
        return this.prefixed(operators, this.statement(SHORTCUTS.has(keyword) ? LEVEL.shortcut : LEVEL.prefix));
      }
      if (keyword === "TRUE" || keyword === "FALSE") return { op: "constant", value: keyword === "TRUE" };
      if (keyword === "DEADLOCK") return { op: "deadlock" };
      if (keyword === "FIREABLE") return this.fireable();
      if (keyword === "INITIAL") return (this.initial ??= this.initialMarking());
    }
    scanner.offset = start;
    return this.number();
  }

  private initialMarking(): Formula {
    const operands = this.net.places.map(({ tokens }, place) => {
      const excess = new Sum(-tokens);
      excess.factors.set(place, 1);
      return excess.compared(tokens > 0 ? "=" : "<=");
    });
    return this.measured({ op: "and", operands }, operands);
  }

  private fireable(): Formula {
    const { scanner } = this;
    const names = (this.transitions ??= new DrawnNames("transition", this.net));
    const lists: (readonly number[])[] = [];
    if (!scanner.take(/\(/y)) throw scanner.expected('"(" after FIREABLE');
    do lists.push(this.node(names, "a transition"));
    while (scanner.take(/,/y));
    if (!scanner.take(/\)/y)) throw scanner.expected('")"');
    const transitions = lists.flat();
    return transitions.length > 0 ? { op: "fireable", transitions } : { op: "constant", value: false };
  }

  /** A constant, a place, a signed number, or anything in brackets. */
  private number(): Parsed {
    const { scanner } = this;
    const { offset } = scanner;
    const known = this.knownName(this.places);
    const word = scanner.peek(PLAIN_WORD);
    if (/^\d+$/.test(word) && known.length <= word.length) {
      const count = parseCount(scanner.take(PLAIN_WORD));
      if (typeof count === "string") throw scanner.error(`The number ${count}`, offset);
      return new Sum(count);
    }
    if (known === "") {
      const bracket = scanner.take(/[([]/y);
      if (bracket) {
        const inner = this.expression(0);
        if (!scanner.take(bracket === "(" ? /\)/y : /]/y)) throw scanner.expected(bracket === "(" ? '")"' : '"]"');
        return inner;
      }
      if (scanner.take(/-/y)) return new Sum().add(this.asSum(this.expression(LEVEL.product), offset), -1);
      if (word === "oo") throw scanner.error('LoLA\'s "oo" is not supported; the property "bounded" asks for it.');
    }
    const sum = new Sum();
    for (const place of this.node(this.places, "a place, a number or a statement")) sum.factors.set(place, 1);
    return sum;
  }

  private node(names: DrawnNames, what: string): readonly number[] {
    const { scanner } = this;
    const { offset } = scanner;
    const known = this.knownName(names);
    const inQuotes = known ? "" : scanner.peek(QUOTED);
    const written = known || inQuotes || scanner.peek(/[^,;:(){}\s<>=!&|+*"']+/y);
    if (!written) throw scanner.expected(what);
    scanner.advance(written.length);
    const name = inQuotes ? inQuotes.slice(1, -1).replace(/\\(["\\])/g, "$1") : written;
    const found = names.find(name);
    if (typeof found === "string") throw scanner.error(found, offset, name);
    return found;
  }

  /** The longest id or name of the net that stands here, since one may hold signs, as `p-1` does. */
  private knownName(names: DrawnNames): string {
    const { text, offset } = this.scanner;
    const ahead = text.slice(offset, offset + names.longest + 1);
    for (let end = /^[^,;:(){}\s]*/.exec(ahead)![0].length; end > 0; end--) {
      if ((end === ahead.length || AFTER_NAME.test(ahead[end])) && names.has(ahead.slice(0, end))) {
        return ahead.slice(0, end);
      }
    }
    return "";
  }
}

import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import type { Location, Origin } from "../../core/origin.js";
import {
  BINARY_PRECEDENCE,
  groupsRightwards,
  operandsOf,
  UNARY_PRECEDENCE,
  type BinaryOperator,
  type Expression,
  type Name,
  type Type,
  type UnaryOperator,
} from "../../process/expression.js";
import type { Contract, Parameter, Process, Service } from "../../process/program.js";
import type { Activity, Block } from "../../process/tree.js";
import { decoded } from "../text.js";

/** The most levels of blocks and brackets, and of operators in an expression. */
const DEEPEST_NESTING = 250;

/** Words that cannot be names. The other keywords can, since their place tells what they are. */
const RESERVED = new Set(
  "if else while foreach guard parallel choose pick return and or not in implies iff true false null forall exists".split(
    " ",
  ),
);
const SECONDS = new Map([
  ["second", 1],
  ["minute", 60],
  ["hour", 3600],
  ["day", 86_400],
  ["week", 604_800],
]);
const SPELLINGS: Partial<Record<string, string>> = { "&&": "and", "||": "or", "!": "not", "not in": "in" };

interface Trait {
  readonly kind: "trusted" | "deterministic" | "requires" | "ensures";
  readonly fact?: Expression;
}
interface Prefix extends Location {
  readonly operator: string;
}
interface Operand {
  readonly prefixes: readonly Prefix[];
  readonly value: Expression;
}

/** Makes the nodes of the syntax tree for the grammar's actions. Offsets are into the text. */
export class SyntaxBuilder {
  private readonly lineStarts = [0];
  private line = 0;
  private depth = 0;
  private statements = 0;
  private readonly heights = new Map<Expression, number>();

  constructor(
    private readonly text: string,
    private readonly budget?: Budget,
  ) {
    for (const { index, 0: ending } of text.matchAll(/\r\n?|\n/g)) this.lineStarts.push(index + ending.length);
  }

  at(offset: number): Required<Location> {
    const { lineStarts } = this;
    while (lineStarts[this.line] > offset) this.line--;
    while (this.line + 1 < lineStarts.length && lineStarts[this.line + 1] <= offset) this.line++;
    return { line: this.line + 1, column: offset - lineStarts[this.line] + 1 };
  }

  /** A statement is known by its position, and named by its first line. */
  origin({ start, end }: { start: number; end: number }): Origin {
    if (++this.statements % 1024 === 0) this.budget?.check();
    const { line, column } = this.at(start);
    const text = this.text.slice(start, Math.min(end, this.lineStarts[line] ?? end));
    const name = text.includes("//") ? /^(?:"(?:[^"\\]|\\.)*"|`[^`]*`|[^/]|\/(?!\/))*/.exec(text)![0] : text;
    return { id: `${line}:${column}`, name: name.trimEnd(), line, column };
  }

  enter(offset: number): void {
    if (++this.depth > DEEPEST_NESTING) throw tooDeep(this.at(offset));
  }

  leave(): void {
    this.depth--;
  }

  isReserved(word: string): boolean {
    return RESERVED.has(word);
  }

  isUnit(word: string): boolean {
    return secondsIn(word) !== undefined;
  }

  name(name: string, offset: number): Name {
    const { line, column } = this.at(offset);
    return { name, line, column };
  }

  service(name: Name, parameters: Parameter[] | null, returns: Type | null, traits: Trait[]): [string, Service] {
    const has = (kind: Trait["kind"]): boolean => traits.some((trait) => trait.kind === kind);
    const declared = {
      parameters: parameters ?? undefined,
      trusted: has("trusted"),
      deterministic: has("deterministic"),
    };
    return ["services", { ...name, ...declared, ...contract(returns, traits) }];
  }

  process(
    name: Name,
    parameters: Name[] | null,
    returns: Type | null,
    traits: Trait[],
    body: Block,
  ): [string, Process] {
    const origin = { id: name.name, line: name.line, column: name.column };
    return ["processes", { name: name.name, origin, parameters: parameters ?? [], ...contract(returns, traits), body }];
  }

  assignment(targets: Name[], value: Expression, origin: Origin): Activity {
    if (value.kind === "call") return { kind: "invoke", origin, service: value.name, args: value.args, targets };
    if (targets.length === 1 || (value.kind === "tuple" && value.items.length === targets.length)) {
      return { kind: "assign", origin, targets, value };
    }
    const message = `Only a call, or ${targets.length} values in brackets, can set ${targets.length} variables.`;
    throw new InputError(message, { line: origin.line, column: origin.column });
  }

  time(from: number, fromUnit: string | null, to: [number, string | null] | null, offset: number): object {
    const unit = to === null ? fromUnit : to[1];
    if (unit === null) {
      throw new InputError("A time needs a unit: seconds, minutes, hours, days or weeks.", this.at(offset));
    }
    const least = from * secondsIn(fromUnit ?? unit)!;
    const most = to === null ? least : to[0] * secondsIn(unit)!;
    if (least > most) throw new InputError("This range of times ends before it starts.", this.at(offset));
    return { least, most };
  }

  refuseNegativeTime(offset: number): never {
    throw new InputError("A time cannot be negative.", this.at(offset));
  }

  amount(digits: string, offset: number): number {
    if (Number(digits) <= Number.MAX_SAFE_INTEGER) return Number(digits);
    throw new InputError(`A number can be at most ${Number.MAX_SAFE_INTEGER}.`, this.at(offset));
  }

  number(value: number, unit: string | null, offset: number): Expression {
    if (unit === null) return { kind: "literal", value, ...this.at(offset) };
    return { kind: "duration", seconds: value * secondsIn(unit)!, ...this.at(offset) };
  }

  /** The text of a string or of a name in backquotes. */
  verbatim(text: string, offset: number): string {
    return decoded(text, () => this.at(offset));
  }

  string(text: string, offset: number): string {
    this.verbatim(text, offset);
    try {
      return JSON.parse(text) as string;
    } catch {
      throw new InputError(
        "This string is not closed, or has a tab or a backslash that JSON forbids.",
        this.at(offset),
      );
    }
  }

  reference(name: string, args: Expression[] | null, offset: number): Expression {
    const { line, column } = this.at(offset);
    return args === null
      ? { kind: "variable", name, line, column }
      : this.tall({ kind: "call", name, args, line, column });
  }

  bracketed(operand: Expression, offset: number): Expression {
    if (operand.kind === "instant") return this.node({ kind: "interval", operand: operand.operand }, offset);
    return this.node({ kind: "instant", operand }, offset);
  }

  node(expression: Expression, offset: number): Expression {
    return this.tall({ ...expression, ...this.at(offset) });
  }

  operand(prefixes: Prefix[], primary: Expression, fields: Name[]): Operand {
    let value = primary;
    for (const { name } of fields) value = this.tall({ kind: "field", operand: value, name, ...locationOf(primary) });
    return { prefixes, value };
  }

  /** Orders a flat list of operands and operators by precedence, as in Dijkstra's shunting yard. */
  expression(first: Operand, rest: [string, Operand][]): Expression {
    if (rest.length === 0 && first.prefixes.length === 0) return first.value;
    const pending: { precedence: number; complete: (last: Expression) => Expression }[] = [];
    let last = first.value;
    const reduce = (precedence: number): void => {
      while (pending.length > 0 && pending.at(-1)!.precedence >= precedence) last = pending.pop()!.complete(last);
    };
    const open = ({ prefixes, value }: Operand): void => {
      for (const prefix of prefixes) {
        const operator = (SPELLINGS[prefix.operator] ?? prefix.operator) as UnaryOperator;
        const complete = (operand: Expression): Expression => this.unary(operator, operand, prefix);
        pending.push({ precedence: UNARY_PRECEDENCE[operator], complete });
      }
      last = value;
    };
    open(first);
    for (const [spelling, operand] of rest) {
      const operator = (SPELLINGS[spelling] ?? spelling) as BinaryOperator;
      const precedence = BINARY_PRECEDENCE[operator];
      reduce(precedence + Number(groupsRightwards(operator)));
      const left = last;
      const complete = (right: Expression): Expression => {
        const binary = this.tall({ kind: "binary", operator, left, right, ...locationOf(left) });
        return spelling === "not in" ? this.unary("not", binary, left) : binary;
      };
      pending.push({ precedence, complete });
      open(operand);
    }
    reduce(0);
    return last;
  }

  private unary(operator: UnaryOperator, operand: Expression, at: Location): Expression {
    if (operator === "-" && operand.kind === "literal" && typeof operand.value === "number") {
      return { kind: "literal", value: 0 - operand.value, ...locationOf(at) };
    }
    return this.tall({ kind: "unary", operator, operand, ...locationOf(at) });
  }

  /** Notes the height of an expression that has operands, and refuses it if it is too great. */
  private tall(expression: Expression): Expression {
    let height = 1;
    for (const operand of operandsOf(expression)) height = Math.max(height, (this.heights.get(operand) ?? 0) + 1);
    if (height > DEEPEST_NESTING) throw tooDeep(expression);
    this.heights.set(expression, height);
    return expression;
  }
}

function contract(returns: Type | null, traits: readonly Trait[]): Contract {
  const facts = (wanted: Trait["kind"]): Expression[] =>
    traits.flatMap(({ kind, fact }) => (kind === wanted ? [fact!] : []));
  return { returns: returns ?? undefined, requires: facts("requires"), ensures: facts("ensures") };
}

function secondsIn(unit: string): number | undefined {
  return SECONDS.get(unit.replace(/s$/, ""));
}

function locationOf({ line, column }: Location): Location {
  return { line, column };
}

function tooDeep(at: Location): InputError {
  return new InputError(`This is nested more than ${DEEPEST_NESTING} levels deep.`, locationOf(at));
}

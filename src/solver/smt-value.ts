import { Rational } from "./smt-rational.js";
import { BeyondTheory } from "./smt-reply.js";
import { isNumeric, type Literal, type SmtTerm, type Sort, type Unknown } from "./smt-term.js";

/** The value number `index` of an opaque sort. */
export class Individual {
  constructor(
    readonly type: string,
    readonly index: number,
  ) {}

  toString(): string {
    return `${this.type}#${this.index + 1}`;
  }

  toJSON(): string {
    return this.toString();
  }
}

/** A set, which may be infinite: `World.domain` gives the items that are worth asking for. */
export type SetValue = (item: SmtValue) => boolean;
export type SmtValue = Literal | Individual | SetValue;

/** Gives the unknowns their meaning. */
export interface World {
  unknown(term: Unknown, args: readonly SmtValue[]): SmtValue;
  /** The values over which a quantifier ranges, and by which sets are compared. */
  domain?(sort: Sort): readonly SmtValue[];
  /** The result of a division by zero, which SMT-LIB leaves open. */
  byZero?(operator: string, args: readonly SmtValue[]): SmtValue;
}

const LONGEST_TEXT = 100_000;

const ON_NUMBERS = new Map<string, (left: Rational, right: Rational) => SmtValue>([
  ["+", (left, right) => left.plus(right)],
  ["-", (left, right) => left.minus(right)],
  ["*", (left, right) => left.times(right)],
  ["/", (left, right) => left.over(right)],
  ["div", quotient],
  ["mod", (left, right) => left.minus(right.times(quotient(left, right)))],
  ["<", (left, right) => left.minus(right).sign < 0],
  ["<=", (left, right) => left.minus(right).sign <= 0],
  [">", (left, right) => left.minus(right).sign > 0],
  [">=", (left, right) => left.minus(right).sign >= 0],
]);

/** Computes a term exactly, without the solver. Throws `BeyondTheory` if the world cannot tell. */
export function evaluate(term: SmtTerm, world: World, locals: ReadonlyMap<string, SmtValue> = new Map()): SmtValue {
  const known = new Map<SmtTerm, SmtValue>();
  const valueOf = (part: SmtTerm): SmtValue => {
    if (!known.has(part)) known.set(part, compute(part));
    return known.get(part)!;
  };
  const compute = (part: SmtTerm): SmtValue => {
    const { args } = part;
    if (part.kind === "literal") return part.value;
    if (part.kind === "unknown") return locals.get(part.symbol) ?? world.unknown(part, args.map(valueOf));
    if (part.kind === "binder") {
      const holds = (depth: number, outer: ReadonlyMap<string, SmtValue>): boolean => {
        const bound = part.bound[depth];
        if (bound === undefined) return evaluate(args[0], world, outer) as boolean;
        const test = (item: SmtValue): boolean => holds(depth + 1, new Map(outer).set(bound.text, item));
        const items = domainOf(bound.sort, world);
        return part.operator === "forall" ? items.every(test) : items.some(test);
      };
      if (part.operator !== "lambda") return holds(0, locals);
      return (item) => holds(1, new Map(locals).set(part.bound[0].text, item));
    }
    if (part.operator === "and") return args.every(valueOf);
    if (part.operator === "or") return args.some(valueOf);
    if (part.operator === "ite") return valueOf(args[valueOf(args[0]) ? 1 : 2]);
    return operate(part.operator, args.map(valueOf), args[0].sort, world);
  };
  return valueOf(term);
}

/** The value that a sort has where nothing constrains it. */
export function defaultValue(sort: Sort): SmtValue {
  if (sort.kind === "opaque") return new Individual(sort.name, 0);
  if (sort.kind === "set") return () => false;
  return isNumeric(sort) ? new Rational(0n) : sort.kind === "String" ? "" : false;
}

function operate(operator: string, values: readonly SmtValue[], sort: Sort, world: World): SmtValue {
  const [left, right] = values;
  const sets = values as readonly SetValue[];
  const same = (one: SmtValue, other: SmtValue, of = sort): boolean => {
    if (of.kind !== "set") return String(one) === String(other);
    return domainOf(of.element, world).every((item) => (one as SetValue)(item) === (other as SetValue)(item));
  };
  switch (operator) {
    case "not":
      return !left;
    case "=>":
      return !left || right;
    case "xor":
      return left !== right;
    case "=":
      return values.every((value) => same(left, value));
    case "distinct":
      return values.every((value, index) => values.slice(0, index).every((other) => !same(value, other)));
    case "to_real":
      return left;
    case "to_int":
      return (left as Rational).floor();
    case "is_int":
      return (left as Rational).isWhole;
    case "abs":
      return (left as Rational).abs();
    case "str.++":
      if (values.some((text) => (text as string).length > LONGEST_TEXT)) throw new BeyondTheory("a very long text");
      return values.join("");
    case "str.<":
      return left < right;
    case "str.<=":
      return left <= right;
    case "select":
      return sets[0](right);
    case "store":
      return (item) =>
        same(item, right, (sort as Sort & { kind: "set" }).element) ? values[2] === true : sets[0](item);
    case "union":
      return (item) => sets.some((set) => set(item));
    case "intersection":
      return (item) => sets.every((set) => set(item));
    case "setminus":
      return (item) => sets[0](item) && !sets[1](item);
    case "subset":
      return same(left, (item) => sets[0](item) && sets[1](item));
  }
  if (operator.startsWith("(as const")) return () => left === true;
  const combine = ON_NUMBERS.get(operator);
  if (combine === undefined) throw new BeyondTheory(`"${operator}"`);
  if (operator === "-" && values.length === 1) return (left as Rational).negated();
  if (["/", "div", "mod"].includes(operator) && (right as Rational).sign === 0) {
    if (world.byZero === undefined) throw new BeyondTheory("a division by zero");
    return world.byZero(operator, values);
  }
  return values.reduce((total, value) => combine(total as Rational, value as Rational));
}

/** SMT-LIB's division, whose remainder is never negative. */
function quotient(left: Rational, right: Rational): Rational {
  const size = left.over(right.abs()).floor();
  return right.sign < 0 ? size.negated() : size;
}

function domainOf(sort: Sort, world: World): readonly SmtValue[] {
  if (sort.kind === "Bool") return [false, true];
  if (world.domain === undefined) throw new BeyondTheory("a quantifier");
  return world.domain(sort);
}

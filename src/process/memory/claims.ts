import { cached, unique } from "../../core/arrays.js";
import { freeVariables, showExpression, type Expression } from "../expression.js";

/** Assignments to try for one pair of claims. Past this they count as compatible. */
const MOST_CASES = 5000;

const OUTCOMES = new Map<string, readonly number[]>([
  ["<", [-1]],
  ["<=", [-1, 0]],
  ["==", [0]],
  ["!=", [-1, 1]],
  [">=", [0, 1]],
  [">", [1]],
]);

type Point = number | string;
type Test = (values: ReadonlyMap<string, Point>) => boolean;

/**
 * A condition as comparisons of subjects with constants. A subject is whatever else is compared: a variable, a sum,
 * the difference of two terms, or a truth value. Taking subjects as independent only ever allows more.
 */
export class Claim {
  readonly text: string;
  readonly variables: readonly string[];
  /** Per subject, the constants that it is compared with. */
  readonly subjects = new Map<string, Point[]>();
  private readonly test: Test;

  constructor(condition: Expression) {
    this.text = showExpression(condition);
    this.variables = unique(freeVariables(condition).map(({ name }) => name));
    this.test = this.compiled(condition);
  }

  /** Whether no values satisfy both. */
  contradicts(other: Claim): boolean {
    const subjects = unique([...this.subjects.keys(), ...other.subjects.keys()]);
    const cases = subjects.map((subject) =>
      samples([this, other].flatMap((claim) => claim.subjects.get(subject) ?? [])),
    );
    const count = cases.reduce((product, { length }) => product * length, 1);
    const values = new Map<string, Point>();
    for (let index = 0; index < count && count <= MOST_CASES; index++) {
      cases.reduce((rest, points, at) => {
        values.set(subjects[at], points[rest % points.length]);
        return Math.floor(rest / points.length);
      }, index);
      if (this.test(values) && other.test(values)) return false;
    }
    return count <= MOST_CASES;
  }

  private compiled(part: Expression): Test {
    if (part.kind === "literal") return () => Boolean(part.value);
    if (part.kind === "unary" && part.operator === "not") {
      const operand = this.compiled(part.operand);
      return (values) => !operand(values);
    }
    if (part.kind === "binary" && (part.operator === "and" || part.operator === "or")) {
      const [left, right] = [this.compiled(part.left), this.compiled(part.right)];
      return part.operator === "and"
        ? (values) => left(values) && right(values)
        : (values) => left(values) || right(values);
    }
    const outcomes = part.kind === "binary" ? OUTCOMES.get(part.operator) : undefined;
    if (part.kind !== "binary" || outcomes === undefined)
      return this.compared(`truth ${showExpression(part)}`, "true", [0]);
    const [one, other] = [part.left, part.right].map((side) => ({
      side,
      text: showExpression(side),
      value: constantIn(side),
    }));
    const isTurned = other.value === undefined && (one.value !== undefined || one.text > other.text);
    const [left, right] = isTurned ? [other, one] : [one, other];
    const wanted = isTurned ? outcomes.map((sign) => 0 - sign) : outcomes;
    const isEquation = part.operator === "==" || part.operator === "!=";
    if (typeof right.value === "number") return this.compared(`number ${left.text}`, right.value, wanted);
    if (typeof right.value === "string" && isEquation) return this.compared(`text ${left.text}`, right.value, wanted);
    if (typeof right.value !== "boolean" || !isEquation)
      return this.compared(`order ${left.text}\0${right.text}`, 0, wanted);
    const operand = this.compiled(left.side);
    return (values) => (operand(values) === right.value) === (part.operator === "==");
  }

  private compared(subject: string, constant: Point, outcomes: readonly number[]): Test {
    cached(this.subjects, subject, () => []).push(constant);
    return (values) => {
      const value = values.get(subject)!;
      return outcomes.includes(value === constant ? 0 : value < constant ? -1 : 1);
    };
  }
}

function constantIn(part: Expression): Point | boolean | undefined {
  if (part.kind === "literal") return part.value ?? undefined;
  const size = part.kind === "unary" && part.operator === "-" ? constantIn(part.operand) : undefined;
  return typeof size === "number" ? 0 - size : undefined;
}

/** The constants, and a value in each stretch between and around them. */
function samples(constants: readonly Point[]): Point[] {
  const distinct = unique(constants);
  if (typeof distinct[0] === "string") return [...distinct, `${distinct.join("")}?`];
  const sorted = (distinct as number[]).sort((a, b) => a - b);
  return [-Infinity, ...sorted.flatMap((value, at) => [value, (value + (sorted[at + 1] ?? Infinity)) / 2])];
}

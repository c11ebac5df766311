import { BOOL, DOT } from "../../../net/symmetric/sorts.js";
import type { Variable } from "../../../net/symmetric/symmetric-net.js";
import {
  calculated,
  type Calculation,
  type Comparison,
  constant,
  negated,
  type Scalar,
} from "../../../net/symmetric/terms.js";
import { errorAt, type XmlElement } from "../../xml/element.js";
import { readContains, readCount } from "./bags.js";
import { type Declarations, isPartition } from "./declarations.js";
import { operandsOf, unknownElement } from "./syntax.js";
import { converted, INTEGER, type Typed } from "./typed.js";

/** Planning how to bind a transition takes time that grows with the square of its slots. */
const MAX_SLOTS = 1000;

/** Each order as `<` or `<=`, and whether its operands swap. `ltp` and `gtp` compare the sets of a partition. */
const ORDERS = new Map(
  (
    [
      ["lessthan lt ltp", "<", false],
      ["lessthanorequal leq", "<=", false],
      ["greaterthan gt gtp", "<", true],
      ["greaterthanorequal geq", "<=", true],
    ] as const
  ).flatMap(([names, op, swaps]) => names.split(" ").map((name) => [name, { op, swaps }] as const)),
);
const CONSTANTS = ["useroperator", "dotconstant", "booleanconstant", "finiteintrangeconstant", "numberconstant"];
const BAG_OPERATORS = ["numberof", "scalarproduct", "add", "subtract", "all", "empty"];
const CALCULATIONS = new Map<string, Calculation["op"]>([
  ["addition", "+"],
  ["subtraction", "-"],
  ["mult", "*"],
  ["div", "div"],
  ["mod", "mod"],
]);
const OPERATORS = [
  ...CALCULATIONS.keys(),
  ...ORDERS.keys(),
  ...CONSTANTS,
  ..."cardinality cardinalityof contains".split(" "),
  ...BAG_OPERATORS,
  ..."variable tuple successor predecessor partitionelementof equality inequality not and or imply".split(" "),
];

/** Reads the terms that stand for one colour. The XML reader's limit on depth bounds its recursion. */
export class ScalarReader {
  /** The first slot of each variable that was met. */
  readonly slots = new Map<Variable, number>();
  /** Set while the operands of `<cardinality>` or `<contains>` are read. */
  isCounting = false;
  private width = 0;

  constructor(readonly declarations: Declarations) {}

  condition(element: XmlElement): Scalar {
    const { term, sort } = this.single(element);
    if (sort !== BOOL) throw errorAt(element, `This is of the sort "${sort.name}", but a condition is needed.`);
    return term;
  }

  integer(element: XmlElement): Scalar {
    const typed = this.single(element);
    const term = converted(typed, INTEGER);
    if (!term) throw errorAt(element, `This is of the sort "${typed.sort.name}", but a number is needed.`);
    return term;
  }

  colour(element: XmlElement): Typed[] {
    if (element.name === "tuple") {
      const parts = operandsOf(element, 0, Infinity).flatMap((part) => this.colour(part));
      return parts.length > 0 ? parts : [{ term: constant(0), sort: DOT }];
    }
    return element.name === "variable" ? this.variable(element) : [this.basic(element)];
  }

  private single(element: XmlElement): Typed {
    const parts = this.colour(element);
    if (parts.length > 1) throw errorAt(element, "This is a tuple, but a single colour is needed.");
    return parts[0];
  }

  private variable(element: XmlElement): Typed[] {
    const variable = this.declarations.variable(element);
    if (!this.slots.has(variable)) {
      this.slots.set(variable, this.width);
      this.width += variable.sort.length;
      if (this.width > MAX_SLOTS) throw errorAt(element, `This transition has over ${MAX_SLOTS} variables.`);
    }
    const first = this.slots.get(variable)!;
    return variable.sort.map((sort, at) => ({
      term: { op: "slot", slot: first + at, shift: 0, size: sort.size },
      sort,
    }));
  }

  private basic(element: XmlElement): Typed {
    const { name } = element;
    if (CONSTANTS.includes(name)) {
      const { sort, colour } = this.declarations.constant(element);
      return { term: constant(colour), sort };
    }
    if (name === "successor" || name === "predecessor") return this.neighbour(element);
    if (name === "cardinality" || name === "cardinalityof") return { term: readCount(element, this), sort: INTEGER };
    if (CALCULATIONS.has(name)) return { term: this.calculation(element, CALCULATIONS.get(name)!), sort: INTEGER };
    if (name !== "partitionelementof") return { term: this.statement(element), sort: BOOL };
    const partition = this.declarations.partition(element);
    const { term, sort } = this.single(operandsOf(element, 1)[0]);
    if (sort !== partition.base) throw errorAt(element, `"${partition.name}" is no partition of "${sort.name}".`);
    return { term: { op: "lookup", operand: term, table: partition.table }, sort: partition };
  }

  private calculation(element: XmlElement, op: Calculation["op"]): Scalar {
    let terms = operandsOf(element, 2, op === "+" || op === "*" ? Infinity : 2).map((part) => this.integer(part));
    // In pairs, so that a long sum makes no deep term.
    while (terms.length > 1) {
      terms = terms.flatMap((term, at, all) => (at % 2 ? [] : all[at + 1] ? calculated(op, term, all[at + 1]) : term));
    }
    return terms[0];
  }

  private neighbour(element: XmlElement): Typed {
    const { term, sort } = this.single(operandsOf(element, 1)[0]);
    if (sort.name === INTEGER.name && sort.start !== undefined) {
      throw errorAt(element, `<${element.name}> goes round a sort, and a plain number has none.`);
    }
    const by = element.name === "successor" ? 1 : sort.size - 1;
    if (term.op === "constant") return { term: constant((term.value + by) % sort.size), sort };
    if (term.op === "slot") return { term: { ...term, shift: (term.shift + by) % sort.size }, sort };
    return { term: calculated("mod", calculated("+", term, constant(by)), constant(sort.size)), sort };
  }

  private statement(element: XmlElement): Scalar {
    const { name } = element;
    const conditions = (least: number, most?: number): Scalar[] =>
      operandsOf(element, least, most).map((operand) => this.condition(operand));
    const order = ORDERS.get(name);
    if (order) {
      const [left, right] = operandsOf(element, 2).map((operand) => this.single(operand));
      return order.swaps ? compared(element, order.op, right, left) : compared(element, order.op, left, right);
    }
    switch (name) {
      case "equality":
        return this.equality(element);
      case "inequality":
        return negated(this.equality(element));
      case "contains":
        return readContains(element, this);
      case "not":
        return negated(conditions(1)[0]);
      case "and":
      case "or":
        return {
          op: name,
          operands: conditions(1, Infinity).flatMap((part) => (part.op === name ? part.operands : part)),
        };
      case "imply": {
        const [premise, conclusion] = conditions(2);
        return { op: "or", operands: [negated(premise), conclusion] };
      }
      default:
        if (BAG_OPERATORS.includes(name)) throw errorAt(element, `<${name}> stands where one colour is needed.`);
        throw unknownElement(element, "operator", OPERATORS);
    }
  }

  private equality(element: XmlElement): Scalar {
    const [left, right] = operandsOf(element, 2).map((operand) => this.colour(operand));
    if (left.length !== right.length) throw errorAt(element, "The tuples that are compared differ in length.");
    const operands = left.map((part, at) => compared(element, "=", lifted(part, right[at]), lifted(right[at], part)));
    return operands.length === 1 ? operands[0] : { op: "and", operands };
  }
}

/** A colour equals a set of a partition if it lies in it. */
function lifted(part: Typed, { sort }: Typed): Typed {
  if (!isPartition(sort) || sort.base !== part.sort) return part;
  return { term: { op: "lookup", operand: part.term, table: sort.table }, sort };
}

function compared(element: XmlElement, op: Comparison["op"], left: Typed, right: Typed): Comparison {
  // A bare variable stays bare, so that the comparison can be solved for it.
  const sort = right.term.op === "slot" && left.term.op !== "slot" ? right.sort : left.sort;
  const [one, other] = [converted(left, sort), converted(right, sort)];
  if (one && other) return { op, left: one, right: other };
  throw errorAt(element, `This compares colours of two sorts, "${left.sort.name}" and "${right.sort.name}".`);
}

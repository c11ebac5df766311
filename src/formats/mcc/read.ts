import { unique } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import { counted } from "../../core/wording.js";
import type { Formula } from "../../logic/formula.js";
import type { Net } from "../../net/net.js";
import { parseCount } from "../count.js";
import { DrawnNames } from "../drawn-names.js";
import { Sum } from "../lola/sums.js";
import { child, children, type XmlElement } from "../xml/element.js";
import { readXml } from "../xml/reader.js";

/** A question of the Model Checking Contest: a formula, or the most tokens that these places hold together. */
export type ContestProperty =
  | { readonly id: string; readonly formula: Formula; readonly bound?: undefined }
  | { readonly id: string; readonly formula?: undefined; readonly bound: readonly number[] };

const UNARY = new Map<string, "not" | "A" | "E" | "X" | "F" | "G">([
  ["negation", "not"],
  ["all-paths", "A"],
  ["exists-path", "E"],
  ["next", "X"],
  ["finally", "F"],
  ["globally", "G"],
]);
const RELATIONS = new Map(
  Object.entries({ le: "<=", lt: "<", ge: ">=", gt: ">", eq: "=", ne: "!=" }).map(([name, sign]) => [
    `integer-${name}`,
    sign,
  ]),
);
const STATEMENTS = [
  ...UNARY.keys(),
  ...RELATIONS.keys(),
  ..."conjunction disjunction until is-fireable deadlock true false".split(" "),
];
const NUMBERS = ["integer-constant", "tokens-count", "integer-sum", "integer-difference"];

/** Reads a formula file of the contest. A coloured place stands for all its colours, a transition for any binding. */
export function readProperties(text: string, net: Net, budget: Budget, file?: string): Promise<ContestProperty[]> {
  return inFile(file, async () => {
    const root = await readXml(text, budget);
    if (root.name !== "property-set") {
      throw fault(root, `This is no formula file of the contest: its root is <${root.name}>, not <property-set>.`);
    }
    const reader = new PropertyReader(net, budget);
    return children(root, "property").map((property) => reader.property(property));
  });
}

function fault({ line, column, name }: XmlElement, message: string, element = name): InputError {
  return new InputError(message, { line, column, element });
}

function operandsOf(element: XmlElement, count: number): readonly XmlElement[] {
  const { name, children: operands } = element;
  if (operands.length === count) return operands;
  throw fault(element, `<${name}> takes ${counted(count, "operand")}, but has ${operands.length}.`);
}

function part(element: XmlElement, name: string): XmlElement {
  const found = child(element, name);
  if (!found) throw fault(element, `This <${element.name}> has no <${name}>.`);
  return found;
}

function unknown(element: XmlElement, wanted: string, known: readonly string[]): InputError {
  const { name } = element;
  if ([...STATEMENTS, ...NUMBERS, "place-bound"].includes(name)) {
    return fault(element, `<${name}> stands where ${wanted} is needed.`);
  }
  return fault(element, `The operator <${name}> is not known.${didYouMean(name, known)}`);
}

/** Its recursion is bounded by the XML reader's limit on depth. */
class PropertyReader {
  private readonly names: Partial<Record<"place" | "transition", DrawnNames>> = {};

  constructor(
    private readonly net: Net,
    private readonly budget: Budget,
  ) {}

  property(element: XmlElement): ContestProperty {
    const id = part(element, "id").text.trim();
    if (!id) throw fault(element, "This <property> has an empty <id>.");
    const [top] = operandsOf(part(element, "formula"), 1);
    if (top.name === "place-bound") return { id, bound: unique(this.members(top, "place")) };
    return { id, formula: this.statement(top) };
  }

  private statement(element: XmlElement): Formula {
    const { name } = element;
    const inner = (parent: XmlElement): Formula => this.statement(operandsOf(parent, 1)[0]);
    const unary = UNARY.get(name);
    if (unary) return { op: unary, operand: inner(element) };
    const relation = RELATIONS.get(name);
    if (relation) {
      const [left, right] = operandsOf(element, 2).map((operand) => this.number(operand));
      const comparison = left.add(right, -1).compared(relation);
      if (!left.exact) throw fault(element, "A number in this comparison is too large to be exact.");
      return comparison;
    }
    switch (name) {
      case "conjunction":
      case "disjunction": {
        const operands = element.children.map((operand) => this.statement(operand));
        if (operands.length === 0) throw fault(element, `This <${name}> has no operands.`);
        return { op: name === "conjunction" ? "and" : "or", operands };
      }
      case "until":
        return { op: "U", left: inner(part(element, "before")), right: inner(part(element, "reach")) };
      case "is-fireable": {
        const transitions = unique(this.members(element, "transition"));
        return transitions.length > 0 ? { op: "fireable", transitions } : { op: "constant", value: false };
      }
      case "deadlock":
        return { op: "deadlock" };
      case "true":
      case "false":
        return { op: "constant", value: name === "true" };
      default:
        throw unknown(element, "a statement", STATEMENTS);
    }
  }

  private number(element: XmlElement): Sum {
    const sum = new Sum();
    switch (element.name) {
      case "integer-constant": {
        const text = element.text.trim();
        const count = parseCount(text.replace(/^-/, ""));
        if (typeof count === "string") throw fault(element, `The constant ${count}`);
        return new Sum(text.startsWith("-") ? -count : count);
      }
      case "tokens-count":
        for (const place of this.members(element, "place")) sum.factors.set(place, (sum.factors.get(place) ?? 0) + 1);
        return sum;
      case "integer-sum":
      case "integer-difference":
        element.children.forEach((operand, index) =>
          sum.add(this.number(operand), index > 0 && element.name === "integer-difference" ? -1 : 1),
        );
        return sum;
      default:
        throw unknown(element, "a number", NUMBERS);
    }
  }

  private members(list: XmlElement, kind: "place" | "transition"): number[] {
    this.budget.check();
    const names = (this.names[kind] ??= new DrawnNames(kind, this.net));
    if (list.children.length === 0) throw fault(list, `This <${list.name}> names no ${kind}.`);
    return list.children.flatMap((item) => {
      if (item.name !== kind) throw fault(item, `<${list.name}> lists ${kind}s, but this is a <${item.name}>.`);
      const name = item.text.trim();
      const found = names.find(name);
      if (typeof found === "string") throw fault(item, found, name);
      return found;
    });
  }
}

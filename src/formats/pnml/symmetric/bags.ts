import { indicesWhere } from "../../../core/arrays.js";
import { counted } from "../../../core/wording.js";
import { type BasicSort, labelOf, sizeOf, type Sort } from "../../../net/symmetric/sorts.js";
import { type Bag, constant, EMPTY, type Scalar } from "../../../net/symmetric/terms.js";
import { parseCount } from "../../count.js";
import { errorAt, requiredAttribute, type XmlElement } from "../../xml/element.js";
import { isPartition } from "./declarations.js";
import { converted, type ScalarReader, type Typed } from "./scalars.js";
import { operandsOf } from "./syntax.js";

/** A bag whose colours have the first `width` parts of the sort that was asked for. */
interface Prefix {
  readonly bag: Bag;
  readonly width: number;
}

/** Reads a marking or an inscription for a place of this sort. A colour stands for one token. */
export function readBag(element: XmlElement, sort: Sort, scalars: ScalarReader): Bag {
  const { bag, width } = readPrefix(element, sort, scalars);
  if (width === sort.length) return bag;
  throw errorAt(element, `These tokens have ${counted(width, "part")}, but those of the place have ${sort.length}.`);
}

function readPrefix(element: XmlElement, sort: Sort, scalars: ScalarReader): Prefix {
  const sum = (operands: readonly XmlElement[]): Prefix => {
    const terms = operands.map((operand) => readPrefix(operand, sort, scalars));
    if (terms.length === 1) return terms[0];
    return { bag: { op: "add", operands: terms.map(({ bag }) => bag) }, width: commonWidth(element, terms) };
  };
  switch (element.name) {
    case "add":
      return sum(operandsOf(element, 1, Infinity));
    case "subtract": {
      const [first, ...rest] = operandsOf(element, 2, Infinity);
      const [left, right] = [sum([first]), sum(rest)];
      return { bag: { op: "subtract", left: left.bag, right: right.bag }, width: commonWidth(element, [left, right]) };
    }
    case "numberof":
    case "scalarproduct": {
      const [first, ...rest] = operandsOf(element, element.name === "numberof" ? 1 : 2, Infinity);
      // Some tools leave out a count of one.
      if (rest.length === 0) return sum([first]);
      const count = countOf(first, scalars);
      const { bag, width } = sum(rest);
      return { bag: count === 1 ? bag : { op: "times", count, operand: bag }, width };
    }
    case "all":
    case "empty": {
      const own = scalars.declarations.sort(operandsOf(element, 1)[0]);
      own.forEach((basic, at) => fitted(element, { term: ANY_COLOUR, sort: basic }, sort[at]));
      return { bag: element.name === "all" ? { op: "all", sort: own, size: sizeOf(own) } : EMPTY, width: own.length };
    }
    case "tuple":
      return readTuple(element, sort, scalars);
    default:
      return readColour(element, sort, scalars);
  }
}

const ANY_COLOUR: Scalar = { op: "slot", slot: 0, shift: 0, size: 1 };

function commonWidth(element: XmlElement, [{ width }, ...others]: readonly Prefix[]): number {
  if (others.every((other) => other.width === width)) return width;
  throw errorAt(element, `The tokens in this <${element.name}> differ in their number of parts.`);
}

function countOf(element: XmlElement, scalars: ScalarReader): number {
  if (element.name !== "numberconstant") {
    // An unknown operator is named as such.
    scalars.colour(element);
    throw errorAt(element, `A number of tokens must be a <numberconstant>, not a <${element.name}>.`);
  }
  const count = parseCount(requiredAttribute(element, "value").trim());
  if (typeof count === "string") throw errorAt(element, `The number of tokens ${count}`);
  return count;
}

/** A tuple of bags is the bag of all tuples of their tokens. */
function readTuple(element: XmlElement, sort: Sort, scalars: ScalarReader): Prefix {
  const [first, ...rest] = operandsOf(element, 1, Infinity);
  let { bag, width } = readPrefix(first, sort, scalars);
  for (const operand of rest) {
    const next = readPrefix(operand, sort.slice(width), scalars);
    const end = width + next.width;
    bag =
      bag.op === "one" && next.bag.op === "one"
        ? { op: "one", parts: [...bag.parts, ...next.bag.parts], sort: sort.slice(0, end) }
        : { op: "pairs", left: bag, right: next.bag, size: sizeOf(sort.slice(width, end)) };
    width = end;
  }
  return { bag, width };
}

function readColour(element: XmlElement, sort: Sort, scalars: ScalarReader): Prefix {
  const typed = scalars.colour(element);
  const width = typed.length;
  const one = (parts: Scalar[]): Bag => ({ op: "one", parts, sort: sort.slice(0, width) });
  const [{ term, sort: own }] = typed;
  if (term.op === "constant" && isPartition(own) && own.base === sort[0]) {
    // Among colours, a set of a partition stands for one token of each of its members.
    const members = indicesWhere(own.table, (set) => set === term.value);
    return { bag: { op: "add", operands: members.map((colour) => one([constant(colour)])) }, width };
  }
  return { bag: one(typed.map((part, at) => fitted(element, part, sort[at]))), width };
}

function fitted(element: XmlElement, part: Typed, wanted: BasicSort | undefined): Scalar {
  if (!wanted) throw errorAt(element, "These tokens have more parts than those of the place.");
  const term = converted(part, wanted);
  if (!term) throw errorAt(element, `This is of the sort "${part.sort.name}", but the place needs "${wanted.name}".`);
  if (term.op === "constant" && (term.value < 0 || term.value >= wanted.size)) {
    throw errorAt(element, `${labelOf(wanted, term.value)} lies outside the range ${wanted.name}.`);
  }
  return term;
}

import { indicesWhere } from "../../../core/arrays.js";
import type { InputError } from "../../../core/errors.js";
import { counted, grouped } from "../../../core/wording.js";
import { type BasicSort, labelOf, sizeOf, type Sort } from "../../../net/symmetric/sorts.js";
import { type Bag, breadthOf, constant, EMPTY, type Scalar } from "../../../net/symmetric/terms.js";
import { parseCount } from "../../count.js";
import { errorAt, type XmlElement } from "../../xml/element.js";
import { unsupported } from "../labels.js";
import { isPartition } from "./declarations.js";
import type { ScalarReader } from "./scalars.js";
import { operandsOf } from "./syntax.js";
import { converted, type Typed } from "./typed.js";

/** The bags that a guard counts are gone through for every binding that is tried. */
const MAX_COUNTED_COLOURS = 10_000;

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

/** Reads `<cardinality>` or `<cardinalityof>`. */
export function readCount(element: XmlElement, scalars: ScalarReader): Scalar {
  const [bag, only] = readCounted(element, element.name === "cardinality" ? 1 : 2, scalars);
  if (only && only.op !== "one") throw errorAt(element, "<cardinalityof> takes a multiset and then one colour.");
  return { op: "count", bag, only };
}

/** Whether the first bag has all the tokens of the second. */
export function readContains(element: XmlElement, scalars: ScalarReader): Scalar {
  const [whole, part] = readCounted(element, 2, scalars);
  return { op: "=", left: { op: "count", bag: { op: "subtract", left: part, right: whole } }, right: constant(0) };
}

function readCounted(element: XmlElement, operands: number, scalars: ScalarReader): Bag[] {
  // The work of reading and of counting would multiply with each level.
  if (scalars.isCounting) throw unsupported(element, `a <${element.name}> within a multiset that is counted`);
  scalars.isCounting = true;
  const terms = operandsOf(element, operands);
  const sort = sortOf(terms[0], scalars);
  const bags = terms.map((term) => readBag(term, sort, scalars));
  scalars.isCounting = false;
  if (sizeOf(sort) > Number.MAX_SAFE_INTEGER || bags.some((bag) => breadthOf(bag) > MAX_COUNTED_COLOURS)) {
    throw errorAt(element, `<${element.name}> takes multisets of up to ${grouped(MAX_COUNTED_COLOURS)} colours.`);
  }
  return bags;
}

/** The sort of a bag that stands on no arc or place, as its first colour tells it. */
function sortOf(element: XmlElement, scalars: ScalarReader): Sort {
  const { name } = element;
  if (name === "all" || name === "empty") return scalars.declarations.sort(operandsOf(element, 1)[0]);
  if (name === "add" || name === "subtract") return sortOf(operandsOf(element, 1, Infinity)[0], scalars);
  if (name === "numberof" || name === "scalarproduct") return sortOf(operandsOf(element, 1, Infinity).at(-1)!, scalars);
  if (name === "tuple" && element.children.length > 0) {
    return operandsOf(element, 1, Infinity).flatMap((part) => sortOf(part, scalars));
  }
  const sort = scalars.colour(element).map((part) => part.sort);
  if (sizeOf(sort) < Infinity) return sort;
  throw errorAt(element, "A multiset that is counted must begin with a colour of a declared sort, not a calculation.");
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
      const factor = scalars.integer(first);
      const { bag, width } = sum(rest);
      if (factor.op !== "constant") return { bag: { op: "scaled", factor, operand: bag }, width };
      const count = parseCount(String(factor.value));
      if (typeof count === "string") throw errorAt(first, `The number of tokens ${count}`);
      return { bag: count === 1 ? bag : { op: "times", count, operand: bag }, width };
    }
    case "all":
    case "empty": {
      const own = scalars.declarations.sort(operandsOf(element, 1)[0]);
      own.forEach((basic, at) => {
        if (fitted(element, { term: ANY_COLOUR, sort: basic }, sort[at]) !== ANY_COLOUR)
          throw misfit(element, basic, sort[at]);
      });
      return { bag: element.name === "all" ? { op: "all", sort: own, size: sizeOf(own) } : EMPTY, width: own.length };
    }
    case "tuple":
      return (element.children.length > 0 ? readTuple : readColour)(element, sort, scalars);
    default:
      return readColour(element, sort, scalars);
  }
}

const ANY_COLOUR: Scalar = { op: "slot", slot: 0, shift: 0, size: 1 };

function commonWidth(element: XmlElement, [{ width }, ...others]: readonly Prefix[]): number {
  if (others.every((other) => other.width === width)) return width;
  throw errorAt(element, `The tokens in this <${element.name}> differ in their number of parts.`);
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
  if (!term) throw misfit(element, part.sort, wanted);
  if (term.op !== "constant") {
    const isSure = term === part.term && part.sort.size === wanted.size;
    return isSure ? term : { op: "within", operand: term, size: wanted.size };
  }
  if (term.value < 0 || term.value >= wanted.size) {
    throw errorAt(element, `${labelOf(wanted, term.value)} lies outside the range ${wanted.name}.`);
  }
  return term;
}

function misfit(element: XmlElement, own: BasicSort, wanted: BasicSort): InputError {
  return errorAt(element, `This is of the sort "${own.name}", but the place needs "${wanted.name}".`);
}

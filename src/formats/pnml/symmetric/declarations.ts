import { cached } from "../../../core/arrays.js";
import { didYouMean } from "../../../core/errors.js";
import { grouped } from "../../../core/wording.js";
import { type BasicSort, BOOL, DOT, labelOf, sizeOf, type Sort } from "../../../net/symmetric/sorts.js";
import type { Variable } from "../../../net/symmetric/symmetric-net.js";
import { child, children, errorAt, requiredAttribute, type XmlElement } from "../../xml/element.js";
import { unsupported } from "../labels.js";
import { integerIn, operandsOf, unknownElement } from "./syntax.js";

/** Limits the parts of a product, and how deep sorts are defined by other sorts. */
const MAX_SORT_PARTS = 200;

const ENUMERATIONS = ["finiteenumeration", "cyclicenumeration"];
const SORTS = [...ENUMERATIONS, "usersort", "dot", "bool", "finiteintrange", "productsort"];

export interface NamedColour {
  readonly sort: BasicSort;
  readonly colour: number;
}

/** A sort whose colours are sets of colours of `base`. */
export interface Partition extends BasicSort {
  readonly base: BasicSort;
  /** By colour of `base`, the set that holds it. */
  readonly table: readonly number[];
}

export function isPartition(sort: BasicSort): sort is Partition {
  return "base" in sort;
}

function nameOf(declaration: XmlElement): string {
  return declaration.attributes.name?.trim() || requiredAttribute(declaration, "id");
}

/** The sorts, colours and variables that a net declares, in any order. Each is read when it is first used. */
export class Declarations {
  // Tools give a sort, a colour and a variable the same id, so each kind has its own table.
  private readonly sortElements = new Map<string, XmlElement>();
  private readonly colourElements = new Map<string, XmlElement>();
  private readonly variableElements = new Map<string, XmlElement>();
  private readonly positions = new Map<XmlElement, number>();
  private readonly sorts = new Map<XmlElement, Sort>();
  private readonly variables = new Map<XmlElement, Variable>();
  private readonly ranges = new Map<string, BasicSort>();
  private readonly reading = new Set<XmlElement>();
  readonly hasNamedOperators: boolean;

  /** Each holder is the root, a net or a page. */
  constructor(holders: readonly XmlElement[]) {
    const pending = holders.flatMap((holder) => children(holder, "declaration"));
    for (const element of pending) {
      const { name } = element;
      if (["namedsort", "partition", "arbitrarysort"].includes(name)) this.declare(this.sortElements, element);
      if (name === "variabledecl") this.declare(this.variableElements, element);
      if (["feconstant", "partitionelement", "namedoperator", "arbitraryoperator"].includes(name)) {
        this.declare(this.colourElements, element);
      } else for (const part of element.children) pending.push(part);
    }
    this.hasNamedOperators = pending.some(({ name }) => name === "namedoperator");
  }

  private declare(table: Map<string, XmlElement>, element: XmlElement): void {
    const id = requiredAttribute(element, "id");
    const first = table.get(id);
    if (first) throw errorAt(element, `The id "${id}" is repeated: line ${first.line} declares it too.`);
    table.set(id, element);
  }

  private find(table: Map<string, XmlElement>, kind: string, user: XmlElement, attribute: string): XmlElement {
    const id = requiredAttribute(user, attribute);
    const found = table.get(id);
    if (!found) throw errorAt(user, `The ${kind} "${id}" is not declared.${didYouMean(id, table.keys())}`);
    return found;
  }

  variable(user: XmlElement): Variable {
    const declaration = this.find(this.variableElements, "variable", user, "refvariable");
    return cached(this.variables, declaration, () => ({
      name: nameOf(declaration),
      sort: this.sort(operandsOf(declaration, 1)[0]),
    }));
  }

  /** The `<namedoperator>` that a `<useroperator>` names, if it is one. */
  namedOperator(user: XmlElement): XmlElement | undefined {
    const declaration = this.colourElements.get(requiredAttribute(user, "declaration"));
    return declaration?.name === "namedoperator" ? declaration : undefined;
  }

  /** The colour that a `<useroperator>` names. */
  colour(user: XmlElement): NamedColour {
    const declaration = this.find(this.colourElements, "colour", user, "declaration");
    if (declaration.name.endsWith("operator")) {
      throw unsupported(user, `the <${declaration.name}> "${nameOf(declaration)}" where a colour is needed`);
    }
    const [sort] = this.sort(declaration.parent!);
    const colour = this.positions.get(declaration);
    if (colour === undefined) throw errorAt(declaration, `This <${declaration.name}> belongs to no enumeration.`);
    return { sort, colour };
  }

  partition(user: XmlElement): Partition {
    const [sort] = this.sort(this.find(this.sortElements, "partition", user, "refpartition"));
    if (!isPartition(sort)) throw errorAt(user, `"${user.attributes.refpartition}" is no partition.`);
    return sort;
  }

  sort(element: XmlElement): Sort {
    return cached(this.sorts, element, () => {
      if (this.reading.has(element)) throw errorAt(element, "This sort is defined in terms of itself.");
      if (this.reading.add(element).size > MAX_SORT_PARTS) {
        throw errorAt(element, `Sorts are nested more than ${MAX_SORT_PARTS} deep.`);
      }
      const sort = this.readSort(element);
      this.reading.delete(element);
      if (sort.length > MAX_SORT_PARTS) throw errorAt(element, `This product has over ${MAX_SORT_PARTS} parts.`);
      if (sizeOf(sort) < 1) throw errorAt(element, `This <${element.name}> has no colours.`);
      if (sizeOf(sort) > Number.MAX_SAFE_INTEGER) {
        throw errorAt(element, `This sort has over ${grouped(Number.MAX_SAFE_INTEGER)} colours.`);
      }
      return sort;
    });
  }

  private readSort(element: XmlElement): Sort {
    if (ENUMERATIONS.includes(element.name)) {
      const name = element.parent!.name === "namedsort" ? nameOf(element.parent!) : element.name;
      return [this.enumeration(name, children(element, "feconstant"))];
    }
    switch (element.name) {
      case "usersort":
        return this.sort(this.find(this.sortElements, "sort", element, "declaration"));
      case "namedsort":
        return this.sort(operandsOf(element, 1)[0]);
      case "dot":
        return [DOT];
      case "bool":
        return [BOOL];
      case "finiteintrange": {
        const [start, end] = [integerIn(element, "start"), integerIn(element, "end")];
        const name = `${start}..${end}`;
        return [cached(this.ranges, name, () => ({ name, start, size: end - start + 1 }))];
      }
      case "productsort": {
        const parts = operandsOf(element, 0, Infinity).flatMap((part) => this.sort(part));
        return parts.length > 0 ? parts : [DOT];
      }
      case "partition":
        return [this.readPartition(element)];
      default:
        throw unknownElement(element, "sort", SORTS);
    }
  }

  private enumeration(name: string, constants: readonly XmlElement[]): BasicSort {
    constants.forEach((constant, position) => this.positions.set(constant, position));
    return { name, size: constants.length, labels: constants.map(nameOf) };
  }

  private readPartition(element: XmlElement): Partition {
    const name = nameOf(element);
    const sets = children(element, "partitionelement");
    const whole = element.children.find((part) => part.name !== "partitionelement");
    const [base, ...rest] = whole ? this.sort(whole) : [];
    if (!base || rest.length > 0) throw errorAt(element, `The partition "${name}" needs a sort that is no product.`);
    const setOf = new Map<number, number>();
    sets.forEach((set, position) => {
      for (const member of operandsOf(set, 1, Infinity)) {
        const { sort, colour } = this.constant(member);
        if (sort !== base) throw errorAt(member, `This colour is not of the sort "${base.name}".`);
        if ((setOf.get(colour) ?? position) !== position) {
          throw errorAt(member, `The partition "${name}" has "${labelOf(base, colour)}" twice.`);
        }
        setOf.set(colour, position);
      }
    });
    const table: number[] = [];
    for (let colour = 0; colour < base.size; colour++) {
      const position = setOf.get(colour);
      if (position === undefined) throw errorAt(element, `The partition "${name}" lacks "${labelOf(base, colour)}".`);
      table.push(position);
    }
    return { ...this.enumeration(name, sets), base, table };
  }

  /** The colour that a constant term stands for. */
  constant(element: XmlElement): NamedColour {
    switch (element.name) {
      case "useroperator":
        return this.colour(element);
      case "dotconstant":
        return { sort: DOT, colour: 0 };
      case "booleanconstant": {
        const value = requiredAttribute(element, "value").trim().toLowerCase();
        const position = ["false", "true", "0", "1"].indexOf(value);
        if (position < 0) throw errorAt(element, `"${value}" is neither true nor false.`);
        return { sort: BOOL, colour: position % 2 };
      }
      case "finiteintrangeconstant":
      case "numberconstant": {
        const value = integerIn(element, "value");
        const range = child(element, "finiteintrange");
        const [sort] = range ? this.sort(range) : [{ name: "integer", start: value, size: 1 }];
        const colour = value - sort.start!;
        if (colour < 0 || colour >= sort.size) throw errorAt(element, `${value} lies outside the range ${sort.name}.`);
        return { sort, colour };
      }
      default:
        throw errorAt(element, `<${element.name}> stands where a constant colour is needed.`);
    }
  }
}

import { cached } from "../core/arrays.js";
import * as smt from "../solver/smt-term.js";
import type { Sort } from "../solver/smt-term.js";
import { operandsOf, type Expression } from "./expression.js";

/** Things that must have one sort. */
export class SortClass {
  private parent: SortClass | undefined;
  /** Its items, if it is a set. */
  private items: SortClass | undefined;

  private known: Sort | undefined;
  /** The sort is declared, or is no number, so that another use cannot change it. */
  private readonly isFirm: boolean;

  constructor(known?: Sort, isFirm = known !== undefined) {
    this.known = known;
    this.isFirm = isFirm;
    if (known?.kind === "set") this.items = new SortClass(known.element);
  }

  /** A number is a `Real` unless something says that it is whole. */
  sort(otherwise: Sort = smt.REAL, depth = 0): Sort {
    if (this.parent) return this.root().sort(otherwise, depth);
    const { items } = this;
    return items && depth < DEEPEST_SET ? smt.setSort(items.sort(otherwise, depth + 1)) : (this.known ?? otherwise);
  }

  element(): SortClass {
    const root = this.root();
    return root.items ?? (root.known ? new SortClass() : (root.items = new SortClass()));
  }

  /** Classes whose sorts differ stay apart; the translation then converts the number, or reports the clash. */
  join(other: SortClass): SortClass {
    if (this.parent) return this.root().join(other);
    const [kept, joined] = this.isFirm ? [this, other.root()] : [other.root(), this];
    const [left, right] = [kept.known, joined.known];
    const clash = left && right && left.text !== right.text;
    if (kept === joined || (clash && (joined.isFirm || !smt.isNumeric(left)))) return this;
    joined.parent = kept;
    kept.known ??= right;
    if (kept.items && joined.items) kept.items.join(joined.items);
    kept.items ??= joined.items;
    return this;
  }

  private root(): SortClass {
    let root = this.parent ?? this;
    while (root.parent) root = root.parent;
    if (root !== this) this.parent = root;
    return root;
  }
}

const DEEPEST_SET = 8;
const LOGICAL = new Set(["and", "or", "implies", "iff", "not", "U", "R", "G", "F", "X"]);
const COMPARING = new Set(["==", "!=", "<", "<=", ">", ">=", "subset"]);

/** Works out the sorts of variables and functions that declare none, from their uses. */
export class SortInference {
  private readonly classes = new Map<string, SortClass>();

  /** The class of a variable, or of whatever else the caller gives a key. */
  of(key: string): SortClass {
    return cached(this.classes, key, () => new SortClass());
  }

  /** The class of a function's parameter, or of its result. */
  ofFunction(name: string, position: number | "result"): SortClass {
    return this.of(`\0${position} ${name}`);
  }

  /** Learns from an expression. `named` gives the class of a variable, or of a part that the caller knows better. */
  learn(expression: Expression, named: (part: Expression) => SortClass | undefined): SortClass {
    const own = named(expression);
    if (own) return own;
    const firm = (sort: Sort): SortClass => new SortClass(sort);
    const number = (): SortClass => new SortClass(smt.REAL, false);
    if (expression.kind === "literal") {
      const { value } = expression;
      return value === null ? new SortClass() : typeof value === "number" ? number() : firm(smt.literal(value).sort);
    }
    if ("body" in expression) {
      const { set, variable, body } = expression;
      const bound = set ? this.learn(set, named).element() : new SortClass();
      const inner = (part: Expression): SortClass | undefined =>
        part.kind === "variable" && part.name === variable.name ? bound : named(part);
      return this.learn(body, inner).join(firm(smt.BOOL));
    }
    const parts = operandsOf(expression).map((part) => this.learn(part, named));
    const all = (joint: SortClass): SortClass => parts.reduce((sum, part) => sum.join(part), joint);
    if (expression.kind === "call") {
      parts.forEach((part, index) => part.join(this.ofFunction(expression.name, index)));
      return this.ofFunction(expression.name, "result");
    }
    if (expression.kind === "set") {
      const set = new SortClass();
      all(set.element());
      return set;
    }
    if (!("operator" in expression)) return new SortClass();
    const { operator } = expression;
    if (LOGICAL.has(operator)) return all(firm(smt.BOOL));
    if (operator === "%") return all(firm(smt.INT));
    if (operator === "in") parts[1].element().join(parts[0]);
    else if (operator === "/") for (const part of parts) part.join(number());
    else if (COMPARING.has(operator)) parts[0].join(parts[1]);
    else return all(operator === "-" || operator === "*" ? number() : new SortClass());
    return firm(operator === "/" ? smt.REAL : smt.BOOL);
  }
}

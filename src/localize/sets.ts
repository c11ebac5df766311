import * as smt from "../solver/smt-term.js";
import type { SmtTerm, Sort } from "../solver/smt-term.js";

/** A possible item of a finite set. Two may have the same value. */
export interface Item {
  readonly value: SmtTerm;
  readonly isIn: SmtTerm;
}

export const elementOf = ({ sort }: SmtTerm): Sort => (sort as Sort & { kind: "set" }).element;
const operatorOf = (term: SmtTerm): string => (term.kind === "operation" ? term.operator : "");

/**
 * Reduces what is said of sets to what is said of their items, since Z3's own set operators leave it undecided once
 * quantifiers are near. A set that is given by a list of items needs no quantifier at all.
 */
export class Sets {
  private readonly lists = new Map<SmtTerm, readonly Item[]>();
  private count = 0;

  listed(sort: Sort, items: readonly Item[]): SmtTerm {
    const handle = smt.unknown(`set ${this.count++}`, sort);
    this.lists.set(handle, items);
    return handle;
  }

  /** A name for a quantifier to bind. */
  variable(sort: Sort): SmtTerm {
    return smt.unknown(`any ${this.count++}`, sort);
  }

  /** Undefined if the set is not known to be finite. */
  itemsOf(set: SmtTerm): readonly Item[] | undefined {
    if (set.kind !== "operation") return this.lists.get(set);
    const { operator, args } = set;
    if (operator.startsWith("(as const")) return [];
    const left = this.itemsOf(args[operator === "ite" ? 1 : 0]);
    if (left === undefined) return undefined;
    const where = (items: readonly Item[], test: (value: SmtTerm) => SmtTerm): Item[] =>
      items.map(({ value, isIn }) => ({ value, isIn: smt.and([isIn, test(value)]) }));
    if (operator === "store") return [...left, { value: args[1], isIn: smt.TRUE }];
    if (operator === "intersection") return where(left, (value) => this.has(args[1], value));
    if (operator === "setminus") return where(left, (value) => smt.not(this.has(args[1], value)));
    const right = this.itemsOf(args.at(-1)!);
    if (right === undefined) return undefined;
    const all =
      operator === "union"
        ? [...left, ...right]
        : [...where(left, () => args[0]), ...where(right, () => smt.not(args[0]))];
    const merged = new Map<string, Item>();
    for (const { value, isIn } of all)
      merged.set(value.text, { value, isIn: smt.or([merged.get(value.text)?.isIn ?? smt.FALSE, isIn]) });
    return [...merged.values()];
  }

  has(set: SmtTerm, value: SmtTerm): SmtTerm {
    const items = this.lists.get(set);
    if (items) return smt.or(items.map((item) => smt.and([item.isIn, this.same(item.value, value)])));
    const side = (index: number): SmtTerm => this.has(set.args[index], value);
    switch (operatorOf(set)) {
      case "":
        return smt.member(this.native(value), set);
      case "store":
        return smt.or([side(0), this.same(set.args[1], value)]);
      case "union":
        return smt.or([side(0), side(1)]);
      case "intersection":
        return smt.and([side(0), side(1)]);
      case "setminus":
        return smt.and([side(0), smt.not(side(1))]);
      case "ite":
        return smt.ite(set.args[0], side(1), side(2));
      default:
        return smt.FALSE;
    }
  }

  every(set: SmtTerm, claim: (value: SmtTerm) => SmtTerm): SmtTerm {
    const items = this.itemsOf(set);
    if (items) return smt.and(items.map(({ value, isIn }) => smt.implies(isIn, claim(value))));
    const value = this.variable(elementOf(set));
    return smt.forall([value], smt.implies(this.has(set, value), claim(value)));
  }

  subset(small: SmtTerm, large: SmtTerm): SmtTerm {
    return this.every(small, (value) => this.has(large, value));
  }

  same(left: SmtTerm, right: SmtTerm): SmtTerm {
    if (left.sort.kind !== "set" || left === right) return smt.equal(left, right);
    return smt.and([this.subset(left, right), this.subset(right, left)]);
  }

  /** The term without tests on whole sets. */
  lowered(term: SmtTerm): SmtTerm {
    if (term.kind !== "operation") return term;
    const args = term.args.map((arg) => this.lowered(arg));
    if (term.operator === "select") return this.has(args[0], args[1]);
    if (term.operator === "subset") return this.subset(args[0], args[1]);
    return term.operator === "=" ? this.same(args[0], args[1]) : smt.withArgs(term, args);
  }

  /** The value as the solver can take it for the argument of a function. */
  native(value: SmtTerm): SmtTerm {
    const items = value.sort.kind === "set" ? this.itemsOf(value) : undefined;
    if (items === undefined)
      return smt.withArgs(
        value,
        value.kind === "operation" && value.sort.kind === "set"
          ? value.args.map((arg) => this.native(arg))
          : value.args,
      );
    return items.reduce(
      (set, item) => smt.operation("store", value.sort, [set, this.native(item.value), this.has(value, item.value)]),
      smt.setOf(elementOf(value), []),
    );
  }
}

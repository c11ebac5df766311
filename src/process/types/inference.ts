import { BOOL, INT, isNumeric, opaqueSort, REAL, setSort, STRING, type Sort } from "../../solver/smt-term.js";

/** A type while it is being inferred. An open one becomes another, through `is`. */
export type Draft =
  | { readonly kind: "known"; readonly sort: Sort }
  | { readonly kind: "set"; readonly element: Draft }
  | { readonly kind: "open"; is?: Draft; isNumber?: boolean };

export const known = (sort: Sort): Draft => ({ kind: "known", sort });
export const setOf = (element: Draft): Draft => ({ kind: "set", element });
export const open = (): Draft => ({ kind: "open" });

/** The built-in types, with their other common spellings. */
export const BUILT_IN = new Map<string, Sort>([
  ...["Int", "Integer"].map((name) => [name, INT] as const),
  ...["Real", "Number", "Decimal", "Float"].map((name) => [name, REAL] as const),
  ...["Bool", "Boolean"].map((name) => [name, BOOL] as const),
  ["String", STRING],
]);

export function current(draft: Draft): Draft {
  while (draft.kind === "open" && draft.is) draft = draft.is;
  return draft;
}

export function is(draft: Draft, kind: Sort["kind"]): boolean {
  const type = current(draft);
  return type.kind === "known" && type.sort.kind === kind;
}

/** Makes it a number, if it can be one. */
export function asNumber(draft: Draft): boolean {
  const type = current(draft);
  return type.kind === "open" ? (type.isNumber = true) : type.kind === "known" && isNumeric(type.sort);
}

/** Makes the two the same, if they can be. */
export function unify(first: Draft, second: Draft): boolean {
  const [one, other] = [current(first), current(second)];
  if (one === other) return true;
  if (one.kind === "open") {
    let inner = other;
    while (inner.kind === "set") inner = current(inner.element);
    if (inner === one || (one.isNumber && !asNumber(other))) return false;
    one.is = other;
    return true;
  }
  if (other.kind === "open") return unify(other, one);
  if (one.kind === "set") return other.kind === "set" && unify(one.element, other.element);
  return other.kind === "known" && one.sort.text === other.sort.text;
}

/** Whether a value can stand where `wanted` is needed. */
export function fits(value: Draft, wanted: Draft): boolean {
  return (is(value, "Int") && is(wanted, "Real")) || unify(value, wanted);
}

/** What nothing has narrowed down is a `Real` if it is a number, and else a `Value`. */
export function sortOf(draft: Draft): Sort {
  const type = current(draft);
  if (type.kind === "open") return type.isNumber ? REAL : opaqueSort("Value");
  return type.kind === "set" ? setSort(sortOf(type.element)) : type.sort;
}

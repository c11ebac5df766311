import type { BasicSort } from "../../../net/symmetric/sorts.js";
import { calculated, constant, type Scalar } from "../../../net/symmetric/terms.js";

/** One part of a colour. */
export interface Typed {
  readonly term: Scalar;
  readonly sort: BasicSort;
}

/** The sort of a calculation, whose colours are the numbers themselves. No place or variable has it. */
export const INTEGER: BasicSort = { name: "integer", start: 0, size: Infinity };

/** The part as a term of the sort `wanted`, if it can be one. A number may then lie outside that sort's range. */
export function converted({ term, sort }: Typed, wanted: BasicSort): Scalar | undefined {
  if (sort === wanted) return term;
  if (sort.start !== undefined && wanted.start !== undefined) {
    return sort.start === wanted.start ? term : calculated("+", term, constant(sort.start - wanted.start));
  }
  // Some tools declare the dot as an enumeration of one colour.
  return sort.size === 1 && wanted.size === 1 ? term : undefined;
}

import { cached } from "../core/arrays.js";
import { partsOf, type Temporal } from "./temporal.js";

/** Three truth values, ordered so that `and` is the minimum and `or` the maximum. */
export const NO = 0;
export const MAYBE = 1;
export const YES = 2;
export type Truth = typeof NO | typeof MAYBE | typeof YES;

/**
 * The value of an LTL formula on one run, straight from the definition, so that it can confirm what automata found.
 * @param letters Per state of the run, the value of each atom.
 * @param loop The state that follows the last. Without one, nothing is known of what follows.
 */
export function valueOnRun(formula: Temporal, letters: readonly ArrayLike<number>[], loop?: number): Truth {
  const { length } = letters;
  const known = new Map<Temporal, Uint8Array>();
  const everywhere = (truth: Truth): Uint8Array => new Uint8Array(length).fill(truth);
  const opposite = (values: Uint8Array): Uint8Array => values.map((value) => YES - value);
  const until = (left: Uint8Array, right: Uint8Array): Uint8Array => {
    const values = everywhere(NO);
    // The first pass finds the value at the start of the cycle, and the second carries it round.
    for (let pass = 0; pass < 2; pass++) {
      let later = loop === undefined ? MAYBE : values[loop];
      for (let at = length - 1; at >= 0; at--) values[at] = later = Math.max(right[at], Math.min(left[at], later));
    }
    return values;
  };
  const valuesOf = (part: Temporal): Uint8Array =>
    cached(known, part, () => {
      const operands = partsOf(part).map(valuesOf);
      const [first, second] = operands;
      switch (part.op) {
        case "constant":
          return everywhere(part.value ? YES : NO);
        case "atom":
          return Uint8Array.from(letters, (letter) => letter[part.atom]);
        case "not":
          return opposite(first);
        case "and":
          return operands.reduce((all, one) => all.map((value, at) => Math.min(value, one[at])), everywhere(YES));
        case "or":
          return operands.reduce((any, one) => any.map((value, at) => Math.max(value, one[at])), everywhere(NO));
        case "X":
          return first.map((_, at) => first[at + 1] ?? (loop === undefined ? MAYBE : first[loop]));
        case "F":
          return until(everywhere(YES), first);
        case "G":
          return opposite(until(everywhere(YES), opposite(first)));
        case "U":
          return until(first, second);
        case "R":
          return opposite(until(opposite(first), opposite(second)));
        default:
          throw new Error("An LTL formula has a path quantifier inside it.");
      }
    });
  return valuesOf(formula)[0] as Truth;
}

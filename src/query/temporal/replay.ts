import type { Condition } from "../../logic/condition.js";
import { MAYBE, NO, valueOnRun, YES, type Truth } from "../../logic/ltl-evaluation.js";
import type { Temporal } from "../../logic/temporal.js";
import { initialMarking, type Marking } from "../../net/net.js";
import { satisfies } from "../../net/predicate.js";
import { fire, isDead, isEnabled, replay, type Structure } from "../../net/structure.js";
import type { Fairness, Lasso } from "../../search/temporal/fair-cycle.js";

/** The value of an atom in a marking, provided that adding `growth` again and again does not change it. */
export type MarkingTest = (marking: Marking, growth?: Marking) => Truth;

export function conditionTests(structure: Structure, conditions: readonly Condition[]): MarkingTest[] {
  return conditions.map((condition) => (marking, growth) => lastingValue(structure, condition, marking, growth));
}

/**
 * Whether the lasso is a fair run of the net that satisfies the formula. Its cycle may add tokens.
 * The answer is `MAYBE` if it hangs on how a finite path goes on, or on counts that grow.
 */
export function valueOnLasso(
  structure: Structure,
  formula: Temporal,
  atoms: readonly MarkingTest[],
  { path, loop }: Lasso,
  fairness: readonly Fairness[] = [],
): Truth {
  const marking = initialMarking(structure.net);
  const entry = replay(structure, marking, path.slice(0, loop));
  const end = entry && replay(structure, entry, path.slice(loop ?? path.length));
  if (entry === undefined || end === undefined) return NO;
  const growth = end.map((tokens, place) => tokens - entry[place]);
  if (growth.some((gain, place) => gain < 0 || (gain > 0 && !structure.monotone[place]))) return NO;
  if (loop === path.length && !isDead(structure, end)) return NO;

  const letters: Uint8Array[] = [];
  const offers = fairness.map(() => 0);
  const states = loop === undefined || loop === path.length ? path.length + 1 : path.length;
  for (let at = 0; at < states; at++) {
    const repeats = loop !== undefined && at >= loop;
    letters.push(Uint8Array.from(atoms, (atom) => atom(marking, repeats ? growth : undefined)));
    fairness.forEach(({ labels }, index) => {
      if (repeats && labels.some((transition) => isEnabled(structure.rules[transition], marking))) offers[index]++;
    });
    if (at < path.length) fire(structure, path[at], marking);
  }
  const taken = new Set(path.slice(loop));
  const isStarved = ({ kind, labels }: Fairness, index: number): boolean =>
    offers[index] >= (kind === "weak" ? states - loop! : 1) && !labels.some((transition) => taken.has(transition));
  return loop !== undefined && fairness.some(isStarved) ? NO : valueOnRun(formula, letters, loop);
}

function lastingValue(structure: Structure, condition: Condition, marking: Marking, growth?: Marking): Truth {
  if (condition.op === "and" || condition.op === "or") {
    const values = condition.operands.map((operand) => lastingValue(structure, operand, marking, growth));
    const decisive = condition.op === "and" ? NO : YES;
    return values.includes(decisive) ? decisive : values.includes(MAYBE) ? MAYBE : values[0];
  }
  const holds = satisfies(structure, marking, condition);
  if (condition.op === "atMost" && growth !== undefined) {
    const gain = condition.sum.reduce((sum, { place, factor }) => sum + factor * growth[place], 0);
    if (holds ? gain > 0 : gain < 0) return MAYBE;
  }
  return holds ? YES : NO;
}

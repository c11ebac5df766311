import { isPredicate, type Formula } from "../../logic/formula.js";
import { toCondition } from "../../net/conditions.js";
import { EMPTY } from "./forest.js";
import type { MarkingSets, Pausing } from "./marking-sets.js";

/** CTL on the set of reachable markings. A dead marking has no successor, and paths are maximal. */
export function* holdsInitially(sets: MarkingSets, formula: Formula): Pausing<boolean> {
  if ("operands" in formula) {
    const decisive = formula.op === "or";
    for (const operand of formula.operands) if ((yield* holdsInitially(sets, operand)) === decisive) return decisive;
    return !decisive;
  }
  return (yield* satisfying(sets, formula, sets.initial)) !== EMPTY;
}

/** Whether each group has a member that can always fire again. */
export function* isLive(sets: MarkingSets, groups: readonly (readonly number[])[]): Pausing<boolean> {
  const { reachable } = sets;
  const isReversible = (yield* sets.leadingTo(sets.initial, reachable)) === reachable;
  for (const transitions of groups) {
    const enabling = yield* satisfying(sets, { op: "fireable", transitions }, reachable);
    if (enabling === EMPTY || (!isReversible && (yield* sets.leadingTo(enabling, reachable)) !== reachable))
      return false;
  }
  return true;
}

/** The markings of `asked` that satisfy the formula. Those of an operand matter only where a path may lead. */
function* satisfying(sets: MarkingSets, formula: Formula, asked: number): Pausing<number> {
  if (asked === EMPTY) return EMPTY;
  if (isPredicate(formula)) return yield* sets.meeting(toCondition(sets.structure, formula), asked);
  if (formula.op === "not") return yield* sets.difference(asked, yield* satisfying(sets, formula.operand, asked));
  if ("operands" in formula) {
    let undecided = asked;
    for (const operand of formula.operands) {
      const met = yield* satisfying(sets, operand, undecided);
      undecided = formula.op === "and" ? met : yield* sets.difference(undecided, met);
    }
    return formula.op === "and" ? undecided : yield* sets.difference(asked, undecided);
  }
  if (formula.op !== "A" && formula.op !== "E") throw new Error("A temporal operator of CTL lacks its quantifier.");
  const isUniversal = formula.op === "A";
  const witnessed = yield* onSomePath(sets, formula.operand, isUniversal, asked);
  return yield* isUniversal ? sets.difference(asked, witnessed) : sets.intersection(asked, witnessed);
}

/** The markings with a path that satisfies `path`, or its negation. It is exact within `asked`. */
function* onSomePath(sets: MarkingSets, path: Formula, isNegated: boolean, asked: number): Pausing<number> {
  const { reachable } = sets;
  const where = (operand: Formula, within: number): Pausing<number> =>
    satisfying(sets, isNegated ? { op: "not", operand } : operand, within);
  if (path.op === "X") {
    const next = asked === reachable ? reachable : yield* sets.after(asked, reachable);
    return yield* sets.before(yield* where(path.operand, next), asked);
  }
  if (path.op !== "F" && path.op !== "G" && !("left" in path)) return yield* where(path, asked);
  const isUntil = (path.op === "F" || path.op === "U") !== isNegated;
  const right = yield* where("left" in path ? path.right : path.operand, reachable);
  if (isUntil) {
    if (!("left" in path))
      return asked === sets.initial ? (right === EMPTY ? EMPTY : asked) : yield* sets.leadingTo(right, reachable);
    if (right === EMPTY) return EMPTY;
    return yield* sets.leadingTo(
      right,
      yield* sets.union(right, yield* where(path.left, yield* sets.difference(reachable, right))),
    );
  }
  const released = "left" in path ? yield* sets.leadingTo(yield* where(path.left, right), right) : EMPTY;
  const undecided = yield* sets.difference(asked, released);
  return yield* sets.union(released, yield* staying(sets, yield* sets.difference(right, released), undecided));
}

/** The markings with a maximal path inside the set; exact within `asked`. */
function* staying(sets: MarkingSets, set: number, asked: number): Pausing<number> {
  const start = yield* sets.intersection(asked, set);
  if (start === EMPTY) return EMPTY;
  const ending = yield* sets.leadingTo(yield* sets.intersection(set, yield* sets.dead()), set);
  const open = yield* sets.difference(start, ending);
  let cycling = yield* sets.ledTo(open, yield* sets.difference(set, ending));
  for (let last = EMPTY; cycling !== last;) {
    last = cycling;
    cycling = (yield* sets.intersection(open, cycling)) === EMPTY ? EMPTY : yield* sets.before(cycling, cycling);
  }
  return yield* sets.union(ending, cycling);
}

import { atMost, holdAtLeast, holdAtMost, joined, negated, type Condition } from "../logic/condition.js";
import { isPredicate, type Formula, type Predicate } from "../logic/formula.js";
import type { Rule, Structure } from "./structure.js";

function enabling({ inputs, limits }: Rule): Condition {
  return joined("and", [
    ...inputs.map(({ place, tokens }) => holdAtLeast([place], tokens)),
    ...limits.map(({ place, tokens }) => holdAtMost([place], tokens - 1)),
  ]);
}

/** What `toCondition` has made. It is handed back often, and that of an unfolded net can have thousands of parts. */
const made = new WeakSet<Predicate>();

/** The predicate as comparisons of token counts, so that it no longer names transitions. */
export function toCondition(structure: Structure, predicate: Predicate): Condition {
  if (made.has(predicate)) return predicate as Condition;
  const condition = converted(structure, predicate);
  if ("operands" in condition) made.add(condition);
  return condition;
}

function converted(structure: Structure, predicate: Predicate): Condition {
  switch (predicate.op) {
    case "constant":
      return predicate;
    case "atMost":
      return atMost(predicate.sum, predicate.bound);
    case "fireable":
      return joined(
        "or",
        predicate.transitions.map((transition) => enabling(structure.rules[transition])),
      );
    case "deadlock":
      return negated(joined("or", structure.rules.map(enabling)));
    case "not":
      return negated(toCondition(structure, predicate.operand));
    default:
      return joined(
        predicate.op,
        predicate.operands.map((operand) => toCondition(structure, operand)),
      );
  }
}

/** The formula with each of its largest predicates replaced. */
export function mapPredicates(formula: Formula, replace: (predicate: Predicate) => Predicate): Formula {
  if (isPredicate(formula)) return replace(formula);
  const inner = (part: Formula): Formula => mapPredicates(part, replace);
  if ("operands" in formula) return { op: formula.op, operands: formula.operands.map(inner) };
  if ("operand" in formula) return { op: formula.op, operand: inner(formula.operand) };
  return { op: formula.op, left: inner(formula.left), right: inner(formula.right) };
}

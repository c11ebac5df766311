import fc from "fast-check";
import { isPredicate, type Formula } from "../../src/logic/formula.js";
import type { Net } from "../../src/net/net.js";
import { plainHolds, randomPredicates } from "./conditions.js";
import type { PlainState } from "./plain-search.js";

export function randomCtl(net: Net, withNext: boolean, depth = 3): fc.Arbitrary<Formula> {
  const atom = fc.oneof(
    { arbitrary: randomPredicates(net), weight: 9 },
    fc.boolean().map((value): Formula => ({ op: "constant", value })),
  );
  if (depth === 0) return atom;
  const inner = fc.oneof(atom, randomCtl(net, withNext, depth - 1));
  const unary = fc.record({ op: fc.constantFrom<"F" | "G" | "X">("F", "G", withNext ? "X" : "F"), operand: inner });
  const binary = fc.record({ op: fc.constantFrom<"U" | "R">("U", "R"), left: inner, right: inner });
  const quantified = fc.record({ op: fc.constantFrom<"A" | "E">("A", "E"), operand: fc.oneof(unary, unary, binary) });
  return fc.oneof(
    { arbitrary: quantified, weight: 4 },
    quantified.map((operand): Formula => ({ op: "not", operand })),
    fc.record({ op: fc.constantFrom<"and" | "or">("and", "or"), operands: fc.tuple(inner, quantified) }),
  );
}

/** Per state, the value of a CTL formula, by its fixed points. A dead marking has no successor; paths are maximal. */
export function plainCtl(net: Net, states: readonly PlainState[], formula: Formula): boolean[] {
  const of = (part: Formula) => plainCtl(net, states, part);
  if (isPredicate(formula)) return states.map(({ marking }) => plainHolds(net, marking, formula));
  if ("operands" in formula) {
    return formula.operands
      .map(of)
      .reduce((all, part) => all.map((value, at) => (formula.op === "and" ? value && part[at] : value || part[at])));
  }
  const path = (formula as any).operand;
  if (formula.op === "not") return of(path).map((value) => !value);
  const next = (values: boolean[], at: number) =>
    states[at].edges[formula.op === "A" ? "every" : "some"](({ target }) => values[target]);
  const right = of(path.right ?? path.operand);
  if (path.op === "X") return states.map((_, at) => next(right, at));
  const isUntil = path.op === "F" || path.op === "U";
  const left = path.left ? of(path.left) : states.map(() => isUntil);
  for (let values = states.map(() => !isUntil); ;) {
    const updated = states.map(({ edges }, at) =>
      isUntil
        ? right[at] || (left[at] && edges.length > 0 && next(values, at))
        : right[at] && (left[at] || edges.length === 0 || next(values, at)),
    );
    if (updated.every((value, at) => value === values[at])) return values;
    values = updated;
  }
}

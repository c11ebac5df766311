import { constant, negated, type Condition } from "../../logic/condition.js";
import { isPredicate, type AtMost, type Formula } from "../../logic/formula.js";
import type { Temporal } from "../../logic/temporal.js";
import { toCondition } from "../../net/conditions.js";
import type { Rule, Structure } from "../../net/structure.js";

/** A formula about a net, with its largest predicates as numbered atoms. */
export interface Abstraction {
  readonly formula: Temporal;
  readonly atoms: readonly Condition[];
}

/** Equal predicates, and opposite ones, share an atom. */
export function abstracted(structure: Structure, whole: Formula): Abstraction {
  const atoms: Condition[] = [];
  const known = new Map<string, Temporal>();
  const atomFor = (condition: Condition): Temporal => {
    if (condition.op === "constant") return constant(condition.value);
    const key = keyOf(condition);
    if (!known.has(key)) {
      const atom = { op: "atom", atom: atoms.push(condition) - 1 } as const;
      known.set(key, atom).set(keyOf(negated(condition)), { op: "not", operand: atom });
    }
    return known.get(key)!;
  };
  const translated = (formula: Formula): Temporal => {
    if (isPredicate(formula)) return atomFor(toCondition(structure, formula));
    if ("operands" in formula) return { op: formula.op, operands: formula.operands.map(translated) };
    if ("operand" in formula) return { op: formula.op, operand: translated(formula.operand) };
    return { op: formula.op, left: translated(formula.left), right: translated(formula.right) };
  };
  return { formula: translated(whole), atoms };
}

function keyOf(condition: Condition): string {
  if (condition.op === "constant") return String(condition.value);
  if (condition.op !== "atMost") return `${condition.op}(${condition.operands.map(keyOf).sort().join()})`;
  return `${condition.sum.map(({ place, factor }) => `${factor}*${place}`).join("+")}<=${condition.bound}`;
}

/** The formula with its atoms spelt out. */
export function concrete(formula: Temporal, atoms: readonly Condition[]): Formula {
  const inner = (part: Temporal): Formula => concrete(part, atoms);
  if (formula.op === "atom") return atoms[formula.atom];
  if ("operands" in formula) return { op: formula.op, operands: formula.operands.map(inner) };
  if ("operand" in formula) return { op: formula.op, operand: inner(formula.operand) };
  return "left" in formula ? { op: formula.op, left: inner(formula.left), right: inner(formula.right) } : formula;
}

export function comparisonsOf(condition: Condition): AtMost[] {
  if (condition.op === "constant") return [];
  return condition.op === "atMost" ? [condition] : condition.operands.flatMap(comparisonsOf);
}

/** Flags the transitions whose effect on one of the compared sums passes. A reset counts as any effect. */
export function movers(
  rules: readonly Rule[],
  comparisons: readonly AtMost[],
  passes: (gain: number) => boolean,
): Uint8Array {
  const readers = new Map<number, { comparison: AtMost; factor: number }[]>();
  for (const comparison of comparisons) {
    for (const { place, factor } of comparison.sum) {
      if (readers.get(place)?.push({ comparison, factor }) === undefined) readers.set(place, [{ comparison, factor }]);
    }
  }
  return Uint8Array.from(rules, ({ changes }) => {
    const gains = new Map<AtMost, number>();
    for (const { place, tokens, resets } of changes) {
      for (const { comparison, factor } of readers.get(place) ?? []) {
        const gain = (gains.get(comparison) ?? 0) + factor * tokens;
        if (resets || !Number.isSafeInteger(gain)) return 1;
        gains.set(comparison, gain);
      }
    }
    return Number([...gains.values()].some(passes));
  });
}

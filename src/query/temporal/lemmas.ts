import { cached } from "../../core/arrays.js";
import { constant, negated } from "../../logic/condition.js";
import { isPredicate, type Formula, type Predicate } from "../../logic/formula.js";
import { withIdentities } from "../../logic/identities.js";
import { under } from "../../logic/reachability.js";
import { partsOf } from "../../logic/temporal.js";
import { toCondition } from "../../net/conditions.js";
import { initialMarking } from "../../net/net.js";
import { satisfies } from "../../net/predicate.js";
import type { Structure } from "../../net/structure.js";
import { negating, type Asker } from "../portfolio/askers.js";
import type { Answer } from "../portfolio/attempt.js";
import type { Portfolio } from "../portfolio/portfolio.js";

/** A guess that a part of a formula has one value in every reachable marking. */
export interface Lemma {
  readonly part: Formula;
  readonly value: boolean;
  /** What must be true for the guess to be right: that a predicate is unreachable, or a CTL formula. */
  readonly claim: { readonly unreachable: Predicate } | { readonly holds: Formula };
}

/** A formula with more lemmas than this is left to its searches. */
const MOST_LEMMAS = 24;

/**
 * The guesses worth trying on a simplified formula: a predicate never changes, the net never stops, or something stays
 * possible. Each reads fewer places than the whole, and often has no X, so that more of the net can go.
 */
export function lemmasOf(structure: Structure, formula: Formula): Lemma[] {
  const initial = initialMarking(structure.net);
  const lemmas: Lemma[] = [];
  const home = under(formula, "A", "G") ?? under(formula, "E", "F");
  const parts = [...partsOf(formula)];
  for (const part of parts) {
    if (isPredicate(part)) {
      const condition = toCondition(structure, part);
      const value = satisfies(structure, initial, condition);
      if (condition.op !== "constant")
        lemmas.push({ part, value, claim: { unreachable: value ? negated(condition) : condition } });
      continue;
    }
    for (const inner of partsOf(part)) parts.push(inner);
    const next = under(part, "E", "X") ?? under(part, "A", "X");
    if (next?.op === "constant") lemmas.push({ part, value: next.value, claim: { unreachable: { op: "deadlock" } } });
    const value = under(part, "E", "F") !== undefined;
    if (part === home || !(value || under(part, "A", "G"))) continue;
    const always: Formula = { op: "A", operand: { op: "G", operand: value ? part : { op: "not", operand: part } } };
    lemmas.push({
      part,
      value,
      claim: { holds: withIdentities(always, (predicate) => toCondition(structure, predicate)) },
    });
  }
  return lemmas.length > MOST_LEMMAS ? [] : lemmas;
}

export function assuming({ part, value }: Lemma, formula: Formula): Formula {
  const replaced = (one: Formula): Formula => {
    if (one === part) return constant(value);
    if ("operands" in one) return { op: one.op, operands: one.operands.map(replaced) };
    if ("operand" in one) return { op: one.op, operand: replaced(one.operand) };
    return "left" in one ? { op: one.op, left: replaced(one.left), right: replaced(one.right) } : one;
  };
  return replaced(formula);
}

interface Inquiry {
  answer?: Answer;
  askers: Asker[];
}

/** Puts each claim once, however many formulas wait for it. */
export class Claims {
  private readonly inquiries = new Map<string, Inquiry>();

  /** @param askCtl Sets work going on a CTL formula. */
  constructor(
    private readonly portfolio: Portfolio,
    private readonly askCtl: (formula: Formula, asker: Asker, key?: number) => void,
  ) {}

  ask({ claim }: Lemma, asker: Asker, key?: number): void {
    const text = JSON.stringify(claim);
    const isNew = !this.inquiries.has(text);
    const inquiry = cached(this.inquiries, text, (): Inquiry => ({ askers: [] }));
    if (inquiry.answer !== undefined) return asker.onAnswer(inquiry.answer);
    inquiry.askers.push(asker);
    if (!isNew) return;
    const isOpen = (): boolean => {
      if (inquiry.answer !== undefined || this.inquiries.get(text) !== inquiry) return false;
      // Work that finds nobody waiting is dropped, so a later question must start it anew.
      return inquiry.askers.some((one) => one.isOpen()) || !this.inquiries.delete(text);
    };
    const shared: Asker = {
      isOpen,
      onAnswer: ({ value, methods }) => {
        inquiry.answer = { value, methods };
        for (const one of inquiry.askers) if (one.isOpen()) one.onAnswer(inquiry.answer);
      },
    };
    if ("holds" in claim) this.askCtl(claim.holds, shared, key);
    else this.portfolio.ask(claim.unreachable, negating(shared), key);
  }
}

import { lists } from "../../core/arrays.js";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import type { Condition } from "../../logic/condition.js";
import type { Predicate, Summand } from "../../logic/formula.js";
import { toCondition } from "../../net/conditions.js";
import { initialMarking, type Marking } from "../../net/net.js";
import type { Structure } from "../../net/structure.js";
import { IntegerProgram } from "../../solver/integer-program.js";
import type { Method } from "./attempt.js";
import { brokenExclusion } from "./exclusion.js";
import { Traps } from "./traps.js";

export type EquationResult =
  | { readonly kind: "excluded"; readonly methods: readonly Method[] }
  /** How often each transition might fire on the way to such a marking. */
  | { readonly kind: "solved"; readonly firings: Float64Array }
  | { readonly kind: "undecided" };

/** Turns of about a millisecond. */
const QUICK_EFFORT = 20;

/**
 * A reachable marking is the initial one plus the effects of a whole number of firings of each transition, and it
 * leaves no marked trap empty and marks no places together that exclude each other.
 * Inhibitor arcs and capacities only prevent firings, and a place that is reset may hold
 * anything. Questions are taken one at a time, and each profits from the last.
 */
export class StateEquation {
  /** The whole turns that `excludes` has taken so far. */
  turns = 0;

  private program: IntegerProgram | undefined;
  private readonly traps: Traps;
  /** Lemmas stay, so any later proof may rest on them. */
  private readonly methods = new Set<Method>(["state-equation"]);

  constructor(
    private readonly structure: Structure,
    private readonly budget: Budget,
  ) {
    this.traps = new Traps(structure);
  }

  /** True only if no reachable marking satisfies the predicate. */
  excludes(predicate: Predicate, effort = QUICK_EFFORT): boolean {
    const turns = this.solve(toCondition(this.structure, predicate), effort);
    for (; ; this.turns++) {
      this.budget.check();
      const { done, value } = turns.next();
      if (done) return value.kind === "excluded";
    }
  }

  /** Yields about every millisecond, and gives up after `effort` such turns. */
  *solve(condition: Condition, effort = QUICK_EFFORT): Generator<void, EquationResult> {
    const refine = (values: Float64Array): Condition | undefined => {
      const exclusion = brokenExclusion(this.structure, values);
      const lemma = exclusion ?? this.traps.refute(values);
      if (lemma !== undefined) this.methods.add(lemma === exclusion ? "exclusive-places" : "traps");
      return lemma;
    };
    try {
      this.program ??= equationOf(this.structure, initialMarking(this.structure.net));
      const solution = yield* this.program.solve(condition, refine, effort);
      if (solution === "undecided") return { kind: "undecided" };
      if (solution !== "infeasible")
        return { kind: "solved", firings: solution.slice(this.structure.net.places.length) };
      return { kind: "excluded", methods: [...this.methods] };
    } catch (error) {
      if (!(error instanceof OutOfBudget)) throw error;
      this.program = undefined;
      return { kind: "undecided" };
    }
  }
}

/** The places' tokens as `start` plus the effects of the firings. The places' variables come first. */
export function equationOf({ rules }: Structure, start: Marking): IntegerProgram {
  const program = new IntegerProgram(start.length + rules.length);
  const effects: (Summand[] | undefined)[] = lists<Summand>(start.length);
  rules.forEach(({ changes }, transition) => {
    const firings = start.length + transition;
    program.free(firings);
    for (const { place, tokens, resets } of changes) {
      if (resets) effects[place] = undefined;
      else effects[place]?.push({ place: firings, factor: tokens });
    }
  });
  effects.forEach((sum, place) => (sum ? program.define(place, start[place], sum) : program.free(place)));
  return program;
}

import type { Proposition } from "./temporal.js";

/** A run is accepted if the marks that it meets again and again add up to this. */
export const ALL_MARKS = -1;

export interface BuchiEdge {
  /** Literals that must all hold in the state that is read: twice the atom, plus 1 if it is negated. */
  readonly guard: readonly number[];
  readonly target: number;
  /** A bit for each acceptance condition. An edge that lies on no accepted cycle has none. */
  readonly marks: number;
}

export interface BuchiState {
  /** Those that lead most directly to acceptance come first. */
  readonly edges: readonly BuchiEdge[];
  /** Whether it accepts a run does not depend on how often the run repeats a letter. */
  readonly ignoresStuttering: boolean;
}

/** A generalised Büchi automaton with its marks on edges. It starts in state 0, and has no state if it accepts nothing. */
export interface Buchi {
  readonly states: readonly BuchiState[];
  /** Whether `better` makes `edge` needless, where both leave one state and both can be taken. */
  outdoes(better: BuchiEdge, edge: BuchiEdge): boolean;
}

export function acceptsEverything({ states }: Buchi, state: number): boolean {
  return states[state].edges.some(
    ({ guard, target, marks }) => guard.length === 0 && target === state && marks === ALL_MARKS,
  );
}

/** Some edge can be taken. */
export function anyGuard(edges: readonly BuchiEdge[]): Proposition {
  const literal = (code: number): Proposition => {
    const atom = { op: "atom", atom: code >> 1 } as const;
    return code & 1 ? { op: "not", operand: atom } : atom;
  };
  return { op: "or", operands: edges.map(({ guard }) => ({ op: "and", operands: guard.map(literal) })) };
}

/** After this many steps the automaton ignores stuttering, whichever way it went. It may be infinite. */
export function stepsCounted({ states }: Buchi): number {
  let counting = states.length > 0 && !states[0].ignoresStuttering ? [0] : [];
  for (let steps = 0; steps <= states.length; steps++) {
    if (counting.length === 0) return steps;
    const targets = new Set(counting.flatMap((state) => states[state].edges.map(({ target }) => target)));
    counting = [...targets].filter((state) => !states[state].ignoresStuttering);
  }
  return Infinity;
}

import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import { HittingSets, minimalSolutions, type NumberSet } from "../logic/hitting-sets.js";
import type { Terms } from "../logic/term.js";
import { Consistency, type Refutation } from "./consistency.js";
import { Explainer } from "./explanation.js";
import { FailureSearch } from "./failure-search.js";
import type { History } from "./history.js";
import type { Observations } from "./observations.js";
import type { Conflict } from "./result.js";
import type { Subject } from "./subject.js";
import { Supply } from "./supply.js";

/** Rounds that a loop may take beyond those observed. */
const DEFAULT_UNROLL = 3;
/** The most conflicts to explain and report, smallest first. */
const MOST_CONFLICTS = 100;

export interface SolveOptions {
  /** Leave out diagnoses with more executions than this. Those with the same inputs and outputs count as one. */
  readonly maxSize?: number;
  /** The rounds that a loop may take beyond those observed; 3 by default. */
  readonly unroll?: number;
  /** False turns partial-order reduction and the other shortcuts off. No diagnosis depends on it. */
  readonly reduce?: boolean;
  /** False leaves `conflicts` empty, which saves time where only the diagnoses count. */
  readonly conflicts?: boolean;
}

export interface Solution {
  readonly diagnoses: readonly NumberSet[];
  readonly conflicts: readonly Conflict[];
  readonly conflictCount: number;
  /** Why diagnoses may be missing, or wrong beyond a loop's bound. */
  readonly cutShort?: OutOfBudget;
  readonly states: number;
}

/** All minimal diagnoses, as the minimal hitting sets of the conflicts that the search finds. */
export async function solve(
  subject: Subject,
  terms: Terms,
  history: History,
  observations: Observations,
  options: SolveOptions,
  budget: Budget,
): Promise<Solution> {
  const { unroll = DEFAULT_UNROLL, reduce } = options;
  const observed = new Map<number, number>();
  for (const loop of history.transitions.map((transition) => subject.flow.closes[transition]))
    observed.set(loop, (observed.get(loop) ?? 0) + 1);
  const search = new FailureSearch(subject, { budget, reduce, rounds: (loop) => (observed.get(loop) ?? 0) + unroll });
  const consistency = new Consistency(subject, terms, observations, search, budget);
  const explainer = new Explainer(subject, terms, observations);
  const reasons = new Map<NumberSet, { explain: () => Conflict; refutation?: Refutation }>();
  const family = new HittingSets(budget, options.maxSize);
  const diagnoses: NumberSet[] = [];
  let wasCut = false;

  const refutations = new Map<string, Refutation | undefined>();
  const refutationOf = async (candidate: NumberSet): Promise<Refutation | undefined> => {
    const key = candidate.join();
    if (refutations.has(key)) return refutations.get(key);
    const refutation = await consistency.refute(candidate);
    wasCut ||= refutation === undefined && search.wasCut;
    refutations.set(key, refutation);
    return refutation;
  };
  const supply = reduce === false ? undefined : new Supply(subject, observations.all, (call) => terms.argsOf(call));
  const refute = async (candidate: NumberSet): Promise<NumberSet | undefined> => {
    if (budget.check()) await budget.breathe(diagnoses.length);
    const refutation =
      (await refutationOf(supply?.weakened(candidate) ?? candidate)) && (await refutationOf(candidate));
    if (refutation === undefined) return undefined;
    const conflict = [...refutation.suspects].sort((a, b) => a - b);
    reasons.set(conflict, { explain: () => explainer.conflict(refutation), refutation });
    supply?.note(conflict);
    return conflict;
  };
  const outcome = await withinBudget(async () => {
    // If the run fails even with every suspect removed, the conflict is empty and there is nothing to search.
    const hopeless = await refute(observations.all.flatMap(({ suspect, index }) => (suspect ? [index] : [])));
    if (hopeless !== undefined) return (family.add(hopeless), family);
    for (const { suspects, pair } of observations.contradictions) {
      reasons.set(suspects, { explain: () => explainer.contradiction(pair) });
      family.add(suspects);
    }
    for await (const diagnosis of minimalSolutions(family, refute)) diagnoses.push(diagnosis);
    if (!family.truncated) return family;
    // Sets that were too large for conflicts since replaced are no loss.
    const again = new HittingSets(budget, family.maxSize);
    for (const conflict of family.conflicts.toSorted((a, b) => a.length - b.length)) again.add(conflict);
    return again;
  });

  let cutShort = outcome instanceof OutOfBudget ? outcome : undefined;
  if (outcome instanceof HittingSets && outcome.truncated) {
    cutShort = new OutOfBudget("bound", `Diagnoses of size ${family.maxSize + 1} or more are left out.`);
  } else if (wasCut || family.conflicts.some((conflict) => reasons.get(conflict)!.refutation?.bounded)) {
    const message = `Loops were followed for ${unroll} rounds beyond those observed, and more could change the result`;
    cutShort ??= new OutOfBudget("bound", `${message}; --unroll allows more.`);
  }
  const explained = options.conflicts === false ? [] : family.conflicts;
  const conflicts = explained
    .toSorted((a, b) => a.length - b.length)
    .slice(0, outcome instanceof OutOfBudget ? 3 : MOST_CONFLICTS)
    .map((conflict) => reasons.get(conflict)!.explain());
  return { diagnoses, conflicts, conflictCount: explained.length, cutShort, states: search.states };
}

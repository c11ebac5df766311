import { cached, unique } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import type { NumberSet } from "../logic/hitting-sets.js";
import type { Term, Terms } from "../logic/term.js";
import { Behaviour } from "./behaviour.js";
import type { Failure, FailureSearch } from "./failure-search.js";
import type { Observations } from "./observations.js";
import type { Subject } from "./subject.js";

/** The most witnesses to keep for one refutation. */
const MOST_WITNESSES = 8;
/** After so many failing runs for one candidate, it pays to look for decisions that make no difference. */
const PLAIN_SEARCHES = 8;
/** Symbolic values that only accepted candidates needed are given up when there are this many. */
const MOST_SPARE_TERMS = 20_000;

/** A failing run with the assumptions under which it can be replayed. */
export interface Witness {
  readonly failure: Failure;
  readonly removed: ReadonlySet<number>;
  readonly answers: ReadonlyMap<Term, boolean>;
}

/** While these observations are correct and these conditions have these answers, some run goes wrong. */
export interface Refutation {
  readonly suspects: ReadonlySet<number>;
  readonly answers: ReadonlyMap<Term, boolean>;
  /** Those that rest on the most observations. */
  readonly witnesses: readonly Witness[];
  /** It counts a run that passes a loop's bound as wrong. */
  readonly bounded: boolean;
}

/**
 * Decides whether the unknown conditions can be answered so that no run goes wrong. Answers are chosen as the search
 * meets them. Each failing run refutes the answers that it needs; the latest of them is turned round, and when both
 * its values are refuted the search jumps back further. A symbolic value stands for some correct answer in any
 * behaviour, so a refutation stays true for every later candidate.
 */
export class Consistency {
  /** The answers in the order of their choice, and why the other one is wrong, if it is. */
  private readonly answers = new Map<Term, boolean>();
  private readonly forced = new Map<Term, Refutation>();
  private readonly lastAnswers = new Map<Term, boolean>();
  private readonly refutations = new Map<Term, Refutation[]>();

  /** The number of terms that the observations and the refutations may refer to. */
  private neededTerms: number;
  private removed: ReadonlySet<number> = new Set();

  constructor(
    private readonly subject: Subject,
    private readonly terms: Terms,
    private readonly observations: Observations,
    private readonly search: FailureSearch,
    private readonly budget: Budget,
  ) {
    this.neededTerms = terms.size;
  }

  /** Undefined if the observations outside `candidate` are consistent; else a refutation that needs no answer. */
  async refute(candidate: NumberSet): Promise<Refutation | undefined> {
    const { answers, forced, budget } = this;
    const removed = (this.removed = new Set(candidate));
    const behaviour = new Behaviour(this.subject, this.terms, this.observations, removed, this.choose);
    answers.clear();
    forced.clear();
    this.forgetSpareTerms();
    for (let searches = 0; ; searches++) {
      if (budget.check()) await budget.breathe();
      const failure = await this.search.find(behaviour, searches >= PLAIN_SEARCHES);
      if (failure === undefined) return undefined;
      this.neededTerms = this.terms.size;
      let refutation: Refutation = {
        suspects: failure.suspects,
        answers: new Map([...failure.chosen].map((atom) => [atom, answers.get(atom)!])),
        witnesses: [{ failure, removed, answers: new Map(answers) }],
        bounded: failure.kind === "overrun",
      };

      const trail = [...answers.keys()];
      for (;;) {
        if (refutation.answers.size === 0) return refutation;
        const atom = trail.pop()!;
        const answer = answers.get(atom)!;
        const other = forced.get(atom);
        answers.delete(atom);
        forced.delete(atom);
        if (!refutation.answers.has(atom)) continue;
        cached(this.refutations, atom, () => []).push(refutation);
        if (other !== undefined) refutation = resolved(refutation, other, atom);
        else {
          this.set(atom, !answer);
          forced.set(atom, refutation);
          break;
        }
      }
    }
  }

  private forgetSpareTerms(): void {
    const { terms, neededTerms, lastAnswers } = this;
    if (terms.size - neededTerms < MOST_SPARE_TERMS) return;
    terms.forgetSince(neededTerms);
    for (const atom of lastAnswers.keys()) if (atom >= neededTerms) lastAnswers.delete(atom);
  }

  private readonly choose = (atom: Term, preferred: boolean): boolean => {
    const known = this.answers.get(atom);
    if (known !== undefined) return known;
    const refutation = this.refutations.get(atom)?.findLast((one) => this.applies(one, atom));
    if (refutation === undefined) return this.set(atom, this.lastAnswers.get(atom) ?? preferred);
    this.forced.set(atom, refutation);
    return this.set(atom, !refutation.answers.get(atom));
  };

  private set(atom: Term, answer: boolean): boolean {
    this.answers.set(atom, answer);
    this.lastAnswers.set(atom, answer);
    return answer;
  }

  private applies({ suspects, answers }: Refutation, except: Term): boolean {
    for (const [atom, answer] of answers) if (atom !== except && this.answers.get(atom) !== answer) return false;
    for (const index of this.removed) if (suspects.has(index)) return false;
    return true;
  }
}

/** From refutations of both answers of a condition, one that does not need it. */
function resolved(first: Refutation, second: Refutation, atom: Term): Refutation {
  const answers = new Map([...first.answers, ...second.answers]);
  answers.delete(atom);
  const witnesses = unique([...second.witnesses, ...first.witnesses])
    .sort((a, b) => b.failure.suspects.size - a.failure.suspects.size)
    .slice(0, MOST_WITNESSES);
  const suspects = new Set([...first.suspects, ...second.suspects]);
  return { suspects, answers, witnesses, bounded: first.bounded || second.bounded };
}

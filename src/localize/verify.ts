import { OutOfBudget, type Budget } from "../core/budget.js";
import { statementsIn, type TypedProcess } from "../process/types/typed.js";
import * as smt from "../solver/smt-term.js";
import type { SmtTerm } from "../solver/smt-term.js";
import type { Solver } from "../solver/smt.js";
import type { Execution, Goal, Obligation } from "./execution.js";
import { Induction } from "./induction.js";
import { Replay } from "./replay.js";
import { Unrolling, type Bound } from "./unrolling.js";

export type Outcome =
  | { readonly verdict: "holds" }
  | { readonly verdict: "violated"; readonly run: Replay }
  /** `goal` is the first for which no proof was found. */
  | { readonly verdict: "unknown"; readonly goal?: Goal };

/** The bounds within which counterexamples are sought, in this order. */
export const BOUNDS: readonly Bound[] = [
  { items: 1, rounds: 2 },
  { items: 2, rounds: 4 },
  { items: 3, rounds: 12, isReversed: true },
  { items: 4, rounds: 40 },
];

/** Z3's steps for a proof, and for one guessed invariant. A proof that exists takes a small part of them. */
const PROOF_EFFORT = 400_000;
const GUESS_EFFORT = 40_000;
/** A larger formula gets as much again for each so many of its definitions. */
const DEFINITIONS_PER_EFFORT = 100;
const SEARCH_EFFORT = 3_000_000;
/** The obligations that are proved together from the steps near them, and the earlier ones whose steps count as near. */
const WINDOW = 60;
const LOOK_BACK = 20;

/** Up to this many statements the efforts hold as they are. */
const USUAL_STATEMENTS = 200;

/** Z3's steps grow with the square of a chain of calls: 3 million prove 1,500 statements, and 37 million 5,000. */
export function effortFor({ body }: TypedProcess, usual: number): number {
  return Math.ceil(usual * Math.max(1, statementsIn(body).length / USUAL_STATEMENTS) ** 2);
}

/** Decides whether a process meets its contract and those of the services that it calls. */
export class Verifier {
  constructor(
    readonly solver: Solver,
    readonly budget: Budget,
  ) {}

  /** Cheap attempts come first. With `isQuick`, the large bounds are left out. */
  async verify(process: TypedProcess, isQuick = false): Promise<Outcome> {
    let goal: Goal | undefined;
    for (const [stage, bound] of BOUNDS.slice(0, isQuick ? 2 : undefined).entries()) {
      const found = await this.search(process, bound);
      if (found instanceof Replay) return { verdict: "violated", run: found };
      if (found === "proved") return { verdict: "holds" };
      if (stage > 1) continue;
      const induction = await unlessLimited(() => new Induction(process, stage === 1, this.budget).run());
      if (induction === undefined) continue;
      const doubtful = await this.doubtful(induction, induction.obligations);
      const open = await this.within(induction, () => this.unproved(induction, doubtful, stage === 1));
      if (open === undefined) return { verdict: "holds" };
      goal = open;
    }
    return { verdict: "unknown", goal };
  }

  /** A run within the bound that fails a goal which is not waived. It is replayed before it is believed. */
  async search(
    process: TypedProcess,
    bound: Bound,
    waived?: ReadonlySet<string>,
  ): Promise<Replay | "proved" | "none" | "unknown"> {
    const found = await unlessLimited(async () => {
      const unrolling = new Unrolling(process, bound, this.budget).run();
      const owed = unrolling.obligations.filter(({ goal }) => !waived?.has(goal.key));
      const failures = (await this.doubtful(unrolling, owed)).map(({ fails }) => fails);
      const model = await this.solver.solve(
        smt.and([...unrolling.definitions, smt.or(failures)]),
        Math.max(SEARCH_EFFORT, effortFor(process, PROOF_EFFORT)),
      );
      if (model === "unsat") return unrolling.isExact ? "proved" : "none";
      const run = model === "unknown" ? undefined : new Replay(unrolling, model);
      return run?.failures(waived).length ? run : "unknown";
    });
    return found ?? "unknown";
  }

  /** False if it is certain that no run ends. */
  async canEnd(process: TypedProcess): Promise<boolean> {
    const isRuledOut = async ({ definitions, endings }: Execution): Promise<boolean> =>
      (await this.solver.satisfiable(smt.and([...definitions, smt.or(endings)]), effortFor(process, PROOF_EFFORT))) ===
      "unsat";
    const isSmallRuledOut = await unlessLimited(() => isRuledOut(new Unrolling(process, BOUNDS[0], this.budget).run()));
    return isSmallRuledOut === false || !(await isRuledOut(new Induction(process, false, this.budget).run()));
  }

  /** Does the work with the execution's definitions asserted. */
  async within<T>({ definitions }: Execution, work: () => Promise<T>): Promise<T> {
    this.solver.push();
    try {
      this.solver.assert(smt.and(definitions));
      return await work();
    } finally {
      this.solver.pop();
    }
  }

  /**
   * The obligations of a long process without those that follow from the few steps before them. The first that a run
   * fails is still among them. Z3 takes far longer on a long chain than on its pieces.
   */
  private async doubtful(
    { definitions }: Execution,
    obligations: readonly Obligation[],
  ): Promise<readonly Obligation[]> {
    if (obligations.length < 4 * WINDOW) return obligations;
    const left: Obligation[] = [];
    for (let first = 0; first < obligations.length; first += WINDOW) {
      const own = obligations.slice(first, first + WINDOW);
      const met = obligations.slice(Math.max(0, first - LOOK_BACK), first).map(({ fails }) => smt.not(fails));
      const near = definitions.slice(obligations[first - LOOK_BACK - 1]?.defined ?? 0, own.at(-1)!.defined);
      const formula = smt.and([...near, ...met, smt.or(own.map(({ fails }) => fails))]);
      if ((await this.solver.satisfiable(formula, PROOF_EFFORT / 2)) !== "unsat") left.push(...own);
    }
    return left;
  }

  /** Drops guesses until the rest prove each other (Flanagan and Leino's Houdini), and then proves the goals. */
  private async unproved(
    { guesses, definitions, process }: Induction,
    obligations: readonly Obligation[],
    isLastTry: boolean,
  ): Promise<Goal | undefined> {
    const trusted = new Set(guesses);
    const scale = Math.max(1 + definitions.length / DEFINITIONS_PER_EFFORT, effortFor(process, 1));
    const isRefuted = async (failures: readonly SmtTerm[], effort: number): Promise<boolean> => {
      const switches = guesses.map((guess) => (trusted.has(guess) ? guess.isTrusted : smt.not(guess.isTrusted)));
      return (
        (await this.solver.satisfiable(smt.and([...switches, smt.or(failures)]), Math.ceil(effort * scale))) === "unsat"
      );
    };
    for (let before = Infinity; trusted.size < before;) {
      if (
        before < Infinity &&
        (await isRefuted(
          [...trusted].flatMap(({ fails }) => fails),
          PROOF_EFFORT / 4,
        ))
      )
        break;
      before = trusted.size;
      for (const guess of trusted) if (!(await isRefuted(guess.fails, GUESS_EFFORT))) trusted.delete(guess);
    }
    if (
      await isRefuted(
        obligations.map(({ fails }) => fails),
        PROOF_EFFORT / (isLastTry ? 1 : 4),
      )
    )
      return undefined;
    if (!isLastTry) return obligations[0]?.goal;
    for (const { goal, fails } of obligations) if (!(await isRefuted([fails], PROOF_EFFORT))) return goal;
    return undefined;
  }
}

/** Undefined if the work meets a limit of the method. The end of the user's budget passes through. */
export async function unlessLimited<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof OutOfBudget && (error.stoppedBy === "bound" || error.stoppedBy === "abstraction"))
      return undefined;
    throw error;
  }
}

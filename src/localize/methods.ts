import { listed } from "../core/wording.js";
import { variablesIn, type Statement } from "../process/types/typed.js";
import * as smt from "../solver/smt-term.js";
import { forcingStatements } from "./corrections.js";
import { setBy, type Narrator } from "./counterexample.js";
import { Coverage } from "./coverage.js";
import type { Dependence } from "./dependence.js";
import type { Obligation } from "./execution.js";
import { Replay } from "./replay.js";
import type { Suspects } from "./slices.js";
import type { Step } from "./unrolling.js";
import type { Verifier } from "./verify.js";

/** A failing run, with what the methods need to study it. */
export interface Case {
  readonly run: Replay;
  readonly failure: Obligation;
  readonly dependence: Dependence;
  readonly narrator: Narrator;
  readonly verifier: Verifier;
}

export function fromCorrections(sets: readonly (readonly Statement[])[]): Suspects {
  const suspects: Suspects = new Map();
  for (const set of sets) {
    for (const statement of set.filter((each) => !suspects.has(each))) {
      const others = set.filter((other) => other !== statement).map(({ origin }) => `line ${origin.line}`);
      const change = statement.kind === "if" || statement.kind === "while" ? "Another decision" : "Another value";
      suspects.set(
        statement,
        `${change} here${others.length > 0 ? `, and a change on ${listed(others)},` : ""} could make this run correct.`,
      );
    }
  }
  return suspects;
}

/**
 * An error invariant follows from the run so far and dooms its rest (Ermis, Schäf and Wies). Ours are the values
 * that the statements of a minimal conflict pass on. Across any other statement they stay the same.
 */
export async function byErrorInvariants({ run, failure, dependence, narrator, verifier }: Case): Promise<Suspects> {
  const forcing = new Set(await forcingStatements(run, dependence, verifier));
  const suspects: Suspects = new Map();
  const { statement: failing, clause, kind } = failure.goal;
  const steps = run.stepsTo(failure).filter(({ statement }) => forcing.has(statement));
  if (failing && forcing.has(failing)) suspects.set(failing, "The error invariant turns into the failure here.");
  const needed = new Set(variablesIn(kind === "precondition" ? failing!.values : [clause]));
  for (let at = steps.length - 1; at >= 0; at--) {
    const step = steps[at];
    if (!suspects.has(step.statement)) {
      const writers = new Set(
        [...needed].map((name) => steps.findLast((each, index) => index <= at && setBy(each).includes(name))),
      );
      const facts = [...writers].flatMap((writer) => (writer ? [narrator.outcome(writer)] : []));
      if (setBy(step).length === 0) facts.push(`its outcome (${narrator.outcome(step)})`);
      suspects.set(
        step.statement,
        `It changes the error invariant. After it, the failure follows from ${listed(facts) || "the input"}.`,
      );
    }
    for (const name of setBy(step)) needed.delete(name);
    for (const name of variablesIn(step.statement.values)) needed.add(name);
  }
  for (const statement of forcing)
    if (!suspects.has(statement)) suspects.set(statement, "The failure cannot be shown without it.");
  return suspects;
}

/**
 * First the steps of the failing run that no correct run takes (Ball, Naik and Rajamani), then those in which it
 * differs from a correct run that shares as many of its steps as possible (Groce).
 */
export async function byCorrectRuns({ run, failure, verifier }: Case): Promise<Suspects> {
  const { unrolling } = run;
  const { solver } = verifier;
  const taken = run.stepsTo(failure);
  const suspects: Suspects = new Map();
  const add = (steps: readonly Pick<Step, "statement">[], why: string): void => {
    for (const { statement } of steps.toReversed()) if (!suspects.has(statement)) suspects.set(statement, why);
  };
  const failing = failure.goal.kind === "precondition" ? [{ statement: failure.goal.statement! }] : [];
  await verifier.within(unrolling, async () => {
    solver.assert(unrolling.assumed, ...unrolling.obligations.map(({ fails }) => smt.not(fails)));
    const own = new Set([...taken, ...failing].map(({ statement }) => statement));
    const steps = unrolling.steps.filter(({ statement }) => own.has(statement));
    const coverage = new Coverage(
      unrolling,
      steps.map(({ statement, path }) => [statement, path]),
    );
    await coverage.complete(solver);
    const foreign = new Set(coverage.uncovered);
    add(
      steps.filter(({ statement }) => foreign.has(statement)),
      "No correct run of this size executes it.",
    );
    const tests = taken.filter(({ statement }) => statement.kind === "if" || statement.kind === "while");
    const likeness = [
      ...taken.map(({ path }) => path),
      ...tests.map(({ values: [test] }) => (run.holds(test) ? test : smt.not(test))),
    ];
    let answer;
    while ((answer = await solver.check(likeness)) === "unsat") {
      const last = (await solver.core()).at(-1);
      if (last === undefined) return;
      likeness.splice(last, 1);
    }
    if (answer !== "sat") return;
    const nearest = new Replay(unrolling, await solver.model());
    const isTurned = ({ path, values: [test] }: Step): boolean =>
      nearest.holds(path) && nearest.holds(test) !== run.holds(test);
    add(tests.filter(isTurned), "The nearest correct run decides otherwise here.");
    add(
      taken.filter(({ path }) => !nearest.holds(path)),
      "The nearest correct run leaves it out.",
    );
  });
  if (suspects.size === 0)
    add([...taken, ...failing], "A correct run takes the same steps, so any of them may give the wrong value.");
  return suspects;
}

import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import { listed } from "../core/wording.js";
import { asWritten, showStatement, type Statement, type TypedProcess } from "../process/types/typed.js";
import * as smt from "../solver/smt-term.js";
import { withSolver } from "../solver/smt.js";
import { smallestCorrections } from "./corrections.js";
import { clauseOf, describeClause, Narrator } from "./counterexample.js";
import { Dependence } from "./dependence.js";
import { describeRepair } from "./diff.js";
import { checkContracts, checkEndings } from "./meetable.js";
import { byCorrectRuns, byErrorInvariants, fromCorrections, type Case } from "./methods.js";
import { Repairer, type Fix } from "./repair.js";
import { Replay } from "./replay.js";
import type { Candidate, LocalizeMethod, LocalizeResult, SliceKind } from "./result.js";
import { dynamicSlice, staticSlice, type Suspects } from "./slices.js";
import { unlessLimited, Verifier } from "./verify.js";

export interface Request {
  readonly method: LocalizeMethod;
  readonly slice: SliceKind;
  /** Of the source, if that is a `.proc` file. */
  readonly lines?: readonly string[];
}

export type Findings = Omit<LocalizeResult, "model" | "method" | "stats">;

/** Verifies the process, and ranks the statements that may be at fault.  */
export function localizeFault(process: TypedProcess, request: Request, budget: Budget): Promise<Findings> {
  return withSolver(budget, (solver) => examine(process, request, new Verifier(solver, budget)));
}

async function examine(process: TypedProcess, request: Request, verifier: Verifier): Promise<Findings> {
  const dependence = new Dependence(process);
  const notes: string[] = [];
  const common = {
    process: process.name,
    statements: dependence.statements.filter((each) => dependence.isCounted(each)).length,
  };
  const outcome = await withinBudget(async () => {
    notes.push(...(await checkContracts(process, verifier)));
    const decided = await verifier.verify(process);
    if (decided.verdict === "holds") await checkEndings(process, verifier);
    return decided;
  });
  if (outcome instanceof OutOfBudget)
    return {
      verdict: "unknown",
      ...common,
      candidates: [],
      stoppedBy: outcome.stoppedBy,
      message: outcome.message,
      notes,
    };
  if (outcome.verdict === "holds") {
    if (process.ensures.length === 0)
      notes.push('The process has no "ensures", so only preconditions, guards and invariants were checked.');
    return { verdict: "holds", ...common, candidates: [], notes };
  }
  if (outcome.verdict === "unknown") {
    const unproved = outcome.goal && clauseOf(outcome.goal);
    const message = `Neither a proof nor a counterexample was found${unproved ? ` for ${describeClause(unproved)}` : "."}`;
    if (dependence.statements.some(({ kind }) => kind === "while" || kind === "foreach"))
      notes.push('An "invariant" on a loop may give the proof what it lacks.');
    return { verdict: "unknown", ...common, candidates: [], stoppedBy: "abstraction", message, unproved, notes };
  }
  const run = await completed(outcome.run, verifier);
  const [failure] = run.failures();
  const narrator = new Narrator(run);
  const counterexample = narrator.counterexample(failure);
  const inquiry = new Inquiry({ run, failure, dependence, narrator, verifier }, request, notes);
  const stop = await withinBudget(() => inquiry.pursue());
  const stopped = stop instanceof OutOfBudget && {
    stoppedBy: stop.stoppedBy,
    message: `The candidates may be incomplete. ${stop.message}`,
  };
  return { verdict: "violated", ...common, counterexample, ...inquiry.findings(), ...stopped, notes };
}

/** The same failure in a run whose services keep their contracts after it too, if there is one. */
async function completed(run: Replay, { solver }: Verifier): Promise<Replay> {
  const { unrolling } = run;
  if (run.holds(unrolling.assumed)) return run;
  const whole = await withinBudget(async () => {
    const model = await solver.solve(smt.and([...unrolling.definitions, unrolling.assumed, run.failures()[0].fails]));
    return typeof model === "string" ? run : new Replay(unrolling, model);
  });
  return whole instanceof Replay && whole.failures().length > 0 ? whole : run;
}

/** Runs one method, and keeps what it has found so far. */
class Inquiry {
  private suspects: Suspects;
  private corrections: Statement[][] = [];
  private fixes: readonly Fix[] = [];

  constructor(
    private readonly subject: Case,
    private readonly request: Request,
    private readonly notes: string[],
  ) {
    const { dependence, failure, run } = subject;
    const { method, slice } = request;
    this.suspects =
      method === "static-slice"
        ? staticSlice(dependence, failure.goal)
        : dynamicSlice(dependence, run.stepsTo(failure), failure.goal, method === "dynamic-slice" ? slice : "relevant");
  }

  async pursue(): Promise<void> {
    const { run, dependence, verifier } = this.subject;
    const { method } = this.request;
    if (method === "static-slice" || method === "dynamic-slice") return;
    const slice = this.suspects;
    const found = await unlessLimited(() => this.bySolver());
    if (found?.size) this.suspects = found;
    else this.notes.push("The method singled out no statement, so the candidates are the relevant slice of the run.");
    if (method !== "best") return;
    const repairer = new Repairer(run, dependence, verifier);
    this.fixes = repairer.fixes;
    await repairer.search([...this.suspects.keys()]);
    if (this.fixes[0]?.isIdle === false) return;
    if (this.fixes.length === 0) this.notes.push("None of the small edits that were tried makes the process verify.");
    for (const [statement, why] of slice) if (!this.suspects.has(statement)) this.suspects.set(statement, why);
  }

  findings(): Pick<Findings, "candidates" | "faultSets" | "repairs"> {
    const { suspects, request, subject } = this;
    const fixes = this.fixes.filter(({ isIdle }, index) => !isIdle || index === 0);
    const candidates = new Map<number, Candidate>();
    const add = (statement: Statement, why: string, more?: Partial<Candidate>): void => {
      const line = statement.origin.line!;
      if (!candidates.has(line))
        candidates.set(line, { line, statement: showStatement(statement), why: asWritten(why), ...more });
    };
    const linesOf = (statements: readonly Statement[]): number[] =>
      statements.map(({ origin }) => origin.line!).sort((a, b) => a - b);
    for (const { edits, isIdle } of fixes) {
      for (const { at, into, why } of edits) {
        const together = linesOf(edits.map((edit) => edit.at).filter((other) => other !== at));
        const partners =
          together.length === 0
            ? ""
            : ` and the ${together.length > 1 ? "ones" : "one"} on ${listed(together.map((line) => `line ${line}`))}`;
        const repair = into.map(showStatement).join("; ");
        add(
          at,
          `${why}. With this repair${partners}, the process verifies${isIdle ? ", though a part of it then does nothing" : ""}.`,
          {
            repair,
            ...(together.length > 0 && { together }),
          },
        );
      }
    }
    const counting = [...suspects].filter(([statement]) => subject.dependence.isCounted(statement));
    for (const [statement, why] of counting.length > 0 ? counting : suspects) add(statement, why);
    const sets = (fixes.length > 0 ? fixes.map(({ edits }) => edits.map(({ at }) => at)) : this.corrections).filter(
      ({ length }) => length > 1,
    );
    return {
      candidates: [...candidates.values()],
      ...(sets.length > 0 && { faultSets: sets.map(linesOf) }),
      ...(request.method === "best" && { repairs: fixes.map(({ edits }) => describeRepair(edits, request.lines)) }),
    };
  }

  private async bySolver(): Promise<Suspects> {
    const { subject } = this;
    if (this.request.method === "error-invariants") return byErrorInvariants(subject);
    if (this.request.method === "correct-runs") return byCorrectRuns(subject);
    this.corrections = await smallestCorrections(subject.run, subject.dependence, subject.verifier);
    return fromCorrections(this.corrections);
  }
}

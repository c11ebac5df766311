import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import type { Case } from "../core/trace.js";
import { Diagnoser, undecided, type DiagnoserOptions } from "../diagnose/diagnoser.js";
import { subjectOf } from "../diagnose/from-model.js";
import type { Priors } from "../diagnose/ranking.js";
import type { CaseDiagnosis } from "../diagnose/result.js";
import type { ReadOptions } from "../formats/model.js";
import { loadModel } from "./input.js";
import { readLog, type LogOptions } from "./log-input.js";
import { loadPriors } from "./priors.js";
import type { ReportOptions } from "./report-target.js";
import { isBadInput, runTask, sourceName, type BadInput, type Source, type TaskOptions } from "./task.js";

export { BlameTally, type LogSummary, type ServiceBlame } from "../diagnose/blame.js";
export type * from "../diagnose/result.js";

export interface DiagnoseOptions
  extends TaskOptions, ReadOptions, LogOptions, ReportOptions, Omit<DiagnoserOptions, "priors"> {
  /** Failure rates per service: the rates, a list such as `A=0.1,B=0.02`, or the path of a JSON or CSV file. */
  readonly priors?: Priors | string;
  /** Diagnose only the case with this id. */
  readonly case?: string;
}

interface CaseName {
  readonly model: string;
  readonly trace: string;
  /** Missing if the log does not name its cases. */
  readonly case?: string;
}

export interface DiagnoseResult extends CaseName, CaseDiagnosis {}

export type DiagnoseOutcome = DiagnoseResult | (BadInput & CaseName);

/** Diagnoses each case of a log against a process. For a long log, `diagnoseCases` keeps memory low. */
export async function diagnose(
  process: Source,
  trace: Source,
  options: DiagnoseOptions = {},
): Promise<DiagnoseOutcome[]> {
  const results: DiagnoseOutcome[] = [];
  for await (const result of diagnoseCases(process, trace, options)) results.push(result);
  return results;
}

/** The result of each case as soon as it is known. A bad case yields an error, and the others go on. */
export async function* diagnoseCases(
  process: Source,
  trace: Source,
  options: DiagnoseOptions = {},
): AsyncGenerator<DiagnoseOutcome> {
  const { report } = options;
  if (report !== undefined) {
    const { reportDiagnosis } = await import("./report-diagnosis.js");
    const detailed = diagnoseCases(process, trace, { ...options, report: undefined, details: true });
    return yield* reportDiagnosis(detailed, process, trace, { ...options, report });
  }
  const names = { model: sourceName(process), trace: sourceName(trace) };
  const prepared = await runTask(process, options, (budget) => withinBudget(() => prepare(process, options, budget)));
  if (prepared instanceof OutOfBudget) return yield { ...names, ...undecided(prepared) };
  if (isBadInput(prepared)) return yield { ...names, error: prepared.error };
  const { diagnoser, budget } = prepared;
  const bad = (name: CaseName, { message, site }: InputError, line?: number): DiagnoseOutcome => ({
    ...name,
    error: { message, line, file: names.trace, ...site },
  });
  const outcomeOf = async (logged: Case): Promise<DiagnoseOutcome> => {
    const name = logged.id === undefined ? names : { ...names, case: logged.id };
    if (logged.error !== undefined) return { ...name, error: logged.error };
    try {
      return { ...name, ...(await diagnoser.diagnose(logged, budget)) };
    } catch (error) {
      if (error instanceof InputError) return bad(name, error, logged.line);
      throw error;
    }
  };
  try {
    let count = 0;
    for await (const logged of readLog(trace, options, budget)) {
      if (budget.check()) await budget.breathe(count);
      if (options.case !== undefined && logged.id !== options.case) continue;
      count++;
      yield await outcomeOf(logged);
    }
    if (count > 0) return;
    throw new InputError(
      options.case === undefined ? "The log has no events." : `The log has no case "${options.case}".`,
    );
  } catch (error) {
    if (error instanceof OutOfBudget) yield { ...names, ...undecided(error) };
    else if (error instanceof InputError) yield bad(names, error);
    else throw error;
  }
}

async function prepare(
  process: Source,
  options: DiagnoseOptions,
  budget: Budget,
): Promise<{ diagnoser: Diagnoser; budget: Budget }> {
  const subject = subjectOf(await loadModel(process, options, budget));
  const priors = typeof options.priors === "string" ? loadPriors(options.priors) : options.priors;
  return { diagnoser: new Diagnoser(subject, { ...options, priors }), budget };
}
